// One logical block's turn in one stage, as every strategy takes it: prepare, wait, run, publish.
#pragma once

#include <gpusync/pipeline/host_link.cuh>
#include <gpusync/pipeline/team.cuh>
#include <gpusync/stages.cuh>

namespace gpusync::pipeline
{

enum destination : uint32_t {
    TO_DEVICE,
    TO_DEVICE_TAGGED,
    TO_HOST_TAGGED,
    TO_HOST_WITH_FLAG,
};

struct block_times {
    uint64_t begin_ns;
    uint64_t end_ns;
};

// Where a stage's data lie. Offsets are into the block's dynamic shared memory.
struct stage_plan {
    char *output;
    block_times *times; // NULL unless a timeline is recorded
    uint32_t blocks;
    uint32_t slice_bytes;
    destination to;
    bool is_copier;         // one of ours, whose blocks the next stage's `reads` knows nothing of
    uint32_t shared_offset; // before it, a slice that is to be tagged
    uint32_t kept_offset;
    uint32_t kept_bytes;
    size_t output_stride; // from one frame in flight to the next; 0 if they share one output
    uint32_t *flags;      // for the strategy, one a block
};

// Moves a frame from the host, or an output to it.
template <uint32_t Threads>
struct copy_stage {
    static constexpr uint32_t threads = Threads;
    uint32_t quads; // of 16 bytes
    uint32_t quads_each;

    __device__ __forceinline__ void run(const uint4 *input, uint4 *slice, stage_block block) const
    {
        constexpr uint32_t in_flight = 4;
        uint32_t count = min(quads_each, quads - block.index * quads_each);
        input += (size_t)block.index * quads_each;
#pragma unroll 1
        for (uint32_t first = threadIdx.x; first < count; first += in_flight * threads) {
            uint4 loaded[in_flight] = {};
            for (uint32_t i = 0; i < in_flight; i++)
                if (first + i * threads < count)
                    loaded[i] = input[first + i * threads];
            for (uint32_t i = 0; i < in_flight; i++)
                if (first + i * threads < count)
                    slice[first + i * threads] = loaded[i];
        }
    }
};

__device__ __forceinline__ bool is_tagged_on_leaving(const stage_plan &plan)
{
    return plan.to == TO_DEVICE_TAGGED || plan.to == TO_HOST_TAGGED;
}

template <class Stage>
__device__ __forceinline__ stage_block block_of(const stage_plan &plan, uint32_t index,
                                                uint32_t turn, uint32_t frame = 0)
{
    char *shared = dynamic_shared_memory();
    return {index, Stage::threads, shared + plan.shared_offset,
            shared + plan.kept_offset + (size_t)turn * plan.kept_bytes, frame};
}

template <class Stage>
__device__ __forceinline__ void keep(const Stage &stage, stage_block block)
{
    if constexpr (has_member::keep<Stage>)
        if (threadIdx.x < Stage::threads)
            stage.keep(block);
}

__device__ __forceinline__ stage_output output_of(const stage_plan &plan, const host_link &link,
                                                  frame_cursor frame, uint32_t block)
{
    if (is_tagged_on_leaving(plan))
        return {dynamic_shared_memory()};
    char *whole = plan.to == TO_DEVICE ? plan.output + frame.slot * plan.output_stride
                                       : link.large_output_of(frame);
    return {whole + (size_t)block * plan.slice_bytes};
}

template <scope Scope>
__device__ __forceinline__ void send_tagged(uint64_t *whole, const stage_plan &plan,
                                            uint32_t number, uint32_t block, block_team team)
{
    uint32_t words = plan.slice_bytes / sizeof(uint32_t);
    const uint32_t *slice = reinterpret_cast<const uint32_t *>(dynamic_shared_memory());
    for (uint32_t i = threadIdx.x; i < words; i += team.size())
        store_relaxed<Scope>(&whole[block * words + i], tagged_word(number, slice[i]));
}

__device__ __forceinline__ void publish(const stage_plan &plan, const host_link &link,
                                        frame_cursor frame, uint32_t block, block_team team)
{
    if (plan.to == TO_DEVICE_TAGGED)
        send_tagged<device_scope>(reinterpret_cast<uint64_t *>(plan.output), plan, frame.number,
                                  block, team);
    else if (plan.to == TO_HOST_TAGGED)
        send_tagged<system_scope>(link.answer_to(frame), plan, frame.number, block, team);
    else if (plan.to == TO_HOST_WITH_FLAG && threadIdx.x == 0)
        store_release<system_scope>(&link.answer_to(frame)[(size_t)block * host_link::line_words],
                                    tagged_word(frame.number, 0));
}

// In place of a weight_ring: each stage reads its weights where they lie.
struct no_ring {
    static constexpr uint32_t threads = 0; // of its own

