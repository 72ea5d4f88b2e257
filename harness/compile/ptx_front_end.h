// Compiles a file with nvcc and its real headers: device code to PTX, host code with our hooks.
#pragma once

#include "compile/simulator_build.h"

// What `nvcc --version` says, or NULL unless it is CUDA 12 or later. The caller frees it.
char *toolkit_version(void);
enum build_outcome compile_to_ptx(struct unit *unit);
