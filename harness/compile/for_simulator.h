// Builds a user's files into one program that runs on the simulator.
#pragma once

#include "compile/simulator_build.h"

// Turns FRONT_END_AUTO into PTX where there is a CUDA Toolkit, and into source elsewhere.
enum front_end_kind front_end_resolve(enum front_end_kind asked);
// Whether the name is that of an object or a library.
bool is_compiled(const char *path);
// The same, or that of a source file.
bool is_compiler_input(const char *path);
// Leaves `program` in the folder. Unless it is built, the user has been told why.
enum build_outcome build_for_simulator(struct simulator_build build);
