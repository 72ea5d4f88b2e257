// The mistake: split-barrier, but the input is fetched into shared memory along with the weights,
// before the wait.
#include "pipeline/start.cuh"

#include <gpusync/pipeline/split_barrier.cuh>

using namespace gpusync::pipeline;

struct eager_handoff : split_barrier_handoff {
    template <class Chain>
    static eager_handoff prepare(Chain &chain)
    {
        eager_handoff self = {split_barrier_handoff::prepare(chain)};
        for (const auto &stage : chain.all)
            self.unpacked_bytes = std::max(self.unpacked_bytes, (uint32_t)stage.output_bytes);
        return self;
    }

    __device__ __forceinline__ const void *wait(const awaited_input &input)
    {
        uint32_t words =
            input.blocks.count * input.producer.slice_bytes / (uint32_t)sizeof(uint32_t);
        for (uint32_t i = threadIdx.x; i < words; i += blockDim.x)
            reinterpret_cast<uint32_t *>(input.unpacked)[i] =
                reinterpret_cast<const uint32_t *>(input.in_memory())[i];
        return split_barrier_handoff::wait(input) ? input.unpacked : nullptr;
    }
};

static const pipeline_strategy table = pipeline_table<persistent<eager_handoff>, PIPELINE_OPTICS>(
    {.name = "broken/prepare-reads-input",
     .summary = "The input is loaded before the wait",
     .needs = FEATURE_COOPERATIVE_LAUNCH,
     .caught_as = CAUGHT_AS_RACE | CAUGHT_AS_WRONG});
REGISTER_STRATEGY(pipeline_scenario, table)
