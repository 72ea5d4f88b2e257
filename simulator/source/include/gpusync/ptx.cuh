// The simulator's stand-in for include/gpusync/ptx.cuh.
#pragma once

#include <cuda_runtime.h>

namespace gpusync
{

__forceinline__ uint64_t global_time_ns()
{
    return sim_clock_ns();
}

__forceinline__ uint32_t multiprocessor_id()
{
    return blockIdx.x;
}

__forceinline__ void add_release(uint32_t *global, uint32_t amount)
{
    sim::update(global, __ATOMIC_RELEASE, __ATOMIC_RELEASE, SIM_DEVICE,
                [=](uint32_t old) { return old + amount; });
}

__forceinline__ uint32_t load_through_l1(const void *global)
{
    return *static_cast<const uint32_t *>(global);
}

__forceinline__ uint4 load_once(const uint4 *global)
{
    uint4 value = __ldg(global);
    return value;
}

__forceinline__ void prefetch_to_l2(const void *, uint32_t) {}

__forceinline__ char *dynamic_shared_memory()
{
    return static_cast<char *>(sim_dynamic_shared());
}

__forceinline__ void named_barrier_sync(uint32_t id, uint32_t threads)
{
    sim_block_barrier(id, threads, false);
}

// Only a kernel with a weight ring leaves threads out, and here none has one.
__forceinline__ bool named_barrier_and(uint32_t, uint32_t, bool holds)
{
    return __syncthreads_and(holds);
}

__forceinline__ void named_barrier_arrive(uint32_t id, uint32_t threads)
{
    sim_block_arrive(id, threads);
}

} // namespace gpusync
