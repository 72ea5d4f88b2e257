// The mistake: graph-pdl, but a kernel triggers the next when it has run, and the next takes that
// for a promise that the output is there.
#include "pipeline/start.cuh"

#include <gpusync/pipeline/graph_pdl.cuh>

using namespace gpusync::pipeline;

struct trusting_boundary : kernel_boundary {
    static constexpr bool is_programmatic = true;

    __device__ __forceinline__ static void end() { dependent_boundary::begin(); }
};

static const pipeline_strategy table =
    pipeline_table<dependent_graph_with<trusting_boundary>, PIPELINE_OPTICS>(
        {.name = "broken/trigger-is-not-a-wait",
         .summary = "The dependent kernel counts on the launch trigger to publish data",
         .needs = FEATURE_DEPENDENT_LAUNCH,
         .caught_as = CAUGHT_AS_RACE | CAUGHT_AS_WRONG,
         .gpu_may_hide = true,
         .uses_graphs = true});
REGISTER_STRATEGY(pipeline_scenario, table)
