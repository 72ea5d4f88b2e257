// The strategy is gpusync/pipeline/split_barrier.cuh, since users take it home.
#include "backoff_axes.cuh"
#include "pipeline/start.cuh"

#include <gpusync/pipeline/split_barrier.cuh>

static const axis axes[] = {pause_axis(0), timer_axis, {}};

static void read_pause(trial *trial, gpusync_pipeline_options *options)
{
    gpusync::backoff pause = backoff_from_axes(trial);
    options->pause_cycles = pause.cycles;
    options->pause_sleep_ns = pause.sleep_ns;
}

static const pipeline_strategy table = pipeline_table<gpusync::pipeline::split_barrier>(
    {.name = "split-barrier",
     .summary = "A persistent kernel that arrives, prepares, and then waits",
     .progress = PROGRESS_GUARANTEED,
     .needs = FEATURE_COOPERATIVE_LAUNCH,
     .axes = axes},
    "split_barrier", read_pause);
REGISTER_STRATEGY(pipeline_scenario, table)
