// The mistake: dataflow lets frames overlap, but they share one output for each stage.
#include "pipeline/start.cuh"

#include <gpusync/pipeline/dataflow.cuh>

using namespace gpusync::pipeline;

struct unbuffered_handoff : dataflow_handoff {
    template <class Chain>
    static unbuffered_handoff prepare(Chain &chain)
    {
        unbuffered_handoff self = {dataflow_handoff::prepare(chain)};
        self.buffers_each_frame = false;
        return self;
    }
};

static const pipeline_strategy table =
    pipeline_table<persistent<unbuffered_handoff>, PIPELINE_OPTICS>(
        {.name = "broken/output-overwritten",
         .summary = "The next frame rewrites an output that a slow block still reads",
         .needs = FEATURE_COOPERATIVE_LAUNCH,
         .caught_as = CAUGHT_AS_RACE | CAUGHT_AS_WRONG});
REGISTER_STRATEGY(pipeline_scenario, table)
