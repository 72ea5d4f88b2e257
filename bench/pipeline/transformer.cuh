// A whole decode step of a transformer: RMSNorm, rotary attention over a KV cache, residuals, a
// gated MLP, and the likeliest token fed back. A frame is a token, which counts when a sequence
// starts. Its output is the chosen token, and the best score among each block's tokens.
#pragma once

#include "pipeline/transformer_model.cuh"

#include <gpusync/stage_graph.cuh>

namespace transformer
{

using gpusync::stage_block;

#ifdef GPUSYNC_SIMULATOR
constexpr uint32_t block_threads = 32;
#else
// With 512 and a ring's warp, a thread has 96 registers, and a persistent kernel spills.
constexpr uint32_t block_threads = 256;
#endif

constexpr model large = {16, 2048, 8192, 32000, 256, 128};
constexpr model shrunk = {1, 256, 512, 64, 8, 4};

using rows = matrix_rows<block_threads>;
using attend = attention<block_threads>;

struct embed {
    static constexpr uint32_t threads = block_threads;

    rows table;
    uint32_t octets; // of a block
    const uint32_t *fed_back;

    __device__ void run(const uint32_t *given, octet *slice, stage_block block) const
    {
        const uint32_t token = block.frame % steps ? *fed_back : *given;
        const uint32_t row_quads = table.columns / quad_weights,
                       tokens_each = table.quads / row_quads;
        const uint4 *row = table.first_blocks + (token / tokens_each * table.block_stride +
                                                 token % tokens_each * row_quads);
        if (threadIdx.x < octets)
            widen(row[block.index * octets + threadIdx.x], slice[threadIdx.x].values);
    }
};

// RMSNorm and a product. The norm only scales the rows, so the product need not wait for it.
struct normed_rows : rows {
    static constexpr int registers = 128; // so that the next kernel's blocks fit too

    const octet *gains;
    uint32_t row_count; // of a block
    float scale;

    // Of block.shared.
    GPUSYNC_ANYWHERE uint32_t shared_bytes() const
    {
        return sums_bytes() + threads / 32 * (uint32_t)sizeof(float);
    }

    __device__ __forceinline__ octet prepare(stage_block) const { return gains[own_octet()]; }

    // Returns the factor for each row_sum.
    __device__ __forceinline__ float norm_and_multiply(const octet *input, const octet &gain,
                                                       auto &weights, stage_block block) const
    {
        float *squares = static_cast<float *>(block.shared) + sums_bytes() / sizeof(float);
        octet x[] = {input[own_octet()]};
        float sum = 0;
        for (uint32_t i = 0; i < quad_weights; i++) {
            sum += x[0].values[i] * x[0].values[i];
            x[0].values[i] *= gain.values[i];
        }
        sum = warp_sum(sum);
        if (threadIdx.x % 32 == 0)
            squares[threadIdx.x / 32] = sum;
        multiply(x, weights, block);
        sum = 0;
#pragma unroll 4
        for (uint32_t warp = 0; warp < columns / quad_weights / 32; warp++)
            sum += squares[warp];
        return scale * rsqrtf(sum / (float)columns + norm_epsilon);
    }
};

struct project : normed_rows {
    bool is_gated;

    __device__ __forceinline__ void run(const octet *input, float *slice, stage_block block,
                                        const octet &gain, auto &weights) const
    {
        const float factor = norm_and_multiply(input, gain, weights, block);
        for (uint32_t row = threadIdx.x; row < row_count; row += threads) {
            const float own = factor * row_sum(row, block);
            if (!is_gated) {
                slice[row] = own;
                continue;
            }
            const float up = __shfl_xor_sync(~0U, own, 1); // whole warps have such rows
            if (row % 2 == 0)
                slice[row / 2] = own / (1 + expf(-own)) * up;
        }
    }
};

struct add_product : rows {
    static constexpr int registers = 128;

    const float *residual;
    uint32_t row_count;
    float scale;

