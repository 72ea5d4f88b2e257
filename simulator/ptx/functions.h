// Pointers to device functions and kernels, as a program holds them.
#pragma once

#include "simulator/ptx/code.h"

uint64_t function_address(const struct function *function);
// Each concludes unless the address is that of such a function, and the program defines it.
// `parameters` counts its results too.
const struct function *function_to_call(uint64_t address, uint32_t parameters);
const struct function *kernel_to_launch(uint64_t address);
