// One life of a strategy: opened on fresh memory, fed, closed, and checked.
#pragma once

#include "common/watch.h"
#include "stream/pool.h"

struct session {
    struct watch watch;
    struct stream_job job;
    struct pool pool;
    const struct stream_strategy *strategy;
    void *self;
    uint32_t prepared;
    uint32_t sent;
    uint32_t answered;
    uint32_t transforms_seen; // that have answered the oldest packet in flight
    struct host_wait wait;
    double ns_a_packet; // once it has been fed with its buffers full
};

// It needs a watch, a pool, a strategy, and a job that has its sizes and no memory yet.
bool session_open(struct session *session);

// None of these four waits.
// Whether the oldest packet in flight now has all of its answers, and each is the CPU's.
bool session_poll(struct session *session);
bool session_has_room(struct session *session);
// Lets the strategy get ready for the next packet, if it has not yet.
bool session_prepare(struct session *session);
bool session_send(struct session *session);

// For the body of a loop over those. False, with a verdict, once waiting has become pointless.
bool session_keep_waiting(struct session *session);

// These wait.
bool session_make_room(struct session *session);
bool session_drain(struct session *session);
// It closes with packets still in flight, so every session proves that shutdown drains them.
bool session_close(struct session *session);
// Waits for the device, and checks what the packets left there.
bool session_finish(struct session *session);
// Adds to a finding how far each transform got, which often shows why an answer was wrong.
void session_explain(const struct session *session);
