// Work on the device as a graph: an operation starts when all that it follows have finished, and
// then knows what they did. Streams, events and child launches are all made of these.
#pragma once

#include "simulator/machine/state.h"

struct operation {
    // Must lead to operation_finish. NULL for a marker, which finishes at once.
    void (*start)(struct operation *operation);
    void *payload;
    struct clock clock;
    uint32_t obstacles;
    bool is_finished;
    bool tells_nothing; // to those that follow it
    struct follower *followers;
    struct operation *next_to_start;
};

// It starts no sooner than operation_submit.
struct operation *operation_new(void (*start)(struct operation *), void *payload);
// `earlier` may be NULL.
void operation_follow(struct operation *operation, struct operation *earlier);
// It will know what the running thread has done so far.
void operation_inform(struct operation *operation);
void operation_submit(struct operation *operation);
// Starts it now, whatever it follows.
void operation_force(struct operation *operation);
void operation_finish(struct operation *operation, struct clock clock);

// If it has finished, or is NULL, the running thread learns what it did.
bool operation_query(const struct operation *operation);
void operation_wait(struct operation *operation, enum wait wait);
