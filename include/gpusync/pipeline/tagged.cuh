// One persistent kernel with no flag or fence between stages. Each word of a stage's output travels
// with the frame's number, so the poll that finds it has already read it. A block unpacks the words
// that it `reads` into shared memory. Nothing but its output passes from one stage to the next.
//
// Ordering: none is needed, since a word cannot tear and proves its own age. The words are written
// again only after every block has left the frame. Progress: all blocks are resident, and take the
// stages in the same order.
#pragma once

#include <gpusync/pipeline/persistent.cuh>
#include <gpusync/pipeline/weight_ring.cuh>

namespace gpusync::pipeline
{

struct tagged_handoff : handoff {
    static constexpr size_t most_bytes = 64 << 10;
    static constexpr uint32_t in_flight = 8;

    template <class Chain>
    static tagged_handoff prepare(Chain &chain)
    {
        tagged_handoff self;
        for (size_t i = 0; i + 1 < chain.all.size(); i++) {
            auto &stage = chain.all[i];
            if (!stage.plan.slice_bytes)
                fail_setup(
                    GPUSYNC_UNSUPPORTED,
                    "it must know which words a block writes, so every stage needs slice_bytes");
            if (stage.output_bytes > most_bytes)
                fail_setup(GPUSYNC_UNSUPPORTED, "it passes up to %zu bytes between stages, not %zu",
                           most_bytes, stage.output_bytes);
            stage.plan.to = TO_DEVICE_TAGGED;
            self.unpacked_bytes = std::max(self.unpacked_bytes, (uint32_t)stage.output_bytes);
        }
        return self;
    }

    __device__ __forceinline__ const void *wait(const awaited_input &input)
    {
        const uint64_t *words = reinterpret_cast<const uint64_t *>(input.producer.output);
        uint32_t *unpacked = reinterpret_cast<uint32_t *>(input.unpacked);
        uint32_t each = input.producer.slice_bytes / sizeof(uint32_t);
        uint32_t end = (input.blocks.first + input.blocks.count) * each;
        bool whole = true;
#pragma unroll 1
        for (uint32_t first = input.blocks.first * each + threadIdx.x; first < end && whole;
             first += in_flight * team.size()) {
            uint64_t loaded[in_flight];
            for (uint32_t i = 0; i < in_flight; i++) // those past the end count as come
                loaded[i] = tagged_word(input.frame.number - (first + i * team.size() < end), 0);
            whole = wait_until(
                input.watchdog, "a word of the stage before, in frame", input.frame.number, [&] {
                    for (uint32_t i = 0; i < in_flight; i++)
                        if (!is_tagged(loaded[i], input.frame.number))
                            loaded[i] = load_relaxed<device_scope>(&words[first + i * team.size()]);
                    bool all_came = true;
                    for (uint64_t word : loaded)
                        all_came &= is_tagged(word, input.frame.number);
                    return all_came;
                });
            for (uint32_t i = 0; i < in_flight; i++)
                if (first + i * team.size() < end)
                    unpacked[first + i * team.size()] = tagged_data(loaded[i]);
        }
        return team.sync_and(whole) ? unpacked : nullptr;
    }
};

using tagged = persistent<tagged_handoff, weight_ring>;

} // namespace gpusync::pipeline
