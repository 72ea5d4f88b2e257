// One query head's rotary attention over a cache in bf16. Four query heads share their keys and
// values. Eight lanes take each position, with an octet of the head each.
#pragma once

#include "pipeline/matrix_rows.cuh"

constexpr uint32_t head_width = 64, head_octets = head_width / quad_weights;
constexpr uint32_t group_heads = 4;
constexpr uint32_t group_width = (group_heads + 2) * head_width; // its queries, key and value

// `turns` has a cosine and a sine for each pair.
GPUSYNC_ANYWHERE octet rotated(const octet &x, const octet &turns)
{
    octet y;
    for (uint32_t i = 0; i < quad_weights; i += 2) {
        y.values[i] = x.values[i] * turns.values[i] - x.values[i + 1] * turns.values[i + 1];
        y.values[i + 1] = x.values[i] * turns.values[i + 1] + x.values[i + 1] * turns.values[i];
    }
    return y;
}

GPUSYNC_ANYWHERE uint4 narrowed(const octet &x)
{
    uint32_t pairs[quad_weights / 2];
    for (uint32_t i = 0; i < quad_weights; i += 2)
        pairs[i / 2] = bf16_bits(x.values[i]) >> 16 | bf16_bits(x.values[i + 1]);
    return {pairs[0], pairs[1], pairs[2], pairs[3]};
}

struct cached_position {
    uint4 key[head_octets], value[head_octets];
};

template <uint32_t Threads>
struct attention {
    static constexpr uint32_t threads = Threads, warps = threads / 32;
    static constexpr uint32_t passes = 5, at_once = threads / head_octets;
    static constexpr uint32_t most_positions = passes * at_once;

    // A warp's share of the softmax, relative to its own peak.
    struct share {
        float sums[head_width], mass, peak;
    };

    cached_position *cache; // of each group in turn
    const octet *turns;     // of each position
    uint32_t prompt, steps; // positions before the first step; and then it starts again
    uint32_t group_blocks;  // of the stage before

    __device__ __forceinline__ gpusync::block_range reads(gpusync::stage_block block) const
    {
        return {block.index / group_heads * group_blocks, group_blocks};
    }

    __device__ __forceinline__ octet prepare(gpusync::stage_block block) const
    {
        const uint32_t quarter = prompt / group_heads;
        if (threadIdx.x == 0)
            gpusync::prefetch_to_l2(own_cache(block) + block.index % group_heads * quarter,
                                    quarter * (uint32_t)sizeof(cached_position));
        return turns[position_of(block) * head_octets + threadIdx.x % head_octets];
    }

    __device__ __forceinline__ void run(const octet *groups, float *slice,
                                        gpusync::stage_block block, const octet &turn) const
    {
        const uint32_t part = threadIdx.x % head_octets, position = position_of(block);
        constexpr uint32_t key_at = group_heads * head_octets, value_at = key_at + head_octets;
        const uint32_t group_at = block.index / group_heads * (group_width / quad_weights);
        const uint32_t query_at = block.index % group_heads * head_octets;
        const octet *group = groups + group_at + part;
        cached_position *cached = own_cache(block);
        // Only the lanes that take this step's position have use for these two.
        const uint4 key = narrowed(rotated(group[key_at], turn));
        const uint4 value = narrowed(group[value_at]);
        const octet query = rotated(group[query_at], turn);
        if (threadIdx.x / head_octets == position % at_once && block.index % group_heads == 0) {
            cached[position].key[part] = key;
            cached[position].value[part] = value;
        }
        uint4 loaded[passes];
        for (uint32_t pass = 0; pass < passes; pass++)
            loaded[pass] = place_of(pass) < position ? cached[place_of(pass)].key[part] : key;
        float scores[passes];
        for (uint32_t pass = 0; pass < passes; pass++)
            scores[pass] = query.dot(loaded[pass]);
        for (uint32_t pass = 0; pass < passes; pass++)
            loaded[pass] = place_of(pass) < position ? cached[place_of(pass)].value[part] : value;
        share *shares = static_cast<share *>(block.shared);
        weigh(scores, loaded, position, shares[threadIdx.x / 32]);
        block.sync();
        for (uint32_t i = threadIdx.x; i < head_width; i += threads)
            slice[i] = merged(shares, i);
    }

private:
    static constexpr float lowest = -1e30F;

    __device__ __forceinline__ uint32_t position_of(gpusync::stage_block block) const
    {
        return prompt + block.frame % steps;
    }

    __device__ __forceinline__ cached_position *own_cache(gpusync::stage_block block) const
    {
        const uint32_t first = block.index / group_heads * (prompt + steps);
        return cache + first;
    }

    __device__ __forceinline__ static uint32_t place_of(uint32_t pass)
    {
        return pass * at_once + threadIdx.x / head_octets;
    }

    // Over the lanes from `nearest` to `farthest` away.
    __device__ __forceinline__ static float lanes_sum(float value, int nearest, int farthest)
    {
        for (int distance = nearest; distance <= farthest; distance *= 2)
            value += __shfl_xor_sync(~0U, value, distance);
        return value;
    }

    // Each lane has an octet's part of the scores.
    __device__ __forceinline__ static void weigh(float (&scores)[passes],
                                                 const uint4 (&values)[passes], uint32_t position,
                                                 share &warps_share)
    {
        float peak = lowest;
        for (uint32_t pass = 0; pass < passes; pass++) {
            const float score = lanes_sum(scores[pass], 1, 4) / sqrtf(head_width);
            scores[pass] = place_of(pass) <= position ? score : 2 * lowest;
            peak = fmaxf(peak, scores[pass]);
        }
        for (int distance = head_octets; distance < 32; distance *= 2)
            peak = fmaxf(peak, __shfl_xor_sync(~0U, peak, distance));
        float sums[quad_weights] = {}, mass = 0;
        for (uint32_t pass = 0; pass < passes; pass++) {
            float value[quad_weights];
            widen(values[pass], value);
            const float weight = expf(scores[pass] - peak);
            mass += weight;
            for (uint32_t i = 0; i < quad_weights; i++)
                sums[i] += weight * value[i];
        }
        mass = lanes_sum(mass, head_octets, 16);
        for (uint32_t i = 0; i < quad_weights; i++) {
            const float sum = lanes_sum(sums[i], head_octets, 16);
            if (threadIdx.x % 32 < head_octets)
                warps_share.sums[threadIdx.x % 32 * quad_weights + i] = sum;
        }
        if (threadIdx.x % 32 == 0) {
            warps_share.mass = mass;
            warps_share.peak = peak;
        }
    }

    __device__ __forceinline__ static float merged(const share *shares, uint32_t i)
    {
        float peak = lowest, sum = 0, mass = 0;
        for (uint32_t warp = 0; warp < warps; warp++)
            peak = fmaxf(peak, shares[warp].peak);
        for (uint32_t warp = 0; warp < warps; warp++) {
            const float fading = expf(shares[warp].peak - peak);
            sum += fading * shares[warp].sums[i];
            mass += fading * shares[warp].mass;
        }
        return sum / mass;
    }
};
