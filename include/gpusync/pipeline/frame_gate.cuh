// Lets the blocks of a persistent kernel into a frame.
//
// Only the last block polls the host, and it is a spare one where there is room. Once the earlier
// frame is done with the stages' outputs, it acquires the doorbell and releases a word in device
// memory, which the others acquire.
#pragma once

#include <gpusync/pipeline/host_link.cuh>

namespace gpusync::pipeline
{

struct alignas(128) gate_slot {
    uint64_t opened; // whether the frame came, tagged with its number
    alignas(128) uint32_t leavers;
};

struct frame_gate {
    host_link link;
    gpusync_watchdog watchdog;
    gpusync_watchdog idling;
    gate_slot *slots;
    bool overlaps; // the earlier frame is `depth` back, and not the one before

    __device__ __forceinline__ gate_slot &slot_of(frame_cursor frame) const
    {
        return slots[overlaps ? frame.slot : 0];
    }

    // How many frames all blocks have left, once this one has been entered.
    GPUSYNC_ANYWHERE uint32_t done_before(uint32_t number) const
    {
        return number + 1 - (overlaps ? link.depth : 1);
    }

    // For all threads. False, for every block, if the frame will never come.
    __device__ __forceinline__ bool enter(frame_cursor frame) const
    {
        gate_slot &slot = slot_of(frame);
        bool has_come = true;
        if (threadIdx.x == 0 && blockIdx.x + 1 == gridDim.x) {
            uint32_t everyone = (overlaps ? frame.lap : frame.number) * gridDim.x;
            has_come = wait_until(watchdog, "the other blocks before frame", frame.number,
                                  [&] {
                                      return has_reached(load_acquire<device_scope>(&slot.leavers),
                                                         everyone);
                                  }) &&
                       link.await_frame(frame.number, idling);
            store_release<device_scope>(&slot.opened, tagged_word(frame.number, has_come));
        } else if (threadIdx.x == 0) {
            // The last block opens the gate whatever happens, so it alone needs a deadline.
            uint64_t word = 0;
            has_come =
                wait_until({UINT64_MAX, watchdog.gave_up, watchdog.alarm}, "frame", frame.number,
                           [&] {
                               return is_tagged(word = load_acquire<device_scope>(&slot.opened),
                                                frame.number);
                           }) &&
                tagged_data(word);
        }
        return __syncthreads_and(has_come);
    }

    // For all threads, after a block barrier. Buffers go back here, since a system fence beside
    // the reading of a frame takes many microseconds.
    __device__ __forceinline__ void leave(frame_cursor frame) const
    {
        if (threadIdx.x != 0)
            return;
        add_release(&slot_of(frame).leavers, 1);
        if (blockIdx.x + 1 == gridDim.x)
            link.hand_back(done_before(frame.number));
    }
};

} // namespace gpusync::pipeline
