// All of the project's inline PTX.
#pragma once

#include <stdint.h>

namespace gpusync
{

// Nanoseconds on a clock that all SMs share. It steps by 32 ns on an H100, and by about 1 us on
// older chips.
__device__ __forceinline__ uint64_t global_time_ns()
{
    uint64_t now;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    return now;
}

__device__ __forceinline__ uint32_t multiprocessor_id()
{
    uint32_t id;
    asm volatile("mov.u32 %0, %%smid;" : "=r"(id));
    return id;
}

// Releases at device scope and adds, without waiting for the old value to come back.
__device__ __forceinline__ void add_release(uint32_t *global, uint32_t amount)
{
    asm volatile("red.release.gpu.global.add.u32 [%0], %1;" ::"l"(__cvta_generic_to_global(global)),
                 "r"(amount)
                 : "memory");
}

// A plain load that the compiler must make, and that L1 keeps.
__device__ __forceinline__ uint32_t load_through_l1(const void *global)
{
    uint32_t value;
    asm volatile("ld.ca.u32 %0, [%1];" : "=r"(value) : "l"(global) : "memory");
    return value;
}

// One of a block's barriers 1 to 15, among this many threads.
__device__ __forceinline__ void named_barrier_sync(uint32_t id, uint32_t threads)
{
    asm volatile("barrier.sync %0, %1;" ::"r"(id), "r"(threads) : "memory");
}

// Counts towards the barrier, and releases to those who wait there, without waiting itself.
__device__ __forceinline__ void named_barrier_arrive(uint32_t id, uint32_t threads)
{
    asm volatile("barrier.arrive %0, %1;" ::"r"(id), "r"(threads) : "memory");
}

} // namespace gpusync
