// The strategy is gpusync/pipeline/dynamic_launch.cuh, since users take it home.
#include "pipeline/start.cuh"

#include <gpusync/pipeline/dynamic_launch.cuh>

static const pipeline_strategy table = pipeline_table<gpusync::pipeline::dynamic_launch>(
    {.name = "dynamic-launch",
     .summary = "One thread waits, and tail-launches the stages",
     .progress = PROGRESS_GUARANTEED,
     .needs = FEATURE_DYNAMIC_PARALLELISM,
     .relaunches = true},
    "dynamic_launch");
REGISTER_STRATEGY(pipeline_scenario, table)
