// One kernel whose blocks meet on a table of counters: see gpusync/sharded_barrier.cuh.
//
// Ordering: every arrival releases and every poll acquires, at device scope.
// Progress: a cooperative launch keeps all blocks resident.
#include "counters.cuh"
#include "rounds.cuh"

#include <gpusync/sharded_barrier.cuh>

static const axis axes[] = {{"settle", "cycles between arriving and the first poll", AXIS_AUTOMATIC,
                             AXIS_AUTOMATIC, 0, 100000},
                            {}};

static enqueuer start(trial *trial, const barrier_job *job, cudaStream_t stream)
{
    int64_t settle = trial_settle_axis(trial, "settle", sharded_barrier::settle_for(job->blocks));
    auto barrier = sharded_barrier::laid_out_for(job->blocks, (uint32_t)settle);
    barrier.counters = open_counters(trial, barrier.words(), "the barrier's counters");
    return meet_at(barrier, trial, job, stream);
}

static const barrier_strategy table = {
    .about = {.name = "sharded",
              .summary = "A barrier that spreads arrivals and polls over several counters",
              .progress = PROGRESS_GUARANTEED,
              .needs = FEATURE_COOPERATIVE_LAUNCH,
              .axes = axes},
    .open = start,
};
REGISTER_STRATEGY(barrier_scenario, table)
