// Lets any handoff run a stage_graph. It adds the waits that plan.h finds for buffers, unless the
// handoff orders all memory by itself, and takes the blocks round loops.
//
// Each frame and each further lap is a new pass. A pass's number takes the place of the frame's in
// tags and flags, so a lap is never mistaken for the one before.
//
// Ordering: each block of a stage that is awaited releases a flag, and those that wait acquire all
// of them. A lap ends in a barrier of the whole grid, and frames do not overlap. Progress: all
// blocks are resident, and take the stages in the same order.
#pragma once

#include <gpusync/pipeline/chain.cuh>
#include <gpusync/pipeline/handoff.cuh>
#include <gpusync/stage_graph.cuh>
#include <memory>

namespace gpusync::pipeline
{

struct linked_stage {
    const void *input;                     // NULL for the output of the stage before
    uint32_t *plain_output;                // NULL unless a tagged output is wanted in a buffer too
    uint32_t *flags;                       // one a block; NULL if no stage awaits this one
    uint16_t first_awaited, awaited_count; // in the list of stages' numbers
    uint32_t blocks;
    uint32_t plain_words; // the copier of a frame does not fill its last slice
    stage_loop loop;
    bool ends_lap_itself; // its own barrier is the lap's, since an earlier stage sets `until`
};

struct alignas(128) lap_barrier {
    uint32_t arrivals;
    alignas(128) uint64_t decision; // tagged with the barrier's count: whether to go round again
};

template <class Handoff>
struct graph_handoff : Handoff {
    // Each linked_stage, and then the list. They are read on the way from one stage to the next,
    // so a block has its own copy.
    const uint32_t *tables;
    uint32_t table_words, table_offset; // in dynamic shared memory
    lap_barrier *barrier;
    uint32_t stage_count;
    uint32_t stage, pass, barriers_passed;
    uint32_t laps, loop_first; // so far; the loop's first stage is known once there has been one

    template <class Chain>
    static graph_handoff prepare(Chain &chain)
    {
        setup_memory &memory = chain.host.memory;
        Handoff inner = Handoff::prepare(chain);
        inner.overlaps_frames = inner.buffers_each_frame = false;
        std::vector<linked_stage> linked;
        for (size_t i = 0; i < chain.all.size(); i++) {
            const auto &[buffers, loop] = chain.links[i];
            const stage_plan &plan = chain.all[i].plan;
            const size_t bytes =
                plan.is_copier ? chain.host.input_bytes : chain.all[i].output_bytes;
            const gpusync_planned_stage planned = {buffers};
            void *plain = plan.to == TO_DEVICE_TAGGED ? buffers.output : nullptr;
            linked.push_back({.input = buffers.input,
                              .plain_output = static_cast<uint32_t *>(plain),
                              .blocks = plan.blocks,
                              .plain_words = (uint32_t)((bytes + 3) / 4),
                              .loop = loop,
                              .ends_lap_itself = Handoff::orders_all_memory && loop.until &&
                                                 !gpusync_plan_writes(&planned, loop.until)});
        }
        std::vector<uint32_t> words;
        if (!Handoff::orders_all_memory)
            words = plan_waits(memory, chain.links, linked);
        const size_t linked_bytes = linked.size() * sizeof(linked_stage);
        words.insert(words.begin(), linked_bytes / sizeof(uint32_t), 0);
        memcpy(words.data(), linked.data(), linked_bytes);
        const uint32_t offset = (uint32_t)padded(inner.unpacked_bytes);
        inner.unpacked_bytes = offset + (uint32_t)(words.size() * sizeof(uint32_t));
        return {inner,
                memory.uploaded(words.data(), words.size()),
                (uint32_t)words.size(),
                offset,
                memory.on_device<lap_barrier>(1),
                (uint32_t)linked.size()};
    }

    __device__ __forceinline__ void begin_term(const graph_handoff &planned,
                                               uint32_t unpacked_offset)
    {
        Handoff::begin_term(planned, unpacked_offset);
        // From the kernel's parameters, these take no registers.
        table_offset = unpacked_offset + planned.table_offset;
        barrier = planned.barrier;
        stage_count = planned.stage_count;
        uint32_t *copy = reinterpret_cast<uint32_t *>(dynamic_shared_memory() + table_offset);
        for (uint32_t i = threadIdx.x; i < planned.table_words; i += blockDim.x)
            copy[i] = planned.tables[i];
    }

    __device__ __forceinline__ frame_cursor stamp(const stage_plan &plan, frame_cursor frame) const
    {
        frame.number = plan.to >= TO_HOST_TAGGED ? frame.number : pass;
        return frame;
    }

    __device__ __forceinline__ const void *wait(awaited_input input)
    {
        const linked_stage &own = stages()[stage];
        if (own.awaited_count && input.is_first_turn && blockIdx.x < own.blocks &&
            !await_stages(own, input.frame, input.watchdog))
            return nullptr;
        input.frame.number = pass_of(stage - 1);
        if (own.input)
            input.blocks = {};
        const void *before = Handoff::wait(input);
        return before && own.input ? own.input : before;
    }

