// The built-in workload: each transform stamps its cells with the packet's number and returns a
// digest of the payload.
#pragma once

#include "stream/digest.h"
#include "stream/events.cuh"
#include "stream/stream.h"

using stream_result = uint32_t;

__device__ __forceinline__ uint32_t warp_sum(uint32_t value)
{
    for (int distance = 16; distance > 0; distance /= 2)
        value += __shfl_xor_sync(~0U, value, distance);
    return value;
}

// Right in the first warp.
__device__ __forceinline__ uint32_t block_sum(uint32_t value)
{
    __shared__ uint32_t warp_sums[32];
    value = warp_sum(value);
    if (blockDim.x == 32)
        return value;
    if (threadIdx.x % 32 == 0)
        warp_sums[threadIdx.x / 32] = value;
    __syncthreads();
    return warp_sum(threadIdx.x < blockDim.x / 32 ? warp_sums[threadIdx.x] : 0);
}

// Every thread of the transform's block calls it, and thread 0's result counts.
__device__ __forceinline__ stream_result stream_transform(stream_packet packet, uint32_t transform,
                                                          void *state, uint32_t state_bytes)
{
    const uint4 *events = reinterpret_cast<const uint4 *>(packet.words);
    uint32_t count = packet.length / STREAM_EVENT_WORDS;
    uint32_t sum = 0;
    auto add = [&](uint32_t i, uint4 event) {
        sum += digest_event(i, event.x, event.y, event.z, event.w);
    };
    if (count > blockDim.x)
        stream_for_each_event(events, count, threadIdx.x, blockDim.x, add);
    else if (threadIdx.x < count)
        add(threadIdx.x, events[threadIdx.x]);
    uint32_t *cells = static_cast<uint32_t *>(state);
    if (threadIdx.x < state_bytes / sizeof *cells)
        cells[threadIdx.x] = packet.number;
    return digest_finish(block_sum(sum), packet.length, transform);
}
