// The mistake: dataflow, but the count of blocks to wait for is one short.
#include "pipeline/start.cuh"

#include <gpusync/pipeline/dataflow.cuh>

using namespace gpusync::pipeline;

struct hasty_handoff : dataflow_handoff {
    template <class Chain>
    static hasty_handoff prepare(Chain &chain)
    {
        return {dataflow_handoff::prepare(chain)};
    }

    __device__ __forceinline__ const void *wait(awaited_input input)
    {
        input.blocks.count -= input.blocks.count > 0;
        return dataflow_handoff::wait(input);
    }
};

static const pipeline_strategy table = pipeline_table<persistent<hasty_handoff>, PIPELINE_OPTICS>(
    {.name = "broken/waits-for-too-few",
     .summary = "A block waits for fewer blocks than it reads",
     .needs = FEATURE_COOPERATIVE_LAUNCH,
     .caught_as = CAUGHT_AS_RACE | CAUGHT_AS_WRONG});
REGISTER_STRATEGY(pipeline_scenario, table)
