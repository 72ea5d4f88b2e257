// What is to be built for the simulator, as both front ends and the linker see it.
#pragma once

#include "compile/compiler.h"

enum front_end_kind { FRONT_END_SOURCE, FRONT_END_PTX, FRONT_END_AUTO };

struct simulator_build {
    enum front_end_kind front_end; // not FRONT_END_AUTO
    struct words files;            // as typed
    struct words flags;   // -D, -I, -L, -l and -fdebug-prefix-map, each with its value attached
    const char *standard; // such as c++17; NULL for c++20
    bool is_relocatable;  // nvcc's -rdc
    bool is_worker;       // else a whole program, whose main the simulator takes over
    const char *home;     // holds the simulator's library and source
    const char *folder;   // takes what is built; a worker's paths also start here
};

enum language { LANGUAGE_CUDA, LANGUAGE_CXX, LANGUAGE_C, LANGUAGE_NONE };

// One file's compilation, which leaves unit.o in a folder of its own. For a worker it also lists
// the files that it read, in program.d.
struct unit {
    const struct simulator_build *build;
    const char *source; // as typed
    const char *base;   // the absolute path from which typed ones start
    enum language language;
    char *folder;
    enum build_outcome outcome;
    bool needs_relocation; // it launches from the device, or uses another file's device code
};
