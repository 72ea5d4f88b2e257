// The ways in which a host feeds a session. Each closes it after the last packet.
#pragma once

#include "feeding/arrivals.h"
#include "feeding/session.h"

struct feeding {
    uint32_t packets; // with those that the session has already had
    struct arrivals arrivals;
    uint64_t stall_ns; // of the host, halfway through the arrivals
    double generous_seconds;
};

// As fast as there is room. It leaves the session open.
bool feed_until(struct session *session, uint32_t packets);

// Measures the time for a packet.
bool feed_buffers_full(struct session *session, struct feeding feeding);
// Measures latency from each packet's intended arrival, however late the host got round to it.
bool feed_as_they_arrive(struct session *session, struct feeding feeding);
// Stalls and bursts, for stress.
bool feed_fitfully(struct session *session, struct feeding feeding);
