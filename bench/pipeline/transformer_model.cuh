// The transformer's shapes and made-up numbers, and its decode step on the CPU.
#pragma once

#include "pipeline/attention.cuh"
#include "pipeline/seeded_matrices.cuh"

#include <bit>

namespace transformer
{

// After a prompt it decodes so many tokens, each from the one before. It then starts again from the
// frame's token, so that its outputs repeat.
constexpr uint32_t steps = 3;
constexpr float norm_epsilon = 1e-5F;

enum matrix_kind : uint32_t { QKV, MIX, GATE_AND_UP, DOWN, LAYER_MATRICES };

struct model {
    uint32_t layers, width, hidden, vocabulary, prompt;
    uint32_t blocks;

    constexpr uint32_t heads() const { return width / head_width; }
    constexpr uint32_t groups() const { return heads() / group_heads; }
    // The matrix after the last layer's gives the tokens' scores, and is their embedding too.
    constexpr uint32_t scoring() const { return layers * LAYER_MATRICES; }

    // The rows of GATE_AND_UP alternate.
    constexpr matrix_shape shape_of(uint32_t matrix) const
    {
        const matrix_shape in_layer[] = {
            {groups() * group_width, width}, {width, width}, {2 * hidden, width}, {width, hidden}};
        return matrix == scoring() ? matrix_shape{vocabulary, width}
                                   : in_layer[matrix % LAYER_MATRICES];
    }

    // It keeps each product near 1. Attention averages its values away, so that needs more.
    float scale_of(uint32_t matrix) const
    {
        return (matrix % LAYER_MATRICES == MIX ? 4.0F : 1.0F) *
               sqrtf(3.0F / (float)shape_of(matrix).columns);
    }

    // Of the RMSNorm before a matrix. Their signs vary, or a token would only predict itself.
    std::vector<float> gains_of(uint32_t matrix) const
    {
        std::vector<float> gains(width);
        for (uint32_t i = 0; i < width; i++)
            gains[i] = sqrtf(3) * seeded_weight(~(matrix * width + i));
        return gains;
    }

    // Exact in bf16.
    octet prompt_octet(uint32_t layer, uint32_t group, uint32_t position, uint32_t part) const
    {
        octet x;
        const uint32_t first = ((layer * groups() + group) * prompt + position) * 2 * head_width;
        for (uint32_t i = 0; i < quad_weights; i++)
            x.values[i] = 2 * seeded_weight(first + part * quad_weights + i);
        return x;
    }
};

inline octet turns_at(uint32_t position, uint32_t part)
{
    octet turns;
    for (uint32_t i = 0; i < quad_weights; i += 2) {
        const double angle = position * pow(1e4, -(double)(part * quad_weights + i) / head_width);
        turns.values[i] = (float)cos(angle);
        turns.values[i + 1] = (float)sin(angle);
    }
    return turns;
}

template <const model &Model>
struct cpu_decoder {
    using vector = std::vector<float>;

    uint32_t step, token;
    float added[Model.layers][Model.groups()][steps][2 * head_width]; // a key, and then a value

    // Returns each token's score.
    vector decode(uint32_t first_token)
    {
        vector x(Model.width);
        for (uint32_t i = 0; i < Model.width; i++)
            x[i] = seeded_weight(window_of(Model.scoring(), step ? token : first_token) + i);
        for (uint32_t first = 0; first < Model.scoring(); first += LAYER_MATRICES) {
            add(x, multiply(first + MIX,
                            attend(first / LAYER_MATRICES, norm_and_multiply(first + QKV, x))));
            const vector pairs = norm_and_multiply(first + GATE_AND_UP, x);
            vector gated(Model.hidden);
            for (size_t i = 0; i < Model.hidden; i++)
                gated[i] = pairs[2 * i] / (1 + expf(-pairs[2 * i])) * pairs[2 * i + 1];
            add(x, multiply(first + DOWN, gated));
        }
        vector scores = norm_and_multiply(Model.scoring(), x);
        token = (uint32_t)(std::max_element(scores.begin(), scores.end()) - scores.begin());
        if (++step == steps)
            memset(this, 0, sizeof *this);
        return scores;
    }

private:
    static void add(vector &x, const vector &y)
    {
        std::transform(x.begin(), x.end(), y.begin(), x.begin(), std::plus());
    }

    static vector multiply(uint32_t matrix, const vector &x)
    {
        return product_on_cpu(matrix, Model.shape_of(matrix), x, Model.scale_of(matrix));
    }

    static vector norm_and_multiply(uint32_t matrix, const vector &x)
    {
        const float norm =
            sqrtf(dot_on_cpu(x.data(), x.data(), x.size()) / Model.width + norm_epsilon);
        vector normed = Model.gains_of(matrix);
        for (uint32_t i = 0; i < Model.width; i++)
            normed[i] *= x[i] / norm;
        return multiply(matrix, normed);
    }

    void rotate(float *head) const
    {
        for (uint32_t part = 0; part < head_octets; part++, head += quad_weights) {
            octet x;
            std::copy_n(head, quad_weights, x.values);
            std::copy_n(rotated(x, turns_at(Model.prompt + step, part)).values, quad_weights, head);
        }
    }

    vector cache_of(uint32_t layer, uint32_t group) const
    {
        vector cache;
        for (uint32_t position = 0; position < Model.prompt; position++)
            for (uint32_t part = 0; part < 2 * head_octets; part++)
                std::copy_n(Model.prompt_octet(layer, group, position, part).values, quad_weights,
                            std::back_inserter(cache));
        for (uint32_t i = 0; i <= step; i++)
            cache.insert(cache.end(), added[layer][group][i], std::end(added[layer][group][i]));
        return cache;
    }

    static void append_head(vector &mixed, const float *query, const vector &cache)
    {
        double mass = 0, sums[head_width] = {};
        for (size_t key = 0; key < cache.size(); key += 2 * (size_t)head_width) {
            const double weight =
                exp(dot_on_cpu(query, &cache[key], head_width) / sqrt(head_width));
            mass += weight;
            for (uint32_t i = 0; i < head_width; i++)
                sums[i] += weight * cache[key + head_width + i];
        }
        for (double sum : sums)
            mixed.push_back((float)(sum / mass));
    }

    vector attend(uint32_t layer, vector qkv)
    {
        vector mixed;
        for (uint32_t group = 0; group < Model.groups(); group++) {
            auto head = [&](size_t i) {
                return &qkv[(size_t)group * group_width + i * head_width];
            };
            for (uint32_t i = 0; i <= group_heads; i++)
                rotate(head(i));
            for (uint32_t i = 0; i < 2 * head_width; i++)
                added[layer][group][step][i] =
                    std::bit_cast<float>(bf16_bits(head(group_heads)[i]));
            const vector cache = cache_of(layer, group);
            for (uint32_t i = 0; i < group_heads; i++)
                append_head(mixed, head(i), cache);
        }
        return mixed;
    }
};

} // namespace transformer
