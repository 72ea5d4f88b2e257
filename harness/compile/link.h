// Links a user's objects with the simulator, in place of CUDA's libraries.
#pragma once

#include "compile/simulator_build.h"

// Leaves `program` in the build's folder.
enum build_outcome link_with_simulator(const struct simulator_build *build, struct words objects);
