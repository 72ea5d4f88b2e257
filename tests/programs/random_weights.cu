// A pipeline workload whose stages stream weights of sizes that are drawn from the variable SEED.
// Some blocks have none, and some leave their last batches unread. With IN_LOOP, all stages repeat.
#include <gpusync/atomics.cuh>
#include <gpusync/stage_graph.cuh>
#include <random>
#include <stdlib.h>

constexpr uint32_t readers = 64, batch = readers * gpusync::batch_quads, most_quads = 5 * batch;
constexpr uint32_t stage_count = 4;
constexpr uint32_t block_counts[] = {1, 2, 3, 4, 5, 70}; // the simulator holds 64 at once

GPUSYNC_ANYWHERE uint32_t weight_at(uint32_t quad)
{
    return quad * 2654435761U;
}

struct weigh {
    static constexpr uint32_t threads = readers;
    const uint4 *weights;
    uint32_t blocks, input_blocks, salt;

    GPUSYNC_ANYWHERE uint32_t first_of(uint32_t block) const { return (salt + block) % 97; }

    GPUSYNC_ANYWHERE uint32_t quads_of(uint32_t block) const
    {
        const uint32_t drawn = weight_at(salt + block) >> 8;
        return drawn % 4 == 0 ? drawn / 4 % 3 * batch : drawn / 4 % most_quads;
    }

    GPUSYNC_ANYWHERE uint32_t quads_read(uint32_t block) const
    {
        return salt % 3 == 0 && quads_of(block) > batch ? batch : quads_of(block);
    }

    __device__ gpusync::byte_range streamed_weights(gpusync::stage_block block) const
    {
        return {weights + first_of(block.index), quads_of(block.index) * (uint32_t)sizeof(uint4)};
    }

    __device__ void run(const uint32_t *input, uint32_t *slice, gpusync::stage_block block,
                        auto &streamed) const
    {
        uint32_t sum = input[block.index % input_blocks * threads + threadIdx.x];
        for (uint32_t first = 0; first < quads_read(block.index); first += batch)
            streamed.read(
                [&](uint32_t i, uint4 quad) { sum += (first + i + 1) * (quad.x + quad.w); });
        slice[threadIdx.x] = sum;
    }
};

// It makes the blocks of a persistent kernel wider than the stages that stream.
struct pass_on {
    static constexpr uint32_t threads = 2 * readers;

    __device__ static void run(const uint32_t *input, uint32_t *slice, gpusync::stage_block block)
    {
        if (threadIdx.x < readers)
            slice[threadIdx.x] = input[block.index * readers + threadIdx.x];
    }
};

struct workload {
    using input = uint32_t;
    using output = uint32_t;
    using stages = gpusync::stage_graph<weigh, pass_on>;

    struct data {
        weigh steps[stage_count];
        uint32_t *until;
    };

    static data setup(gpusync::setup_memory &memory)
    {
        const char *seed = getenv("SEED");
        std::mt19937 random(seed ? strtoul(seed, nullptr, 10) : 1);
        std::vector<uint4> weights;
        for (uint32_t quad = 0; quad < most_quads + 97; quad++)
            weights.push_back({weight_at(quad), 0, 0, quad});
        const uint4 *uploaded = memory.uploaded(weights.data(), weights.size());
        data made = {.until = memory.on_device<uint32_t>(1)};
        for (uint32_t i = 0; i < stage_count; i++)
            made.steps[i] = {uploaded, block_counts[random() % std::size(block_counts)],
                             i ? made.steps[i - 1].blocks : 1, (uint32_t)random() % 1000};
        return made;
    }

    static void describe(const data &made, stages &chain)
    {
        chain.input_bytes = sizeof(input[readers]);
        auto add_all = [&] {
            for (const weigh &step : made.steps)
                chain.add(step, {.blocks = step.blocks, .slice_bytes = sizeof(output[readers])});
            chain.add(pass_on{},
                      {.blocks = made.steps[stage_count - 1].blocks,
                       .slice_bytes = sizeof(output[readers])},
                      {.writes = {made.until}});
        };
        if (getenv("IN_LOOP"))
            chain.repeat(2, made.until, add_all);
        else
            add_all();
    }

    static void reference(const data &made, const input *frame, output *result)
    {
        std::vector<uint32_t> values(frame, frame + readers);
        for (const weigh &step : made.steps) {
            std::vector<uint32_t> next((size_t)step.blocks * readers);
            for (uint32_t i = 0; i < next.size(); i++) {
                const uint32_t block = i / readers;
                next[i] = values[block % step.input_blocks * readers + i % readers];
                for (uint32_t quad = i % readers; quad < step.quads_read(block); quad += readers) {
                    const uint32_t at = step.first_of(block) + quad;
                    next[i] +=
                        (quad / batch * batch + quad % batch / readers + 1) * (weight_at(at) + at);
                }
            }
            values = next;
        }
        std::copy(values.begin(), values.end(), result);
    }
};
