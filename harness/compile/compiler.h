// One run of a compiler on a user's code.
#pragma once

#include "base/base.h"

enum { MOST_SOURCE_BYTES = 4 << 20, MOST_COMPILER_TEXT_BYTES = 32 << 20 };

enum build_outcome {
    BUILT,
    BUILD_REJECTED,   // the code has an error
    BUILD_IMPOSSIBLE, // it needs what the simulator or this machine lacks
};

struct compiler {
    const char *program;
    const char *if_missing; // advice
    const char *folder;     // takes its files
    bool runs_in_folder;
    char *log; // what it last said
};

// `arguments` end in NULL. If it rejects the code, its messages have been shown.
enum build_outcome compiler_run(struct compiler *compiler, const char *const *arguments,
                                struct words more);
