// The strategy is gpusync/pipeline/relaunch.cuh, since users take it home.
#include "pipeline/start.cuh"

#include <gpusync/pipeline/relaunch.cuh>

static const pipeline_strategy table =
    pipeline_table<gpusync::pipeline::relaunch>({.name = "relaunch",
                                                 .summary = "A kernel launch for each stage",
                                                 .progress = PROGRESS_GUARANTEED,
                                                 .relaunches = true},
                                                "relaunch");
REGISTER_STRATEGY(pipeline_scenario, table)