    __device__ __forceinline__ void run(const octet *input, float *slice, stage_block block,
                                        auto &weights) const
    {
        const uint32_t first_row = block.index * row_count;
        const float *own = residual + first_row;
        const float first = threadIdx.x < row_count ? own[threadIdx.x] : 0; // while it multiplies
        const octet x[] = {input[own_octet(0)], input[own_octet(1)], input[own_octet(2)],
                           input[own_octet(3)]};
        multiply(x, weights, block);
        for (uint32_t row = threadIdx.x; row < row_count; row += threads)
            slice[row] = (row == threadIdx.x ? first : own[row]) + scale * row_sum(row, block);
    }
};

struct candidate {
    float score = -INFINITY;
    uint32_t token = 0;

    // For the first warp. Each lane gets the best of `count`.
    __device__ __forceinline__ static candidate best_of(uint32_t count, auto at)
    {
        candidate best;
        for (uint32_t i = threadIdx.x; i < count; i += 32)
            best.consider(at(i));
        for (int distance = 16; distance > 0; distance /= 2)
            best.consider({__shfl_xor_sync(~0U, best.score, distance),
                           __shfl_xor_sync(~0U, best.token, distance)});
        return best;
    }

    __device__ __forceinline__ void consider(candidate other)
    {
        if (other.score > score)
            *this = other;
    }
};

struct score : normed_rows {
    __device__ __forceinline__ void run(const octet *input, candidate *slice, stage_block block,
                                        const octet &gain, auto &weights) const
    {
        const float factor = norm_and_multiply(input, gain, weights, block);
        if (threadIdx.x >= 32)
            return;
        const candidate best = candidate::best_of(row_count, [&](uint32_t row) {
            return candidate{factor * row_sum(row, block), block.index * row_count + row};
        });
        if (threadIdx.x == 0)
            *slice = best;
    }
};

struct choose {
    static constexpr uint32_t threads = 32;

    uint32_t count;
    uint32_t *fed_back;

    __device__ void run(const candidate *candidates, float *result, stage_block) const
    {
        const candidate best = candidate::best_of(count, [&](uint32_t i) {
            result[1 + i] = candidates[i].score;
            return candidates[i];
        });
        if (threadIdx.x == 0)
            result[0] = (float)(*fed_back = best.token);
    }
};

template <const model &Model>
struct workload {
    static constexpr uint32_t blocks = Model.blocks;
    static constexpr uint32_t layer_prompts = Model.groups() * Model.prompt;
    static constexpr uint32_t layer_steps = Model.groups() * steps;
    static_assert(Model.prompt <= attend::longest_prompt && steps <= attend::most_steps);

    using input = uint32_t;
    using output = float;
    using state = cpu_decoder<Model>;
    using stages = gpusync::stage_graph<embed, project, attend, add_product, score, choose>;

    struct data {
        seeded_matrices matrices;
        const float *gains; // for each matrix
        const octet *turns;
        const cached_position *prompts;
        cached_position *decoded;
        float
            *residuals; // one before each half of a layer, so that none is written while it is read
        uint32_t *fed_back;
    };

    static data setup(gpusync::setup_memory &memory)
    {
        std::vector<float> gains;
        for (uint32_t matrix = 0; matrix <= Model.scoring(); matrix++)
            for (float gain : Model.gains_of(matrix))
                gains.push_back(gain);
        std::vector<octet> turns;
        for (uint32_t i = 0; i < steps * head_octets; i++)
            turns.push_back(turns_at(Model.prompt + i / head_octets, i % head_octets));
        std::vector<cached_position> prompts((size_t)Model.layers * layer_prompts);
        for (uint32_t i = 0; i < prompts.size(); i++)
            prompts[i] =
                from_prompt(i / layer_prompts, i % layer_prompts / Model.prompt, i % Model.prompt);
        return {{memory, [](uint32_t matrix) { return Model.shape_of(matrix); },
                 Model.scoring() + 1, blocks},
                memory.uploaded(gains.data(), gains.size()),
                memory.uploaded(turns.data(), turns.size()),
                memory.uploaded(prompts.data(), prompts.size()),
                memory.on_device<cached_position>((size_t)Model.layers * layer_steps),
                memory.on_device<float>((2 * (size_t)Model.layers + 1) * Model.width),
                memory.on_device<uint32_t>(1)};
    }

