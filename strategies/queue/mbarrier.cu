// Each block pairs a producer warp with a consumer warp, through a ring with mbarriers: see
// mbarrier_ring.cuh and pairs.cuh. Unlike named barriers, mbarriers are not limited to 16 a block,
// and a wait for one can give up.
//
// Ordering: each lane's arrival releases, and the wait for its phase acquires, at block scope.
// Progress: warps wait only for their own block.
#include "mbarrier_ring.cuh"

static enqueuer start(trial *trial, const queue_job *job, cudaStream_t stream)
{
    return pairs_in_blocks(trial, job, stream, ring_in_block<mbarrier_link>);
}

static const queue_strategy table = {
    .about = {.name = "mbarrier",
              .summary = "Items stay in their block, in a ring with full and "
                         "empty mbarriers",
              .progress = PROGRESS_GUARANTEED,
              .needs = FEATURE_CLUSTERS,
              .other_contract = "within a block"},
    .open = start,
};
REGISTER_STRATEGY(queue_scenario, table)
