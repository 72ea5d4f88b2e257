// The strategy is gpusync/pipeline/graph_pdl.cuh, since users take it home.
#include "pipeline/start.cuh"

#include <gpusync/pipeline/graph_pdl.cuh>

static const pipeline_strategy table = pipeline_table<gpusync::pipeline::graph_pdl>(
    {.name = "graph-pdl",
     .summary = "The graph, with programmatic dependent launch and prepare before the wait",
     .progress = PROGRESS_GUARANTEED,
     .needs = FEATURE_DEPENDENT_LAUNCH,
     .uses_graphs = true,
     .sanitized_alone = true},
    "graph_pdl");
REGISTER_STRATEGY(pipeline_scenario, table)
