// What the program's own file says of its variables and kernels. It is read once, before any
// schedule.
#pragma once

#include "simulator/machine/parts.h"

struct executable {
    struct regions variables;
    struct regions shared_variables; // by their offsets among the thread-local ones
    struct kernel_bound {
        const void *kernel;
        uint32_t most_threads;
    } * bounds;
    size_t bound_count;
};

// Only in a whole program has the rewriter seen every declaration. Elsewhere, any global may be
// the device's.
struct executable executable_read(bool is_whole_program);
