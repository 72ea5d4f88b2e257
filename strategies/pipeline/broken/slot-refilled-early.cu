// The mistake: tagged, but a warp gives a slot of the weight ring back as soon as it is full,
// before it has read it.
#include "pipeline/start.cuh"

#include <gpusync/pipeline/tagged.cuh>

using namespace gpusync::pipeline;

struct hasty_rules {
    static constexpr bool releases_after_reading = false;
};

static const pipeline_strategy table =
    pipeline_table<persistent<tagged_handoff, weight_ring_with<hasty_rules>>, PIPELINE_DECODE>(
        {.name = "broken/slot-refilled-early",
         .summary = "A bulk copy refills a slot of the weight ring that is still being read",
         .needs = FEATURE_COOPERATIVE_LAUNCH | FEATURE_CLUSTERS,
         .caught_as = CAUGHT_AS_RACE | CAUGHT_AS_WRONG,
         .gpu_may_hide = true});
REGISTER_STRATEGY(pipeline_scenario, table)
