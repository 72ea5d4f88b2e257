// The device's sequentially consistent fences, each of which knows all that the earlier ones did.
// Every thread of a grid may fence, so a clock holds only the number of the latest that it knows,
// and what that fence knows is worked out when someone asks.
#pragma once

#include "simulator/model/clock.h"

struct fence_order {
    struct fence *fences;
    uint32_t count;
};

// For a thread that knows `clock`, and its own doings up to `own`. Returns its number, from 1.
uint32_t fence_order_add(struct arena *arena, struct fence_order *order, struct clock clock,
                         struct thread_time own);
struct clock fence_order_known(struct arena *arena, struct fence_order *order, uint32_t number);
