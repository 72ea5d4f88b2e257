// How the threads of a block share the reading of one slot of a tagged_channel. The first warp
// polls for the packet's head, and the whole block then reads any more.
#pragma once

#include <gpusync/tagged_slots.cuh>
#include <gpusync/wait.cuh>

namespace gpusync
{

// One thread's part of a slot: a few words, all loaded in one trip, and the packet's length.
struct tagged_share {
    static constexpr uint32_t size = tagged_slots::head_words / 32;
    // In place of a length: no packet will follow.
    static constexpr uint32_t closed = UINT32_MAX;
    static constexpr uint32_t unbounded = UINT32_MAX;

    uint32_t first;
    uint32_t stride;
    uint64_t length = 0;
    uint64_t words[size] = {};

    template <scope Scope>
    __device__ __forceinline__ void look(const uint64_t *slot, uint32_t end)
    {
        const uint64_t *own = slot + first;
        for (uint32_t i = 0; i < size; i++)
            if (end == unbounded || first + i * stride < end)
                words[i] = load_relaxed<Scope>(own + (size_t)i * stride);
    }

    // The same, with the length.
    template <scope Scope>
    __device__ __forceinline__ void look_with_length(const uint64_t *slot, uint32_t end)
    {
        look<Scope>(slot, end);
        length = load_relaxed<Scope>(slot - tagged_slots::line_words);
    }

    // The comparison is signed, so that `closed` has no words.
    __device__ __forceinline__ bool has(uint32_t i) const
    {
        return (int32_t)(first + i * stride) < (int32_t)tagged_data(length);
    }

    __device__ __forceinline__ bool is_whole(uint32_t number) const
    {
        bool whole = is_tagged(length, number);
        for (uint32_t i = 0; i < size; i++)
            whole &= !has(i) | is_tagged(words[i], number);
        return whole;
    }

    template <class Take>
    __device__ __forceinline__ void give(Take take) const
    {
        for (uint32_t i = 0; i < size; i++)
            if (has(i))
                take((size_t)first + (size_t)i * stride, words[i]);
    }
};

// The whole block reads what lies beyond the head, and gets the packet's length or `closed`.
template <scope Scope, class Take>
__device__ __forceinline__ uint32_t read_past_head(const uint64_t *slot, uint32_t number,
                                                   const tagged_share &head, bool arrived,
                                                   const gpusync_watchdog &watchdog, Take take)
{
    constexpr uint32_t closed = tagged_share::closed;
    constexpr uint32_t head_words = tagged_slots::head_words;
    __shared__ uint32_t shared_length;
    const uint32_t thread = flattened::thread_index();
    const uint32_t threads = flattened::block_size();
    if (thread == 0)
        shared_length = tagged_data(head.length);
    if (!__syncthreads_and(arrived || thread >= 32))
        return closed;
    uint32_t length = shared_length;
    if ((int32_t)length <= (int32_t)head_words)
        return length;

    bool whole = true;
    for (uint32_t from = head_words + thread; whole && from < length;
         from += threads * tagged_share::size) {
        tagged_share rest = {from, threads, tagged_word(number, length)};
        whole = wait_until(watchdog, "packet", number, [&] {
            rest.look<Scope>(slot, length);
            return rest.is_whole(number);
        });
        if (whole)
            rest.give(take);
    }
    return __syncthreads_and(whole) ? length : closed;
}

} // namespace gpusync
