// Each block pairs a producer warp with a consumer warp: see pairs.cuh. They have two buffers, with
// a named barrier for each being full and one for its being empty.
//
// Ordering: arriving at a barrier releases to the warp that waits there.
// Progress: warps wait only for their own block.
#include "pairs.cuh"

struct named_barrier_link {
    static constexpr uint32_t both_warps = 64;
    static constexpr uint32_t full = 1;  // and 2
    static constexpr uint32_t empty = 3; // and 4
    static constexpr bool releases_slowly = false;

    handover *buffers;

    __device__ void put(uint32_t batch, uint32_t place, const queue_item &item) const
    {
        buffers[batch % 2].items[place] = item;
    }

    __device__ bool send(uint32_t batch, uint32_t count) const
    {
        if (threadIdx.x == 0)
            buffers[batch % 2].count = count;
        named_barrier_arrive(full + batch % 2, both_warps);
        if (batch > 0)
            named_barrier_sync(empty + (batch - 1) % 2, both_warps);
        return true;
    }

    __device__ const handover *receive(uint32_t batch) const
    {
        named_barrier_sync(full + batch % 2, both_warps);
        return &buffers[batch % 2];
    }

    __device__ static void release(uint32_t batch)
    {
        named_barrier_arrive(empty + batch % 2, both_warps);
    }
};

static __global__ void role_by_warp(queue_job job, uint32_t *stopped)
{
    __shared__ handover buffers[2];
    if (threadIdx.x < 32)
        produce_batches(job, blockIdx.x, named_barrier_link{buffers}, stopped);
    else
        consume_batches(job, named_barrier_link{buffers}, stopped);
}

static enqueuer start(trial *trial, const queue_job *job, cudaStream_t stream)
{
    return pairs_in_blocks(trial, job, stream, role_by_warp);
}

static const queue_strategy table = {
    .about = {.name = "warp-roles",
              .summary = "Items stay in their block, between two warps with "
                         "named barriers",
              .progress = PROGRESS_GUARANTEED,
              .other_contract = "within a block"},
    .open = start,
};
REGISTER_STRATEGY(queue_scenario, table)
