// A kernel for each round. The host either queues them all, or waits after each: what Xiao and Feng
// call implicit and explicit CPU synchronization.
//
// Ordering: a kernel sees all that the one before it in the stream wrote.
// Progress: no kernel ever waits.
#include "rounds.cuh"

enum launches { LAUNCHES_QUEUED, LAUNCHES_AWAITED };
static const char *const launch_names[] = {"queued", "awaited", nullptr};
static const axis axes[] = {
    {.name = "launches", .summary = "whether the host waits after each", .choices = launch_names},
    {}};

static enqueuer start(trial *trial, const barrier_job *job, cudaStream_t stream)
{
    bool awaited = trial_axis(trial, "launches") == LAUNCHES_AWAITED;
    return with_least_job(job, [=](auto least) {
        auto kernel = FOR_WORKLOAD(job, one_round, decltype(least));
        preload(trial, kernel, job->threads);
        return when_timed(trial, [=] {
            cudaError_t status = cudaSuccess;
            for (uint32_t round = 0; round < job->rounds && status == cudaSuccess; round++) {
                status = launch(kernel, grid_of(job, stream), least, round);
                if (awaited && status == cudaSuccess)
                    status = cudaStreamSynchronize(stream);
            }
            return status;
        });
    });
}

static const barrier_strategy table = {
    .about = {.name = "relaunch",
              .summary = "A kernel launch for each round",
              .progress = PROGRESS_GUARANTEED,
              .axes = axes,
              .relaunches = true},
    .open = start,
};
REGISTER_STRATEGY(barrier_scenario, table)
