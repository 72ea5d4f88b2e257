// The strategy is gpusync/pipeline/graph_while.cuh, since users take it home.
#include "pipeline/start.cuh"

#include <gpusync/pipeline/graph_while.cuh>

static const pipeline_strategy table = pipeline_table<gpusync::pipeline::graph_while>(
    {.name = "graph-while",
     .summary = "One graph whose WHILE node waits for each frame",
     .progress = PROGRESS_GUARANTEED,
     .needs = FEATURE_CONDITIONAL_NODES,
     .uses_graphs = true,
     .loops_over_shapes = true,
     .sanitized_alone = true},
    "graph_while");
REGISTER_STRATEGY(pipeline_scenario, table)
