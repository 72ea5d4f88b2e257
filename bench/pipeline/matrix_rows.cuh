// A block's rows of a matrix in bf16, times a vector. Each block's rows of all matrices lie one
// after another, so that it reads one long run of memory.
#pragma once

#include "pipeline/warp_sums.cuh"

#include <gpusync/atomics.cuh>
#include <gpusync/stages.cuh>

struct matrix_shape {
    uint32_t rows, columns; // a power of two, from 256 to most_columns
};

constexpr uint32_t quad_weights = 8;
constexpr uint32_t most_columns = 8192;

// To the nearest bf16, in the upper half.
GPUSYNC_ANYWHERE uint32_t bf16_bits(float value)
{
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return (bits + 0x8000) & 0xffff0000;
}

__device__ __forceinline__ void widen(uint4 quad, float (&values)[quad_weights])
{
    const uint32_t pairs[] = {quad.x, quad.y, quad.z, quad.w};
    for (uint32_t i = 0; i < quad_weights; i++)
        values[i] = __uint_as_float(i % 2 ? pairs[i / 2] & 0xffff0000 : pairs[i / 2] << 16);
}

// Of a vector, as many values as a quad has weights.
struct alignas(16) octet {
    float values[quad_weights];

    __device__ __forceinline__ float dot(uint4 quad) const
    {
        float weights[quad_weights];
        widen(quad, weights);
        float sum = weights[0] * values[0];
        for (uint32_t i = 1; i < quad_weights; i++)
            sum += weights[i] * values[i];
        return sum;
    }
};

template <uint32_t Threads>
struct matrix_rows {
    static constexpr uint32_t threads = Threads;
    static constexpr uint32_t block_batch = gpusync::batch_quads * threads;

    const uint4 *first_blocks;
    uint32_t block_stride; // in quads, as is the next
    uint32_t quads;        // of a block
    uint32_t columns;

    // Of block.shared.
    GPUSYNC_ANYWHERE uint32_t sums_bytes() const
    {
        return (quads + block_batch) / 32 * (uint32_t)sizeof(float);
    }

    __device__ __forceinline__ gpusync::byte_range
    streamed_weights(gpusync::stage_block block) const
    {
        const uint32_t first = block.index * block_stride;
        return {first_blocks + first, quads * (uint32_t)sizeof(uint4)};
    }

    // A thread always meets the same columns: one octet of them, or several in turn.
    __device__ __forceinline__ uint32_t own_octet(uint32_t turn = 0) const
    {
        return (threadIdx.x + turn * threads) & (columns / quad_weights - 1);
    }

    // Leaves a sum for each 32 quads in block.shared, in order.
    template <bool IsOneBatch = false, uint32_t Turns>
    __device__ __forceinline__ void multiply(const octet (&x)[Turns], auto &weights,
                                             gpusync::stage_block block) const
    {
        float *own_sum = static_cast<float *>(block.shared) +
                         (threadIdx.x % 32 / 4 * threads + threadIdx.x) / 32;
#pragma unroll 1
        for (uint32_t first = 0; first < (IsOneBatch ? 1 : quads); first += block_batch) {
            float sums[gpusync::batch_quads];
            weights.read([&](uint32_t i, uint4 quad) { sums[i] = x[i % Turns].dot(quad); });
            const float sum = eight_warp_sums(sums);
            if (threadIdx.x % 4 == 0)
                own_sum[first / 32] = sum;
        }
        block.sync();
    }

    __device__ __forceinline__ float row_sum(uint32_t row, gpusync::stage_block block) const
    {
        const uint32_t parts = columns / quad_weights / 32;
        const uint32_t first = row * parts;
        const float *by_warp = static_cast<const float *>(block.shared) + first;
        if (parts < 4)
            return parts == 1 ? by_warp[0] : by_warp[0] + by_warp[1];
        float sum = 0;
#pragma unroll 2
        for (uint32_t i = 0; i < parts / 4; i++) { // neighbours from other banks
            const float4 four =
                reinterpret_cast<const float4 *>(by_warp)[(i + threadIdx.x) & (parts / 4 - 1)];
            sum += (four.x + four.y) + (four.z + four.w);
        }
        return sum;
    }
};
