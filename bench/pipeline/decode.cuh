// A transformer's decode step without its attention: layers of four dependent matrix-vector
// products, with bf16 weights that must each be read once.
//
// Where a product has more rows than the next has columns, a block adds its surplus rows to its
// others, so that every weight counts.
#pragma once

#include "pipeline/seeded_matrices.cuh"

namespace decode
{

using gpusync::stage_block;

struct model {
    uint32_t layers;
    matrix_shape shapes[4];
    uint32_t blocks, threads;
    bool is_one_batch; // all of a block's share of any stage
};

constexpr model large = {16, {{3072, 2048}, {2048, 2048}, {16384, 2048}, {2048, 8192}}, 128, 512};
// Its stages are too short to hide a wait. With small blocks, two more kernels can be loading
// theirs.
constexpr model small = {
    16, {{3072, 1024}, {2048, 1024}, {4096, 1024}, {2048, 2048}}, 256, 256, true};
#ifdef GPUSYNC_SIMULATOR
constexpr model shrunk = {1, {{384, 256}, {256, 256}, {512, 256}, {256, 512}}, 4, 32};
#else
constexpr model shrunk = {1, {{512, 256}, {256, 256}, {8192, 256}, {256, 8192}}, 4, 512};
#endif

template <uint32_t Threads, bool IsOneBatch, uint32_t Turns>
struct product : matrix_rows<Threads> {
    using rows = matrix_rows<Threads>;
    static constexpr int registers = IsOneBatch ? 48 : 64; // so that later kernels' blocks fit too

    uint32_t outputs; // of a block
    float scale;
    bool prefetches;

    // The bound tells the compiler that no second batch need be loaded.
    __device__ __forceinline__ gpusync::byte_range streamed_weights(stage_block block) const
    {
        const auto [start, bytes] = rows::streamed_weights(block);
        return {start,
                IsOneBatch ? min(bytes, rows::block_batch * (uint32_t)sizeof(uint4)) : bytes};
    }

    // The next stage's first weights, so that memory is not idle while a short stage is summed.
    // More than this would hold up the activations behind it.
    __device__ __forceinline__ void prefetch(stage_block block) const
    {
        constexpr uint32_t pieces = 4, piece_bytes = 4096;
        const auto [start, bytes] = streamed_weights(block);
        if (threadIdx.x % 32 == 0 && threadIdx.x / 32 < pieces)
            gpusync::prefetch_to_l2(static_cast<const char *>(start) +
                                        (bytes + threadIdx.x / 32 * piece_bytes),
                                    piece_bytes);
    }

    __device__ __forceinline__ void run(const octet *input, float *slice, stage_block block,
                                        auto &weights) const
    {
        octet x[Turns];
        for (uint32_t turn = 0; turn < Turns; turn++)
            x[turn] = input[this->own_octet(turn)];
        if (!IsOneBatch && !weights.is_streamed && prefetches)
            prefetch(block);
        this->template multiply<IsOneBatch>(x, weights, block);
        for (uint32_t output = threadIdx.x; output < outputs; output += Threads) {
            float sum = 0;
            for (uint32_t row = output; row * this->columns < this->quads * quad_weights;
                 row += outputs)
                sum += this->row_sum(row, block);
            slice[output] = sum * scale;
        }
    }
};

template <const model &Model>
struct workload {
    static constexpr uint32_t stage_count = 4 * Model.layers;
    static constexpr uint32_t width = Model.shapes[0].columns;

    static constexpr uint32_t blocks = Model.blocks;

    using narrow = product<Model.threads, Model.is_one_batch, 1>;
    using wide = product<Model.threads, false, 2>;

    using input = float;
    using output = float;
    using stages = std::conditional_t<Model.is_one_batch, gpusync::stages<narrow>,
                                      gpusync::stages<narrow, wide>>;

    static matrix_shape shape_of(uint32_t stage) { return Model.shapes[stage % 4]; }
    static uint32_t outputs_of(uint32_t stage) { return shape_of(stage + 1).columns; }

    // It keeps the activations near 1, since a weight's variance is 1/3.
    static float scale_of(uint32_t stage)
    {
        const auto [rows, columns] = shape_of(stage);
        return sqrtf(3.0F * (float)outputs_of(stage) / (float)rows / (float)columns);
    }

    static seeded_matrices setup(gpusync::setup_memory &memory)
    {
        return {memory, shape_of, stage_count, blocks};
    }

    template <class Product>
    static void add(const seeded_matrices &matrices, uint32_t stage, stages &chain)
    {
        const auto own = matrices.rows<Model.threads>(stage);
        const bool is_before_a_long_one =
            stage + 1 < stage_count &&
            matrices.rows<Model.threads>(stage + 1).quads > own.block_batch;
        const uint32_t outputs = outputs_of(stage) / blocks;
        chain.add(Product{own, outputs, scale_of(stage),
                          own.quads <= own.block_batch && is_before_a_long_one},
                  {.blocks = blocks,
                   .slice_bytes = outputs * (uint32_t)sizeof(float),
                   .shared_bytes = own.sums_bytes()});
    }

    static void describe(const seeded_matrices &matrices, stages &chain)
    {
        chain.input_bytes = sizeof(input[width]);
        chain.bytes_read = matrices.bytes();
        chain.passes_only_outputs = true;
        for (uint32_t stage = 0; stage < stage_count; stage++)
            if (shape_of(stage).columns <= quad_weights * Model.threads)
                add<narrow>(matrices, stage, chain);
            else if constexpr (!Model.is_one_batch)
                add<wide>(matrices, stage, chain);
    }

    static void reference(const seeded_matrices &, const input *frame, output *result)
    {
        std::vector<float> x(frame, frame + width);
        for (uint32_t stage = 0; stage < stage_count; stage++) {
            const matrix_shape matrix = shape_of(stage);
            std::vector<float> rows = product_on_cpu(stage, matrix, x, scale_of(stage));
            uint32_t rows_each = matrix.rows / blocks;
            uint32_t outputs_each = outputs_of(stage) / blocks;
            x.assign(outputs_of(stage), 0);
            for (uint32_t row = 0; row < matrix.rows; row++)
                x[row / rows_each * outputs_each + row % rows_each % outputs_each] += rows[row];
        }
        std::copy(x.begin(), x.end(), result);
    }

    // An output is about 0.6, and one stale activation moves it by about 0.01.
    static bool agrees(output found, output expected) { return fabsf(found - expected) < 1e-3F; }
};

} // namespace decode
