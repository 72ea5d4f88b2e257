// A stream strategy as something to feed: its packets, and the check of their answers.
#pragma once

#include "feeding/session.h"
#include "stream/pool.h"

struct stream_session {
    struct session fed;
    struct stream_job job;
    struct pool pool;
    const struct stream_strategy *strategy;
    void *self;
    uint32_t transforms_seen; // that have answered the oldest packet in flight
};

// `shape` has its sizes and no memory yet. The session still needs its pool.
struct stream_session stream_session_for(const struct stream_strategy *strategy,
                                         struct stream_job shape);
