// A barrier among the blocks of a grid, on one counter that only ever rises.
//
// The block gathers; its first thread adds one with a release, which publishes what the whole
// block wrote, and polls with acquires until every block has added; the block gathers again. Each
// addition carries the releases before it onward, so seeing the last is seeing them all.
// All blocks must be resident at once, as a cooperative launch ensures.
#pragma once

#include <gpusync/wait.cuh>

namespace gpusync
{

// Counters on the device, and the value that they all began with.
struct rising_counters {
    uint32_t *words;
    uint32_t origin;
};

// Every thread calls it, for rounds 0, 1, 2... False, for the whole block, if the wait gave up.
template <class Pause = no_pause>
__device__ __forceinline__ bool counter_barrier(rising_counters arrivals, uint32_t round,
                                                const gpusync_watchdog &watchdog, Pause pause = {})
{
    bool met = true;
    __syncthreads();
    if (flattened::thread_index() == 0) {
        uint32_t everyone = arrivals.origin + (round + 1) * flattened::grid_size();
        add_release(arrivals.words, 1);
        met = wait_until(
            watchdog, "the other blocks in round", round,
            [&] { return has_reached(load_acquire<device_scope>(arrivals.words), everyone); },
            pause);
    }
    return __syncthreads_and(met);
}

} // namespace gpusync
