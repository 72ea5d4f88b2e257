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
    const char *runs_in;    // NULL to stay here
    bool is_quiet;          // a failure is for the caller to report
    char *log;              // what it last said
};

// The C++ compiler that CXX names, or c++.
struct compiler host_compiler(const char *folder);
// The one that NVCC names, or the one that gpusync was built with.
const char *nvcc_path(void);
// The path, such that a compiler cannot take it for an option. The caller frees it.
char *path_as_operand(const char *path);

// `arguments` end in NULL. If it rejects the code, its messages have been shown.
enum build_outcome compiler_run(struct compiler *compiler, const char *const *arguments,
                                struct words more);
