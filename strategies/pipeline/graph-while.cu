// The strategy is gpusync/pipeline/graph_while.cuh, since users take it home.
#include "pipeline/start.cuh"

#include <gpusync/pipeline/graph_while.cuh>

// In CUDA 13.0 compute-sanitizer can fault in a WHILE graph that is launched again, as a lease's
// successor is.
static void read_axes(trial *trial, gpusync_pipeline_options *options)
{
    pipeline_read_lease(trial, options);
    if (trial_is_sanitized(trial) && options->lease_seconds == 0)
        options->lease_seconds = INFINITY;
}

static const pipeline_strategy table = pipeline_table<gpusync::pipeline::graph_while>(
    {.name = "graph-while",
     .summary = "One graph whose WHILE node waits for each frame",
     .progress = PROGRESS_GUARANTEED,
     .needs = FEATURE_CONDITIONAL_NODES,
     .axes = only_lease_axis,
     .uses_graphs = true,
     .loops_over_shapes = true,
     .sanitized_alone = true},
    "graph_while", read_axes);
REGISTER_STRATEGY(pipeline_scenario, table)
