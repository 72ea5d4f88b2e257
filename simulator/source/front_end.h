// The source front end: CUDA compiled for the host, against stand-in headers and with hooks on
// every access. Device code is native code, on a fiber for each thread.
#pragma once

#include "simulator/machine/accesses.h"

extern const struct front_end source_front_end;
// The program sees these as constants.
extern struct extent threadIdx, blockIdx, blockDim, gridDim;

// False for memory that needs no checking: the thread's own stack, constants, kernel arguments.
bool source_span(const volatile void *address, size_t bytes, struct span *span);
// The same for an atomic or volatile access.
bool source_atomic_span(const volatile void *address, size_t bytes, struct span *span);
