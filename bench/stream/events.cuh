// Reading a packet that may be a microsecond away, in the host's memory.
#pragma once

#include "stream/stream.h"

#include <cuda_runtime.h>

// Calls use(index, event) for this thread's share of the events, with several loads in flight.
template <class Use>
__device__ __forceinline__ void stream_for_each_event(const uint4 *events, uint32_t count,
                                                      uint32_t thread, uint32_t threads, Use use)
{
    constexpr uint32_t in_flight = STREAM_LOADS_IN_FLIGHT;
#pragma unroll 1
    for (uint32_t first = thread; first < count; first += in_flight * threads) {
        uint4 loaded[in_flight] = {};
        for (uint32_t i = 0; i < in_flight; i++)
            if (first + i * threads < count)
                loaded[i] = events[first + i * threads];
        for (uint32_t i = 0; i < in_flight; i++)
            if (first + i * threads < count)
                use(first + i * threads, loaded[i]);
    }
}
