// A kernel for each round, which launches the next itself as a tail launch.
//
// Ordering: a tail launch starts after its whole parent, and sees what that wrote.
// Progress: no kernel ever waits.
#include "rounds.cuh"

#include <gpusync/device_launch.cuh>
#include <gpusync/wait.cuh>

template <barrier_workload Workload>
static __global__ void chained_round(barrier_job job, uint32_t round)
{
    if (blockIdx.x == 0 && threadIdx.x == 0 && round + 1 < job.rounds)
        launch_succeeded(job.watchdog, "the next round",
                         launch_from_device<chained_round<Workload>>(
                             job.blocks, job.threads, cudaStreamTailLaunch, job, round + 1));
    barrier_step<Workload>(job, round);
}

static enqueuer start(trial *trial, const barrier_job *job, cudaStream_t stream)
{
    auto kernel = FOR_WORKLOAD(job, chained_round);
    preload(trial, kernel, job->threads);
    return when_timed(trial, [=] { return launch(kernel, grid_of(job, stream), *job, 0); });
}

static const barrier_strategy table = {
    .about = {.name = "dynamic-launch",
              .summary = "Each round launches the next from the device",
              .progress = PROGRESS_GUARANTEED,
              .needs = FEATURE_DYNAMIC_PARALLELISM,
              .relaunches = true},
    .open = start,
};
REGISTER_STRATEGY(barrier_scenario, table)
