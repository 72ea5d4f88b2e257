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

constexpr uint32_t probed_words = 64;
constexpr uint32_t probes_apart = 1056; // the time depends on the address

// Each block adds what its SM sees to words[1].
static __global__ void time_l2(uint32_t *words)
{
    atomicAdd(&words[1], l2_round_trip_cycles(words, probed_words, probes_apart));
}

static uint32_t measure_l2_round_trip(trial *trial)
{
    uint32_t blocks = device_multiprocessors(trial);
    uint32_t *words =
        on_device<uint32_t>(trial, (size_t)probed_words * probes_apart, "the probed words");
    uint32_t sum = 0;
    if (trial_ok(trial) && CUDA_OK(trial, launch(time_l2, {blocks, 1, nullptr}, words)))
        device_copy(trial, &sum, &words[1], sizeof sum);
    return sum / max(blocks, 1U);
}

static uint32_t usual_settle(trial *trial, uint32_t blocks)
{
    return trial_is_timed(trial)
               ? sharded_barrier::settle_for(blocks, device_multiprocessors(trial),
                                             measure_l2_round_trip(trial))
               : sharded_barrier::settle_for(blocks);
}

static enqueuer start(trial *trial, const barrier_job *job, cudaStream_t stream)
{
    int64_t settle = trial_settle_axis(trial, "settle", usual_settle(trial, job->blocks));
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