    __device__ __forceinline__ void end_turn(const stage_plan &plan, uint32_t block,
                                             frame_cursor frame)
    {
        const linked_stage &own = stages()[stage];
        Handoff::end_turn(plan, block, stamp(plan, frame));
        if (own.plain_output) {
            const uint32_t words = plan.slice_bytes / sizeof(uint32_t);
            const uint32_t *slice = reinterpret_cast<const uint32_t *>(dynamic_shared_memory());
            for (uint32_t i = threadIdx.x; i < words; i += this->team.size())
                if (block * words + i < own.plain_words)
                    own.plain_output[block * words + i] = slice[i];
            this->team.sync();
        }
        if (own.flags && threadIdx.x == 0)
            store_release<device_scope>(&own.flags[block], pass + 1);
    }

    // Each block reads `until` before it arrives, so the next lap cannot have written it yet.
    __device__ __forceinline__ void end_stage()
    {
        const linked_stage &own = stages()[stage];
        const bool ends_lap = Handoff::orders_all_memory && own.ends_lap_itself;
        const bool is_over = ends_lap && threadIdx.x == 0 && *own.loop.until;
        Handoff::end_stage();
        if (ends_lap)
            count_lap(own.loop, is_over);
    }

    // Sets the stage that comes after this one. False if a wait gave up.
    __device__ __forceinline__ bool advance(uint32_t &next, frame_cursor frame,
                                            const gpusync_watchdog &watchdog)
    {
        const linked_stage &own = stages()[stage];
        next = stage + 1;
        if (own.loop.until) {
            if (!own.ends_lap_itself && !end_lap(own.loop, frame, watchdog))
                return false;
            pass += laps != 0;
            loop_first = own.loop.first;
            next = laps ? loop_first : next;
        }
        pass += next == stage_count;
        stage = next == stage_count ? 0 : next;
        return true;
    }

private:
    // Returns the list.
    static std::vector<uint32_t> plan_waits(setup_memory &memory,
                                            const std::vector<stage_links> &links,
                                            std::vector<linked_stage> &linked)
    {
        std::vector<gpusync_planned_stage> planned;
        std::vector<uint32_t> awaited;
        const auto is_awaited = std::make_unique<bool[]>(links.size());
        for (uint32_t i = 0; i < links.size(); i++) {
            planned.push_back({links[i].buffers, links[i].loop.until != nullptr});
            gpusync_plan_waits(planned.data(), i, is_awaited.get());
            linked[i].first_awaited = (uint16_t)awaited.size();
            for (uint32_t earlier = 0; earlier < i; earlier++) {
                linked_stage &other = linked[earlier];
                if (is_awaited[earlier] && !other.flags)
                    other.flags = memory.on_device<uint32_t>(other.blocks);
                if (is_awaited[earlier])
                    awaited.push_back(earlier);
            }
            linked[i].awaited_count = (uint16_t)(awaited.size() - linked[i].first_awaited);
        }
        return awaited;
    }

    __device__ __forceinline__ const linked_stage *stages() const
    {
        return reinterpret_cast<const linked_stage *>(dynamic_shared_memory() + table_offset);
    }

    // In which an earlier stage last ran.
    __device__ __forceinline__ uint32_t pass_of(uint32_t earlier) const
    {
        return earlier < loop_first ? pass - laps : pass;
    }

    __device__ __forceinline__ bool await_stages(const linked_stage &own, frame_cursor frame,
                                                 const gpusync_watchdog &watchdog) const
    {
        bool ready = true;
        for (uint32_t i = 0; i < own.awaited_count; i++) {
            const uint32_t number =
                reinterpret_cast<const uint32_t *>(stages() + stage_count)[own.first_awaited + i];
            const linked_stage &awaited = stages()[number];
            for (uint32_t block = threadIdx.x; block < awaited.blocks && ready;
                 block += this->team.size())
                ready = wait_until(watchdog, "a buffer's last user, in frame", frame.number, [&] {
                    return has_reached(load_acquire<device_scope>(&awaited.flags[block]),
                                       pass_of(number) + 1);
                });
        }
        return this->team.sync_and(ready);
    }

    // For all threads, of which any one may know that the loop is over. `laps` is then 0.
    __device__ __forceinline__ void count_lap(const stage_loop &loop, bool is_over)
    {
        laps = this->team.sync_and(!is_over) && laps + 1 < loop.most_laps ? laps + 1 : 0;
    }

    // One block decides for all, since the next lap may write the word before a slow one has read
    // it.
    __device__ __forceinline__ bool end_lap(const stage_loop &loop, frame_cursor frame,
                                            const gpusync_watchdog &watchdog)
    {
        const uint32_t count = barriers_passed++;
        uint64_t decision = 0;
        bool met = true;
        this->team.sync();
        if (threadIdx.x == 0) {
            add_release(&barrier->arrivals, 1);
            const bool decides = blockIdx.x + 1 == gridDim.x;
            met = wait_until(watchdog, "the end of a lap, in frame", frame.number, [&] {
                return decides
                           ? has_reached(load_acquire<device_scope>(&barrier->arrivals),
                                         (count + 1) * gridDim.x)
                           : is_tagged(decision = load_acquire<device_scope>(&barrier->decision),
                                       count);
            });
            if (decides && met) {
                decision = tagged_word(count, *loop.until);
                store_release<device_scope>(&barrier->decision, decision);
            }
        }
        count_lap(loop, tagged_data(decision) != 0);
        return this->team.sync_and(met);
    }
};

} // namespace gpusync::pipeline
