// How one stage of a persistent kernel waits for the one before.
#pragma once

#include <gpusync/pipeline/step.cuh>

namespace gpusync::pipeline
{

// What a block is about to read.
struct awaited_input {
    const stage_plan &producer;
    block_range blocks; // none, for a block that has no part in this stage
    frame_cursor frame;
    bool is_first_turn; // of this block in this stage
    char *unpacked;     // shared memory, of the handoff's unpacked_bytes
    const gpusync_watchdog &watchdog;

    __device__ __forceinline__ const char *in_memory() const
    {
        return producer.output + frame.slot * producer.output_stride;
    }
};

// A handoff derives from it, and adds `const void *wait(const awaited_input &)`, which is as
// take_turn asks. All threads call each of these, and each has its own copy of the struct, which
// lasts from one lease to the next.
struct handoff {
    static constexpr bool orders_all_memory = false; // of one stage, before all of the next

    bool overlaps_frames = false;
    bool buffers_each_frame = false;
    uint32_t unpacked_bytes = 0;
    block_team team; // the kernel sets it; with a weight ring, __syncthreads would never return

    // Both come after a block barrier, and not in the last stage.
    __device__ __forceinline__ void end_turn(const stage_plan &, uint32_t, frame_cursor) {}
    __device__ __forceinline__ void end_stage() {}

    // As a kernel starts, with the struct that `prepare` made and the offset of its unpacked_bytes.
    __device__ __forceinline__ static void begin_term(const handoff &, uint32_t) {}

    // These two are for graph_handoff.cuh.
    __device__ __forceinline__ static frame_cursor stamp(const stage_plan &, frame_cursor frame)
    {
        return frame;
    }
    __device__ __forceinline__ static bool advance(uint32_t &stage, frame_cursor,
                                                   const gpusync_watchdog &)
    {
        stage++;
        return true;
    }
};

} // namespace gpusync::pipeline
