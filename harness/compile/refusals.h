// Stubs for what a program takes from CUDA's libraries and the simulator lacks. Each refuses by
// name when it is called, since programs hold many calls that they never reach.
#pragma once

#include <stdbool.h>
#include <stdio.h>

// Of the runtime, the driver, or one of NVIDIA's closed libraries.
bool is_cuda_symbol(const char *symbol);
// The same for a library's name, as it follows -l.
bool is_cuda_library(const char *name);
// Writes the stub as C. The symbol must be one of CUDA's.
void write_refusal(FILE *out, const char *symbol);