    template <uint32_t Threads>
    __device__ __forceinline__ static weights_in_place<Threads> reader()
    {
        return {};
    }
};

template <class Stage>
__device__ __forceinline__ byte_range weights_of(const Stage &stage, stage_block block)
{
    block.frame = 0; // a ring runs ahead into frames that may never come
    return stage.streamed_weights(block);
}

// Whether a stage has anything to start before its input has come.
template <class Stage>
constexpr bool starts_early = has_member::prepare<Stage> || has_member::streamed_weights<Stage>;

// For all threads of a team. `wait` ends with their barrier, and returns the stage's input; or NULL
// if it gave up, and then this is false.
template <class Stage, class Wait, class Ring>
__device__ __forceinline__ bool run_turn(const Stage &stage, const stage_plan &plan,
                                         const host_link &link, frame_cursor frame,
                                         stage_block block, Wait wait, Ring &&ring)
{
    const bool takes_part = threadIdx.x < Stage::threads;
    auto wait_and_run = [&](auto &...prepared) {
        [[maybe_unused]] auto weights = ring.template reader<Stage::threads>();
        if constexpr (has_member::streamed_weights<Stage>)
            if (takes_part)
                weights.open(weights_of(stage, block));
        const void *input = wait();
        if (!input)
            return false;
        if (plan.times && threadIdx.x == 0)
            plan.times[block.index].begin_ns = global_time_ns();
        GPUSYNC_SYNC_POINT();
        if (takes_part) {
            const stage_output output = output_of(plan, link, frame, block.index);
            if constexpr (has_member::streamed_weights<Stage>) {
                stage.run(stage_input{input}, output, block, prepared..., weights);
                weights.close();
            } else {
                stage.run(stage_input{input}, output, block, prepared...);
            }
        }
        return true;
    };
    if constexpr (!has_member::prepare<Stage>) {
        return wait_and_run();
    } else if constexpr (std::is_void_v<decltype(stage.prepare(block))>) {
        if (takes_part)
            stage.prepare(block);
        return wait_and_run();
    } else {
        decltype(stage.prepare(block)) prepared = {};
        if (takes_part)
            prepared = stage.prepare(block);
        return wait_and_run(prepared);
    }
}

// After run_turn. It begins with the team's barrier.
__device__ __forceinline__ void finish_turn(const stage_plan &plan, const host_link &link,
                                            frame_cursor frame, uint32_t block, block_team team)
{
    team.sync();
    publish(plan, link, frame, block, team);
    if (plan.times && threadIdx.x == 0)
        plan.times[block].end_ns = global_time_ns();
}

// Both, for a whole block.
template <class Stage, class Wait>
__device__ __forceinline__ bool take_turn(const Stage &stage, const stage_plan &plan,
                                          const host_link &link, frame_cursor frame,
                                          stage_block block, Wait wait)
{
    if (!run_turn(stage, plan, link, frame, block, wait, no_ring{}))
        return false;
    finish_turn(plan, link, frame, block.index, {});
    return true;
}

} // namespace gpusync::pipeline
