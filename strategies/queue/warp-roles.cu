// Each block pairs a producer warp with a consumer warp. They pass 32 items at a time through two
// buffers in shared memory, with a named barrier for each buffer being full and one for its being
// empty. Items never leave the block, and so this is a different contract: an idle consumer cannot
// help a busy one, and `consumers` and `capacity` do not apply.
//
// Ordering: arriving at a barrier releases to the warp that waits there.
// Progress: warps wait only for their own block.
#include "ring.cuh"

constexpr uint32_t both_warps = 64;
constexpr uint32_t full_barrier = 1;  // and 2
constexpr uint32_t empty_barrier = 3; // and 4

struct handover {
    queue_item items[32];
    uint32_t count; // under 32 only in the last
};

static __device__ void produce(const queue_job &job, handover *buffers, const uint32_t *stopped)
{
    uint32_t batch = 0;
    uint32_t filled = 0;
    auto hand_over = [&](uint32_t count) {
        if (threadIdx.x == 0)
            buffers[batch % 2].count = count;
        named_barrier_arrive(full_barrier + batch++ % 2, both_warps);
        if (batch >= 2)
            named_barrier_sync(empty_barrier + batch % 2, both_warps);
    };
    queue_produce(job, blockIdx.x, 0, job.input_count, [&](bool has_item, const queue_item &item) {
        bool is_stopped = load_relaxed<device_scope>(stopped);
        uint32_t lanes = __ballot_sync(~0U, has_item);
        uint32_t place = filled + __popc(lanes & ((1U << threadIdx.x) - 1));
        filled += __popc(lanes);
        if (has_item && place < 32)
            buffers[batch % 2].items[place] = item;
        if (filled >= 32)
            hand_over(32);
        if (has_item && place >= 32)
            buffers[batch % 2].items[place - 32] = item;
        filled %= 32;
        return !__any_sync(~0U, is_stopped);
    });
    hand_over(filled);
}

static __device__ void consume(const queue_job &job, const handover *buffers, uint32_t *stopped)
{
    uint32_t lane = threadIdx.x % 32;
    for (uint32_t batch = 0, count = 32; count == 32; batch++) {
        named_barrier_sync(full_barrier + batch % 2, both_warps);
        count = buffers[batch % 2].count;
        queue_item item = lane < count ? buffers[batch % 2].items[lane] : queue_item{};
        if (count == 32)
            named_barrier_arrive(empty_barrier + batch % 2, both_warps);
        if (lane < count && queue_consume(job, item))
            store_relaxed<device_scope>(stopped, 1);
    }
}

static __global__ void role_by_warp(queue_job job, uint32_t *stopped)
{
    __shared__ handover buffers[2];
    if (threadIdx.x < 32)
        produce(job, buffers, stopped);
    else
        consume(job, buffers, stopped);
}

static enqueuer start(trial *trial, const queue_job *job, cudaStream_t stream)
{
    uint32_t *stopped = on_device<uint32_t>(trial, 1, "the stop flag");
    preload(trial, role_by_warp, both_warps);
    return when_timed(trial, [=] {
        return launch(role_by_warp, {job->producers, both_warps, stream}, *job, stopped);
    });
}

static const queue_strategy table = {
    .about = {.name = "warp-roles",
              .summary = "A different contract: items stay in their block, between two warps with "
                         "named barriers",
              .progress = PROGRESS_GUARANTEED,
              .other_contract = "within a block"},
    .open = start,
};
REGISTER_STRATEGY(queue_scenario, table)
