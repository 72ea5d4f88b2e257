// Compiles a file with the host's compiler and our stand-ins for CUDA's headers.
#pragma once

#include "compile/simulator_build.h"

enum build_outcome compile_with_stand_ins(const struct unit *unit);
