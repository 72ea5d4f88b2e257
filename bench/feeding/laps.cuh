// A competitor's unit of work: it keeps either the schedulers or the memory busy.
#pragma once

#include "common/work.cuh"

constexpr uint32_t chains = 8;               // independent steps that a thread keeps in flight
constexpr uint32_t streamed_quads = 1 << 25; // 512 MiB, well beyond any L2
constexpr uint32_t loads_a_lap = 32;

__device__ __forceinline__ uint32_t compute_lap(uint32_t seed)
{
    float values[chains];
    for (uint32_t i = 0; i < chains; i++)
        values[i] = (float)(seed + i);
#pragma unroll 16
    for (int step = 0; step < 512; step++)
        for (float &value : values)
            value = fmaf(value, 0.999F, 0.5F);
    float sum = 0;
    for (float value : values)
        sum += value;
    return (uint32_t)sum;
}

__device__ __forceinline__ uint32_t memory_lap(const uint4 *streamed, uint32_t rank, uint32_t ranks,
                                               uint32_t lap)
{
    const uint32_t threads = blockDim.x;
    // Its own part, or a block that fell behind would find another's reads in L2.
    uint32_t laps_a_part = streamed_quads / ranks / (loads_a_lap * threads);
    streamed +=
        (size_t)(rank * laps_a_part + lap % laps_a_part) * loads_a_lap * threads + threadIdx.x;
    uint32_t sum = 0;
#pragma unroll 4
    for (uint32_t i = 0; i < loads_a_lap; i++) {
        uint4 quad = streamed[(size_t)i * threads];
        sum += quad.x ^ quad.y ^ quad.z ^ quad.w;
    }
    return sum;
}
