// Vector clocks, as trees over the threads' numbers. Threads of a block and blocks of a grid are
// neighbours and mostly have the same time, and a subtree of equal times is one number. A tree
// never changes, so clocks share whatever they have in common, and a join skips that.
#pragma once

#include "simulator/model/arena.h"

enum {
    CLOCK_DIGIT_BITS = 3,
    CLOCK_FAN_OUT = 1 << CLOCK_DIGIT_BITS,
    CLOCK_LEVELS = 9,
    CLOCK_THREADS = 1 << CLOCK_LEVELS * CLOCK_DIGIT_BITS,
    END_OF_TIME = INT32_MAX,
};

// Zeroed, it knows nothing.
struct clock {
    uint32_t root;
    uint32_t height;
    uint32_t
        fence; // it also knows all that this sequentially consistent fence did; see fence_order.h
};

// The least time among the CLOCK_FAN_OUT^level threads from `first`, which is a multiple of that.
// What they did before this time is known.
uint32_t clock_earliest(const struct arena *arena, struct clock clock, uint32_t first,
                        uint32_t level);
// Where they are equal, the result shares with `one`.
struct clock clock_join(struct arena *arena, struct clock one, struct clock other);
// Raises the threads from `first` up to `end` to at least `time`.
struct clock clock_raise(struct arena *arena, struct clock clock, uint32_t first, uint32_t end,
                         uint32_t time);

struct thread_time {
    uint32_t thread;
    uint32_t time;
};

// The same for several threads, at the cost of one copy of each path. It reorders them.
struct clock clock_raise_each(struct arena *arena, struct clock clock, struct thread_time *times,
                              uint32_t count);

// Beyond all threads' numbers a clock has room for further views of them, from 1, which pass from
// clock to clock with the rest. View 0 is the ordinary one.
struct clock clock_view(const struct arena *arena, struct clock clock, uint32_t view);
// Adds the ordinary view of `seen` to this one.
struct clock clock_join_view(struct arena *arena, struct clock clock, uint32_t view,
                             struct clock seen);
