// A warpgroup's asynchronous matrix product.
#pragma once

#include "simulator/ptx/instruction.h"

// Concludes if the instruction reads an accumulator whose wgmma the thread has not waited for.
void wgmma_check_sources(const struct instruction *in, const uint64_t *slots);
