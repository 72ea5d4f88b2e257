// One query head's rotary attention over a cache in bf16. Four query heads share their keys and
// values. Eight lanes take each position, with an octet of the head each.
#pragma once

#include "pipeline/matrix_rows.cuh"

#include <numbers>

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
    static constexpr uint32_t passes = 8, at_once = threads / head_octets;
    static constexpr uint32_t longest_prompt = passes * at_once, most_steps = at_once;

    // A lane's octet of one position.
    struct entry {
        uint4 key, value;
    };

    struct loaded_early {
        octet turn;
        entry prompt[passes];
    };

    // A warp's share of the softmax, relative to its own peak.
    struct share {
        float sums[head_width], mass, peak;
    };

    const cached_position *prompts; // of each group in turn, as is the next
    cached_position *decoded;
    const octet *turns;     // of each step
    uint32_t prompt, steps; // positions before the first step; and then it starts again
    uint32_t group_blocks;  // of the stage before

    __device__ __forceinline__ gpusync::block_range reads(gpusync::stage_block block) const
    {
        return {block.index / group_heads * group_blocks, group_blocks};
    }

    // No stage writes the prompt's part of the cache, so that need not wait.
    __device__ __forceinline__ loaded_early prepare(gpusync::stage_block block) const
    {
        const uint32_t first = block.index / group_heads * prompt;
        loaded_early early = {turns[block.frame % steps * head_octets + own_octet()]};
        for (uint32_t pass = 0; pass < passes; pass++)
            early.prompt[pass] = entry_of(prompts[first + min(place_of(pass), prompt - 1)]);
        return early;
    }

    __device__ __forceinline__ void run(const octet *groups, float *slice,
                                        gpusync::stage_block block, const loaded_early &early) const
    {
        const uint32_t step = block.frame % steps;
        const uint32_t group_at = block.index / group_heads * (group_width / quad_weights);
        const octet *group = groups + group_at + own_octet();
        const uint32_t query_at = block.index % group_heads * head_octets;
        const octet unrotated = group[query_at];
        entry latest = {};
        if (place_of(0) <= step)
            latest = decoded_entry(group, early.turn, step, block);
        const octet query = rotated(unrotated, early.turn);
        float scores[passes + 1]; // the last pass takes the decoded positions
        uint4 values[passes + 1];
        for (uint32_t pass = 0; pass <= passes; pass++) {
            const entry &own = pass < passes ? early.prompt[pass] : latest;
            const bool exists = pass < passes ? place_of(pass) < prompt : place_of(0) <= step;
            const float score = lanes_sum(query.dot(own.key), 1, 4) * score_scale;
            scores[pass] = exists ? score : 2 * lowest;
            values[pass] = own.value;
        }
        share *shares = static_cast<share *>(block.shared);
        weigh(scores, values, shares[threadIdx.x / 32]);
        block.sync();
        for (uint32_t i = threadIdx.x; i < head_width; i += threads)
            slice[i] = merged(shares, i);
    }

private:
    static constexpr float lowest = -1e30F;
    // Scores are over the square root of head_width, and in powers of 2 for exp2f.
    static constexpr float score_scale = std::numbers::log2e_v<float> / 8;

    __device__ __forceinline__ static uint32_t own_octet() { return threadIdx.x % head_octets; }

    __device__ __forceinline__ static uint32_t place_of(uint32_t pass)
    {
        return pass * at_once + threadIdx.x / head_octets;
    }

    __device__ __forceinline__ static entry entry_of(const cached_position &cached)
    {
        return {cached.key[own_octet()], cached.value[own_octet()]};
    }

    // This step's own comes from the stage before, and the group's first head caches it.
    __device__ __forceinline__ entry decoded_entry(const octet *group, const octet &turn,
                                                   uint32_t step, gpusync::stage_block block) const
    {
        constexpr uint32_t key_at = group_heads * head_octets, value_at = key_at + head_octets;
        cached_position &cached = decoded[block.index / group_heads * steps + place_of(0)];
        const bool is_fresh = place_of(0) == step;
        // With no branch between them, both loads are under way at once.
        const entry earlier = is_fresh ? entry{} : entry_of(cached);
        const entry fresh = {narrowed(rotated(group[key_at], turn)), narrowed(group[value_at])};
        if (is_fresh && block.index % group_heads == 0) {
            cached.key[own_octet()] = fresh.key;
            cached.value[own_octet()] = fresh.value;
        }
        return is_fresh ? fresh : earlier;
    }

    // Over the lanes from `nearest` to `farthest` away.
    __device__ __forceinline__ static float lanes_sum(float value, int nearest, int farthest)
    {
        for (int distance = nearest; distance <= farthest; distance *= 2)
            value += __shfl_xor_sync(~0U, value, distance);
        return value;
    }

    __device__ __forceinline__ static void
    weigh(const float (&scores)[passes + 1], const uint4 (&values)[passes + 1], share &warps_share)
    {
        float peak = lowest;
        for (float score : scores)
            peak = fmaxf(peak, score);
        for (int distance = head_octets; distance < 32; distance *= 2)
            peak = fmaxf(peak, __shfl_xor_sync(~0U, peak, distance));
        float sums[quad_weights] = {}, mass = 0;
        for (uint32_t pass = 0; pass <= passes; pass++) {
            float value[quad_weights];
            widen(values[pass], value);
            const float weight = exp2f(scores[pass] - peak);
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
            const float fading = exp2f(shares[warp].peak - peak);
            sum += fading * shares[warp].sums[i];
            mass += fading * shares[warp].mass;
        }
        return sum / mass;
    }
};
