// A pipeline workload whose buffers and loops are drawn from the variable SEED.
#include <gpusync/atomics.cuh>
#include <gpusync/stage_graph.cuh>
#include <random>
#include <stdlib.h>

constexpr size_t words = 24;
constexpr uint32_t buffer_count = 5, stage_count = 7, none = buffer_count;

struct mix {
    static constexpr uint32_t threads = 32;
    const uint32_t *read; // these three may be NULL
    uint32_t *written, *until;
    uint32_t salt, each;

    GPUSYNC_ANYWHERE uint32_t update(const uint32_t *input, uint32_t word, uint32_t frame) const
    {
        const uint32_t other = (word + salt) % words;
        uint32_t value = (input[other] + (read ? 3 * read[other] : 0) + frame + salt) * 2654435761U;
        value ^= value >> 15;
        if (written)
            written[word] = 5 * written[word] + value;
        if (until && word == 0)
            *until = value % 3 == 0;
        return value;
    }

    __device__ void run(const uint32_t *input, uint32_t *slice, gpusync::stage_block block) const
    {
        if (threadIdx.x < each)
            slice[threadIdx.x] = update(input, block.index * each + threadIdx.x, block.frame);
    }
};

struct recipe {
    struct step {
        uint32_t input, output, read, written; // buffers, or none
        uint32_t salt, blocks;
        bool writes_until;
        uint32_t loop_length; // if one starts here
    } steps[stage_count];
    bool keeps_frame; // in buffer 0
    uint32_t *buffers, *until;
};

static mix stage_of(const recipe::step &step, uint32_t *buffers, uint32_t *until)
{
    auto at = [&](uint32_t which) { return which == none ? nullptr : buffers + which * words; };
    return {at(step.read), at(step.written), step.writes_until ? until : nullptr, step.salt,
            (uint32_t)words / step.blocks};
}

struct workload {
    using input = uint32_t;
    using output = uint32_t;
    using stages = gpusync::stage_graph<mix>;
    static constexpr uint32_t most_laps = 3;

    struct state {
        uint32_t buffers[buffer_count * words], outputs[stage_count + 1][words], until, frame;
    };

    static recipe setup(gpusync::setup_memory &memory)
    {
        const char *seed = getenv("SEED");
        std::mt19937 random(seed ? atoi(seed) : 1);
        recipe made = {.keeps_frame = random() % 2 == 0,
                       .buffers = memory.on_device<uint32_t>(buffer_count * words),
                       .until = memory.on_device<uint32_t>(1)};
        bool is_written[buffer_count + 1] = {made.keeps_frame};
        uint32_t before = made.keeps_frame ? 0 : none, loop_end = 0;
        for (uint32_t i = 0; i < stage_count; i++) {
            // A stage reads other blocks' words, so it must not write the same buffer.
            uint32_t order[] = {0, 1, 2, 3, 4};
            std::shuffle(std::begin(order), std::end(order), random);
            auto maybe = [&](int place, uint32_t one_in) {
                return random() % one_in == 0 && order[place] != before ? order[place] : none;
            };
            recipe::step &step = made.steps[i];
            step = {maybe(0, 4),
                    maybe(1, 2),
                    maybe(2, 1),
                    maybe(3, 2),
                    (uint32_t)random() % 100,
                    1 + (uint32_t)random() % 3};
            if (i >= loop_end && random() % 3 == 0) {
                step.loop_length = std::min(1 + (uint32_t)random() % 3, stage_count - i);
                loop_end = i + step.loop_length;
            }
            step.writes_until = step.loop_length || (i < loop_end && random() % 3 == 0);
            is_written[step.output] = is_written[step.written] = true;
            before = step.output;
        }
        for (recipe::step &step : made.steps) {
            step.input = is_written[step.input] ? step.input : none;
            step.read = is_written[step.read] ? step.read : none;
        }
        return made;
    }

    static void describe(const recipe &made, stages &chain)
    {
        auto at = [&](uint32_t which) {
            return which == none ? nullptr : made.buffers + which * words;
        };
        auto add = [&](const recipe::step &step) {
            const mix stage = stage_of(step, made.buffers, made.until);
            chain.add(
                stage, {.blocks = step.blocks, .slice_bytes = 4 * stage.each},
                {at(step.input), at(step.output), {stage.read}, {stage.written, stage.until}});
        };
        chain.input_bytes = sizeof(uint32_t[words]);
        chain.frame_buffer = made.keeps_frame ? made.buffers : nullptr;
        for (const recipe::step *step = made.steps; step < made.steps + stage_count;) {
            if (const uint32_t length = step->loop_length)
                chain.repeat(most_laps, made.until, [&] {
                    for (uint32_t i = 0; i < length; i++)
                        add(*step++);
                });
            else
                add(*step++);
        }
    }

    static void reference(const recipe &made, const uint32_t *frame, uint32_t *result, state &kept)
    {
        auto output_of = [&](int i) {
            const uint32_t which = i >= 0 ? made.steps[i].output : made.keeps_frame ? 0 : none;
            return which == none ? kept.outputs[i + 1] : kept.buffers + which * words;
        };
        auto run = [&](int i) {
            const recipe::step &step = made.steps[i];
            const uint32_t *input =
                step.input == none ? output_of(i - 1) : kept.buffers + step.input * words;
            for (uint32_t word = 0; word < words; word++)
                output_of(i)[word] =
                    stage_of(step, kept.buffers, &kept.until).update(input, word, kept.frame);
        };
        memcpy(output_of(-1), frame, sizeof(uint32_t[words]));
        for (int i = 0; i < (int)stage_count;) {
            const int length = (int)made.steps[i].loop_length, end = i + std::max(length, 1);
            uint32_t laps = 0;
            do
                for (int each = i; each < end; each++)
                    run(each);
            while (length && !kept.until && ++laps < most_laps);
            i = end;
        }
        memcpy(result, output_of(stage_count - 1), sizeof(uint32_t[words]));
        kept.frame++;
    }
};
