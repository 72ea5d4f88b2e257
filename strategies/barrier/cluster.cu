// The blocks of a cluster meet at the hardware's barrier, and one of them then arrives for all at
// the grid's counter, which every block polls. A grid of one cluster needs no counter.
//
// Ordering: one thread's fence releases its block's writes to the cluster, which is quicker than a
// release by every thread. The first block's addition passes them on at device scope, and each poll
// acquires.
// Progress: a cooperative launch keeps all clusters resident.
#include "common/cluster_launch.cuh"
#include "counters.cuh"
#include "rounds.cuh"

#include <gpusync/hopper.cuh>

static const axis axes[] = {
    {"cluster", "the most blocks in a cluster; it must also divide the grid", 2, 3, 1, 8}, {}};

struct cluster_barrier {
    rising_counters arrivals;
    uint32_t clusters;

    __device__ __forceinline__ bool sync(uint32_t round, const gpusync_watchdog &watchdog) const
    {
        __syncthreads();
        // The first block of a cluster releases later, at the counter, if there is one.
        if (threadIdx.x == 0 && (rank_in_cluster() != 0 || clusters == 1))
            fence_cluster();
        cluster_sync_without_release();
        if (clusters == 1)
            return true;
        bool met = true;
        if (threadIdx.x == 0) {
            if (rank_in_cluster() == 0)
                add_release(arrivals.words, 1);
            met = wait_until(watchdog, "the other clusters in round", round, [&] {
                return has_reached(load_acquire<device_scope>(arrivals.words),
                                   arrivals.origin + (round + 1) * clusters);
            });
        }
        return __syncthreads_and(met);
    }
};

static enqueuer start(trial *trial, const barrier_job *job, cudaStream_t stream)
{
    auto size = (uint32_t)trial_axis(trial, "cluster");
    while (job->blocks % size)
        size--;
    cluster_barrier barrier = {open_counters(trial, 1, "the clusters' counter"),
                               job->blocks / size};
    return one_clustered_grid(trial, FOR_WORKLOAD(job, all_rounds, cluster_barrier),
                              {grid_of(job, stream), size, true}, *job, barrier);
}

static const barrier_strategy table = {
    .about = {.name = "cluster",
              .summary =
                  "The hardware's barrier in each cluster, and one arrival a cluster on a counter",
              .progress = PROGRESS_GUARANTEED,
              .needs = FEATURE_COOPERATIVE_LAUNCH | FEATURE_CLUSTERS,
              .axes = axes},
    .open = start,
};
REGISTER_STRATEGY(barrier_scenario, table)
