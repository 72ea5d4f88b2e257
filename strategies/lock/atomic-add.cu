// No critical section, and so a different contract: where the section only counts, one atomicAdd
// does it. Try this before any lock.
//
// Ordering: none is needed, since the counter guards nothing else.
// Progress: nothing ever waits.
#include "lock/contend.cuh"

static __global__ void FULL_OCCUPANCY count_atomically(lock_job job)
{
    contend<WORKLOAD_COUNTER>(job, [&](uint32_t) {
        uint32_t count = atomicAdd(job.claimed, 1U);
        if (count < job.jobs)
            return count;
        atomicSub(job.claimed, 1U); // it overshot, once for each block
        return no_more_jobs;
    });
}

static enqueuer start(trial *trial, const lock_job *job, cudaStream_t stream)
{
    preload(trial, count_atomically, job->threads);
    return when_timed(trial, [=] { return launch(count_atomically, grid_of(job, stream), *job); });
}

static const lock_strategy table = {
    .about = {.name = "atomic-add",
              .summary = "No critical section, only atomicAdd on the counter",
              .progress = PROGRESS_GUARANTEED,
              .other_contract = "no lock"},
    .open = start,
    .only_counts = true,
};
REGISTER_STRATEGY(lock_scenario, table)
