// The strategy is gpusync/pipeline/graph.cuh, since users take it home.
#include "pipeline/start.cuh"

#include <gpusync/pipeline/graph.cuh>

static const pipeline_strategy table =
    pipeline_table<gpusync::pipeline::graph>({.name = "graph",
                                              .summary = "A CUDA graph launch for each frame",
                                              .progress = PROGRESS_GUARANTEED,
                                              .uses_graphs = true,
                                              .sanitized_alone = true},
                                             "graph");
REGISTER_STRATEGY(pipeline_scenario, table)