    static void describe(const data &own, stages &chain)
    {
        chain.input_bytes = sizeof(input);
        chain.bytes_read = own.matrices.bytes() +
                           sizeof(cached_position[Model.layers][layer_prompts + layer_steps]);
        chain.passes_only_outputs = true;
        chain.add(
            embed{rows_of(own, Model.scoring()), Model.width / blocks / quad_weights, own.fed_back},
            slices(Model.width), {.output = own.residuals, .reads = {own.fed_back}});
        for (uint32_t first = 0; first < Model.scoring(); first += LAYER_MATRICES) {
            const size_t layer = first / LAYER_MATRICES;
            cached_position *decoded = own.decoded + layer * layer_steps;
            add_projection(own, first + QKV, "qkv", chain);
            chain.add(attend{own.prompts + layer * layer_prompts, decoded, own.turns, Model.prompt,
                             steps, blocks / Model.groups()},
                      {.blocks = Model.heads(),
                       .slice_bytes = sizeof(float[head_width]),
                       .shared_bytes = sizeof(attend::share[attend::warps])},
                      {.writes = {decoded}});
            add_to_residual(own, first + MIX, "mix heads", chain);
            add_projection(own, first + GATE_AND_UP, "gate and up", chain);
            add_to_residual(own, first + DOWN, "down", chain);
        }
        const normed_rows scoring = normed(own, Model.scoring());
        chain.add(score{scoring}, {.blocks = blocks,
                                   .slice_bytes = sizeof(candidate),
                                   .shared_bytes = scoring.shared_bytes()});
        chain.add(choose{blocks, own.fed_back},
                  {.blocks = 1, .slice_bytes = sizeof(output[1 + blocks])},
                  {.writes = {own.fed_back}});
    }

    // From none of these do two tokens come so close that rounding could choose between them.
    static void generate(input *frame, size_t, uint64_t seed) { *frame = (input)(seed % 4); }

    static void reference(const data &, const input *frame, output *result, state &decoder)
    {
        const std::vector<float> scores = decoder.decode(*frame);
        *result++ = (float)(std::max_element(scores.begin(), scores.end()) - scores.begin());
        for (auto first = scores.begin(); first != scores.end(); first += Model.vocabulary / blocks)
            *result++ = *std::max_element(first, first + Model.vocabulary / blocks);
    }

    // A best score is about 3.
    static bool agrees(output found, output expected) { return fabsf(found - expected) < 2e-3F; }

private:
    static cached_position from_prompt(uint32_t layer, uint32_t group, uint32_t position)
    {
        cached_position cached;
        for (uint32_t part = 0; part < head_octets; part++) {
            cached.key[part] = narrowed(Model.prompt_octet(layer, group, position, part));
            cached.value[part] =
                narrowed(Model.prompt_octet(layer, group, position, head_octets + part));
        }
        return cached;
    }

    static gpusync::stage_shape slices(uint32_t floats, uint32_t shared_bytes = 0,
                                       const char *name = nullptr)
    {
        return {.blocks = blocks,
                .slice_bytes = floats / blocks * (uint32_t)sizeof(float),
                .shared_bytes = shared_bytes,
                .name = name};
    }

    static rows rows_of(const data &own, uint32_t matrix)
    {
        return own.matrices.template rows<block_threads>(matrix);
    }

    static normed_rows normed(const data &own, uint32_t matrix)
    {
        return {rows_of(own, matrix),
                reinterpret_cast<const octet *>(own.gains + (size_t)matrix * Model.width),
                Model.shape_of(matrix).rows / blocks, Model.scale_of(matrix)};
    }

    static void add_projection(const data &own, uint32_t matrix, const char *name, stages &chain)
    {
        const project stage = {normed(own, matrix), matrix % LAYER_MATRICES == GATE_AND_UP};
        chain.add(stage, slices(Model.shape_of(matrix).rows / (stage.is_gated ? 2 : 1),
                                stage.shared_bytes(), name));
    }

    static void add_to_residual(const data &own, uint32_t matrix, const char *name, stages &chain)
    {
        float *before = own.residuals + (size_t)matrix / 2 * Model.width;
        const add_product stage = {rows_of(own, matrix), before, Model.width / blocks,
                                   Model.scale_of(matrix)};
        chain.add(stage, slices(Model.width, stage.sums_bytes(), name),
                  {.output = before + Model.width, .reads = {before}});
    }
};

} // namespace transformer
