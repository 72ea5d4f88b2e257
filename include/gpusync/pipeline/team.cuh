// The threads of a block that run stages: all of them, but for a warp that fills a weight ring.
#pragma once

#include <gpusync/ptx.cuh>

namespace gpusync::pipeline
{

// A kernel knows its team when it is compiled, so none of these branches.
struct block_team {
    static constexpr uint32_t barrier = 15; // stage_block::sync has 1

    uint32_t first_threads = 0; // 0 for the whole block

    __device__ __forceinline__ uint32_t size() const
    {
        return first_threads ? first_threads : blockDim.x;
    }

    __device__ __forceinline__ void sync() const
    {
        if (first_threads)
            named_barrier_and(barrier, first_threads, true);
        else
            __syncthreads();
    }

    __device__ __forceinline__ bool sync_and(bool holds) const
    {
        return first_threads ? named_barrier_and(barrier, first_threads, holds)
                             : __syncthreads_and(holds);
    }
};

} // namespace gpusync::pipeline
