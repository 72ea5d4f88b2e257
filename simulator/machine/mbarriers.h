// mbarriers. A phase completes once all of its arrivals, and all of the bytes that it has been told
// to expect, have come. Each `word` is in the shared memory of a block of the running thread's
// cluster.
#pragma once

#include "simulator/machine/accesses.h"

enum { MOST_MBARRIER_COUNT = (1 << 20) - 1 };

// `order` is one of the compiler's __ATOMIC_ values.
struct mbarrier_access {
    struct span word;
    int order;
    enum sim_scope scope;
};

struct arrival {
    uint32_t count;
    uint32_t expected_bytes, arrived_bytes;
    bool drops;             // later phases expect `count` fewer
    bool must_not_complete; // .noComplete
};

void mbarrier_init(struct span word, uint32_t count);
void mbarrier_invalidate(struct span word);
// Returns the state before it: the phase, and below that the pending arrivals, in 32 bits each.
uint64_t mbarrier_arrive(struct mbarrier_access access, struct arrival arrival);
// Whether the last phase that has this parity is complete.
bool mbarrier_test(struct mbarrier_access access, uint32_t parity);

// An asynchronous operation's arrival or bytes, which come when the schedule likes. A waiter then
// learns `clock`. If it `is_extra`, the phase first expects `count` more arrivals.
void mbarrier_complete_later(struct span word, struct arrival arrival, bool is_extra,
                             struct clock clock);
