// Turns the CUDA syntax that macros cannot hide into C++ for the simulator's headers.
#pragma once

#include <stdio.h>

// `source` has been through the preprocessor. Returns NULL, or what it holds that cannot be
// rewritten, which the caller frees.
char *rewrite_cuda(const char *source, FILE *out);
