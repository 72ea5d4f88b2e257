// What the built-in workloads share.
#pragma once

#include "common/scramble.h"

#include <cuda_runtime.h>
#include <vector>

// From -1 to 1, the same on the host and the device.
GPUSYNC_PURE float seeded_weight(uint32_t index)
{
    return (float)(scramble(index) >> 24) / 128 - 255.0F / 256;
}

inline std::vector<float> seeded_weights(size_t count)
{
    std::vector<float> weights(count);
    for (uint32_t i = 0; i < count; i++)
        weights[i] = seeded_weight(i);
    return weights;
}

__device__ __forceinline__ float warp_sum(float value)
{
    for (int distance = 16; distance > 0; distance /= 2)
        value += __shfl_xor_sync(~0U, value, distance);
    return value;
}

// Sums each of 8 values over the warp, in 9 shuffles where one by one would take 40. Lane 4i gets
// sum i.
__device__ __forceinline__ float eight_warp_sums(float (&values)[8])
{
#pragma unroll
    for (uint32_t kept = 4, distance = 16; kept > 0; kept /= 2, distance /= 2) {
        bool is_upper = threadIdx.x & distance;
#pragma unroll
        for (uint32_t i = 0; i < kept; i++) {
            const float lower = values[i], upper = values[i + kept];
            values[i] = (is_upper ? upper : lower) +
                        __shfl_xor_sync(~0U, is_upper ? lower : upper, (int)distance);
        }
    }
    values[0] += __shfl_xor_sync(~0U, values[0], 2);
    return values[0] + __shfl_xor_sync(~0U, values[0], 1);
}

// In eight sums, which the host's compiler can keep in vectors. `count` is a multiple of 8.
inline float dot_on_cpu(const float *one, const float *other, size_t count)
{
    float sums[8] = {};
    for (size_t i = 0; i < count; i += 8)
        for (size_t lane = 0; lane < 8; lane++)
            sums[lane] += one[i + lane] * other[i + lane];
    return ((sums[0] + sums[1]) + (sums[2] + sums[3])) +
           ((sums[4] + sums[5]) + (sums[6] + sums[7]));
}
