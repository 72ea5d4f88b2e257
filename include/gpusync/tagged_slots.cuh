// Where a tagged_channel's packets lie, and how their tags survive the wrap of packet numbers.
#pragma once

#include <gpusync/tagged_word.h>
#include <gpusync/wait.cuh>

namespace gpusync
{

// A slot is a packet's length, on a line of its own, and then its words.
struct tagged_slots {
    static constexpr uint32_t line_words = 16;
    static constexpr uint32_t head_words = 128; // what one warp loads in one trip

    uint32_t depth;
    uint32_t capacity; // of a packet, in 32-bit words

    // The slots are a power of two, so that they keep their order when numbers wrap.
    GPUSYNC_ANYWHERE uint32_t mask() const
    {
        uint32_t bits = depth - 1;
        for (uint32_t shift = 1; shift < 32; shift *= 2)
            bits |= bits >> shift;
        return bits;
    }

    // Every slot has room for a whole head, so that receivers need not ask which words to load.
    GPUSYNC_ANYWHERE size_t stride() const
    {
        return line_words + (capacity < head_words
                                 ? head_words
                                 : (capacity + line_words - 1) & ~(line_words - 1));
    }

    // Where its words begin.
    GPUSYNC_ANYWHERE size_t start_of(uint32_t slot) const { return slot * stride() + line_words; }

    // A word beyond the end of every later packet keeps its tag, which would come round again. So
    // twice in 2^32 packets, far from the wrap, each slot has all of its tags renewed.
    GPUSYNC_ANYWHERE bool renews_tags(uint32_t number) const
    {
        return (number - (1U << 30)) % (1U << 31) <= mask();
    }

    // Another relay may already be passing on a later packet, whose words must stay.
    __device__ __forceinline__ void renew_device_tags(uint64_t *slot, uint32_t number) const
    {
        constexpr uint32_t most_ahead = 1U << 29;
        for (uint32_t i = flattened::thread_index(); i < capacity; i += flattened::block_size()) {
            uint64_t word = load_relaxed<device_scope>(&slot[i]);
            if (tagged_number(word) - number > most_ahead)
                atomically<device_scope>(&slot[i]).compare_exchange_strong(
                    word, tagged_word(number, 0), cuda::memory_order_relaxed,
                    cuda::memory_order_relaxed);
        }
    }
};

} // namespace gpusync
