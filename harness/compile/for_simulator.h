// Builds CUDA source for the simulator, with the host's C++ compiler.
#pragma once

#include "compile/compiler.h"

struct simulator_build {
    const char *source;
    struct words flags;
    const char *const *libraries; // linked ahead of the simulator, up to a NULL
    const char *home;             // holds the simulator's library and source
    const char *folder;
    bool runs_in_folder;
};

const char *simulator_compiler(void);
// Leaves `program`, and the files that it came from in `program.d`, in the folder.
enum build_outcome build_for_simulator(struct simulator_build build);
