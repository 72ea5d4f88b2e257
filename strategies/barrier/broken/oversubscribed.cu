// The mistake: an ordinary launch of one block more than fit at once. The resident blocks wait for
// it, and it waits for one of them to end.
#include "control.cuh"

static __global__ void meet_all(barrier_job job, rising_counters arrivals)
{
    for (uint32_t round = 0; round < job.rounds; round++) {
        if (blockIdx.x < job.blocks)
            barrier_step<WORKLOAD_EXCHANGE>(job, round);
        if (!counter_barrier(arrivals, round, job.watchdog))
            return;
    }
}

static enqueuer start(trial *trial, const barrier_job *job, cudaStream_t stream)
{
    runs_exchange(trial, job);
    rising_counters arrivals = open_counters(trial, 1, "the barrier's counter");
    uint32_t blocks = device_capacity(trial, meet_all, job->threads) + 1;
    return when_timed(trial, [=] {
        return launch(meet_all, {blocks, job->threads, stream}, *job, arrivals);
    });
}

static const barrier_strategy table = {
    .about = {.name = "broken/oversubscribed",
              .summary = "More blocks than fit at once",
              .caught_as = CAUGHT_AS_HANG},
    .open = start,
};
REGISTER_STRATEGY(barrier_scenario, table)
