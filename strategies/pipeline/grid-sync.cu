// The strategy is gpusync/pipeline/grid_sync.cuh, since users take it home.
#include "pipeline/start.cuh"

#include <gpusync/pipeline/grid_sync.cuh>

static const pipeline_strategy table = pipeline_table<gpusync::pipeline::grid_sync>(
    {.name = "grid-sync",
     .summary = "A persistent kernel with grid.sync between stages",
     .progress = PROGRESS_GUARANTEED,
     .needs = FEATURE_COOPERATIVE_LAUNCH},
    "grid_sync");
REGISTER_STRATEGY(pipeline_scenario, table)
