// Turns the CUDA syntax that macros cannot hide into C++ for the simulator's headers.
#pragma once

#include <stdbool.h>
#include <stdio.h>

// `source` has been through the preprocessor. False, with a message, if it holds inline PTX.
bool rewrite_cuda(const char *source, FILE *out);
