// What an address means to the running thread. One in shared memory is an offset, which is generic
// when it is added to SHARED_WINDOW. Every other is a real address, whatever its state space.
#pragma once

#include "simulator/machine/accesses.h"
#include "simulator/ptx/code.h"

// Nothing is mapped there.
#define SHARED_WINDOW UINT64_C(0x100000000000)

static inline bool is_in_shared_window(uint64_t address)
{
    return (address - SHARED_WINDOW) >> 32 == 0;
}

static inline bool is_shared_space(enum state_space space)
{
    return space == IN_SHARED || space == IN_CLUSTER;
}

// The state space that a generic address is in.
enum state_space space_holding(uint64_t address);
// Its region is NULL for local memory and parameters, which only this thread can reach. It
// concludes if the address is in no memory of the device's, or is not aligned.
struct span span_in(enum state_space space, uint64_t address, size_t bytes, size_t alignment);
