// Matrices of made-up weights, the same on the GPU and the CPU. Each goes by its number.
#pragma once

#include "pipeline/matrix_rows.cuh"

// A row is a window on one long sequence, so that the CPU's reference need not hold gigabytes too.
constexpr uint32_t windows = 1 << 16;

GPUSYNC_PURE uint32_t window_of(uint32_t number, uint32_t row)
{
    return (scramble(number) + row * 40503) % windows;
}

// In bf16, which holds a seeded weight exactly.
static __global__ void fill_rows(uint32_t *pairs, size_t block_stride, uint32_t number,
                                 uint32_t rows_each, uint32_t columns)
{
    for (uint32_t i = 2 * threadIdx.x; i < rows_each * columns; i += 2 * blockDim.x) {
        uint32_t at = window_of(number, blockIdx.x * rows_each + i / columns) + i % columns;
        pairs[blockIdx.x * block_stride + i / 2] =
            __float_as_uint(seeded_weight(at)) >> 16 |
            (__float_as_uint(seeded_weight(at + 1)) & 0xffff0000);
    }
}

inline std::vector<float> product_on_cpu(uint32_t number, matrix_shape matrix,
                                         const std::vector<float> &x, float scale)
{
    static const std::vector<float> sequence = seeded_weights(windows + most_columns);
    std::vector<float> y(matrix.rows);
    for (uint32_t row = 0; row < matrix.rows; row++)
        y[row] = dot_on_cpu(&sequence[window_of(number, row)], x.data(), matrix.columns) * scale;
    return y;
}

struct seeded_matrices {
    matrix_shape (*shape_of)(uint32_t number);
    uint32_t count, blocks;
    uint4 *start;

    seeded_matrices(gpusync::setup_memory &memory, decltype(shape_of) shapes, uint32_t matrices,
                    uint32_t sharing_blocks)
        : shape_of(shapes), count(matrices), blocks(sharing_blocks),
          start(memory.on_device<uint4>(bytes() / sizeof(uint4)))
    {
        const cudaLaunchConfig_t config = {blocks, 512};
        for (uint32_t i = 0; i < count; i++)
            cudaLaunchKernelEx(
                &config, fill_rows, reinterpret_cast<uint32_t *>(start + quads_before(i)),
                (size_t)quads_before(count) * 4, i, shape_of(i).rows / blocks, shape_of(i).columns);
    }

    size_t bytes() const { return sizeof(uint4) * blocks * quads_before(count); }

    template <uint32_t Threads>
    matrix_rows<Threads> rows(uint32_t number) const
    {
        return {start + quads_before(number), quads_before(count),
                quads_before(number + 1) - quads_before(number), shape_of(number).columns};
    }

private:
    // Of one block.
    uint32_t quads_before(uint32_t number) const
    {
        uint32_t quads = 0;
        for (uint32_t i = 0; i < number; i++)
            quads += shape_of(i).rows / blocks * shape_of(i).columns / quad_weights;
        return quads;
    }
};
