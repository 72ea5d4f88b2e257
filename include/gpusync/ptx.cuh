// All of the project's inline PTX.
#pragma once

#include <cuda_runtime.h>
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

// A load of data that nobody writes meanwhile and nobody reads again, so that no cache need keep
// it.
__device__ __forceinline__ uint4 load_once(const uint4 *global)
{
    uint4 value;
    asm volatile("ld.global.cs.nc.v4.u32 {%0, %1, %2, %3}, [%4];"
                 : "=r"(value.x), "=r"(value.y), "=r"(value.z), "=r"(value.w)
                 : "l"(__cvta_generic_to_global(global)));
    return value;
}

// Starts these bytes on their way to L2, and does not wait. Both are multiples of 16.
__device__ __forceinline__ void prefetch_to_l2(const void *global, uint32_t bytes)
{
    size_t address = __cvta_generic_to_global(global);
#if __CUDA_ARCH__ >= 900
    asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(address), "r"(bytes));
#else
    for (uint32_t offset = 0; offset < bytes; offset += 128)
        asm volatile("prefetch.global.L2 [%0];" ::"l"(address + offset));
#endif
}

// Aligned to 16 bytes.
__device__ __forceinline__ char *dynamic_shared_memory()
{
    extern __shared__ __align__(16) char gpusync_dynamic_shared[];
    return gpusync_dynamic_shared;
}

// One of a block's barriers 1 to 15, among this many threads.
__device__ __forceinline__ void named_barrier_sync(uint32_t id, uint32_t threads)
{
    asm volatile("barrier.sync %0, %1;" ::"r"(id), "r"(threads) : "memory");
}

// The same, and whether all of them hold it true. It is for whole warps: a divided one would arrive
// by other code than the rest, which synccheck takes for a fault.
__device__ __forceinline__ bool named_barrier_and(uint32_t id, uint32_t threads, bool holds)
{
    uint32_t all;
    __syncwarp();
    asm volatile("{ .reg .pred p; setp.ne.u32 p, %3, 0; bar.red.and.pred p, %1, %2, p; "
                 "selp.u32 %0, 1, 0, p; }"
                 : "=r"(all)
                 : "r"(id), "r"(threads), "r"((uint32_t)holds)
                 : "memory");
    return all;
}

// Counts towards the barrier, and releases to those who wait there, without waiting itself.
__device__ __forceinline__ void named_barrier_arrive(uint32_t id, uint32_t threads)
{
    asm volatile("barrier.arrive %0, %1;" ::"r"(id), "r"(threads) : "memory");
}

} // namespace gpusync
