// The mistake: tagged, but stages do not say which buffers they read.
#include "pipeline/start.cuh"

#include <gpusync/pipeline/tagged.cuh>

using namespace gpusync::pipeline;

struct forgetful_strategy : tagged {
    template <class Chain>
    static service open(Chain &chain)
    {
        if constexpr (Chain::is_graph) {
            for (gpusync::stage_links &links : chain.links)
                std::fill(std::begin(links.buffers.reads), std::end(links.buffers.reads), nullptr);
            return tagged::open(chain);
        } else {
            gpusync::fail_setup(GPUSYNC_UNSUPPORTED, "it needs a stage_graph, such as solver");
        }
    }
};

static const pipeline_strategy table = pipeline_table<forgetful_strategy, PIPELINE_SOLVER>(
    {.name = "broken/undeclared-read",
     .summary = "A stage reads a buffer that it does not name",
     .needs = FEATURE_COOPERATIVE_LAUNCH,
     .caught_as = CAUGHT_AS_RACE | CAUGHT_AS_WRONG,
     .gpu_may_hide = true});
REGISTER_STRATEGY(pipeline_scenario, table)
