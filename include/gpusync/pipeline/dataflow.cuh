// One persistent kernel with no barrier. Each logical block raises a flag when it has run, and
// waits only for the flags of the blocks that it `reads`. Each frame in flight has its own outputs,
// so an early stage may begin the next frame while a late one ends this.
//
// Ordering: a flag holds the frame's number, and is released and acquired at device scope. A
// frame's outputs are written again only after every block has left that frame. Progress: all
// blocks are resident, and take stages and frames in the same order.
#pragma once

#include <gpusync/pipeline/persistent.cuh>
#include <gpusync/pipeline/weight_ring.cuh>

namespace gpusync::pipeline
{

struct dataflow_handoff : handoff {
    // In words. A few flags are quickest to poll side by side. With many, each store would queue
    // behind all the polls of its cache line, so each flag has a line of its own.
    GPUSYNC_ANYWHERE static size_t flag_spacing(const stage_plan &plan)
    {
        return plan.blocks > 64 ? 32 : 1;
    }

    template <class Chain>
    static dataflow_handoff prepare(Chain &chain)
    {
        for (auto &stage : chain.all)
            stage.plan.flags = chain.host.memory.template on_device<uint32_t>(
                stage.plan.blocks * flag_spacing(stage.plan));
        return {{.overlaps_frames = true, .buffers_each_frame = true}};
    }

    __device__ __forceinline__ void end_turn(const stage_plan &plan, uint32_t block,
                                             frame_cursor frame)
    {
        if (threadIdx.x == 0)
            store_release<device_scope>(&plan.flags[block * flag_spacing(plan)], frame.number + 1);
    }

    __device__ __forceinline__ const void *wait(const awaited_input &input)
    {
        bool ready = true;
        for (uint32_t i = threadIdx.x; i < input.blocks.count && ready; i += team.size()) {
            const uint32_t *flag =
                &input.producer.flags[(input.blocks.first + i) * flag_spacing(input.producer)];
            ready = wait_until(
                input.watchdog, "a block of the stage before, in frame", input.frame.number, [&] {
                    return has_reached(load_acquire<device_scope>(flag), input.frame.number + 1);
                });
        }
        return team.sync_and(ready) ? input.in_memory() : nullptr;
    }
};

using dataflow = persistent<dataflow_handoff, weight_ring>;

} // namespace gpusync::pipeline
