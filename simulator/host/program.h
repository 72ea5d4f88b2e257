// How a program meets the simulator. The static library, which a program with hooks is linked
// with, has these in source/. The shared one, for a program built elsewhere, has them in
// explore/binary_main.c.
#pragma once

#include "simulator/machine/parts.h"

// What the program's own file says of its variables and kernels.
struct executable {
    struct regions variables;
    struct regions shared_variables; // by their offsets among the thread-local ones
    struct kernel_bound {
        const void *kernel;
        uint32_t most_threads;
    } * bounds;
    size_t bound_count;
};

// Once, before any schedule. Only in a whole program has the rewriter seen every declaration.
// Elsewhere, any global may be the device's.
struct executable executable_read(bool is_whole_program);
// Starts a schedule in this process, with the caller as the main thread.
void program_begin(struct schedule *schedule, const struct executable *executable);
