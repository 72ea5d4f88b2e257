// Lets the blocks of a persistent kernel into a frame.
//
// Only the last block polls the host, and it is a spare one where there is room. Once the earlier
// frame is done with the stages' outputs, it acquires the doorbell and releases a word in device
// memory, which the others acquire.
#pragma once

#include <gpusync/pipeline/lease.cuh>
#include <gpusync/pipeline/team.cuh>

namespace gpusync::pipeline
{

struct alignas(128) gate_slot {
    uint64_t opened; // tagged with a frame's number: that it came, or which term ended before it
    alignas(128) uint32_t leavers;
};

struct frame_gate {
    host_link link;
    gpusync_watchdog watchdog;
    gpusync_watchdog idling;
    lease leased;
    gate_slot *slots;
    bool overlaps; // the earlier frame is `depth` back, and not the one before
    uint32_t term;

    __device__ __forceinline__ static bool waits_for_host()
    {
        return threadIdx.x == 0 && blockIdx.x + 1 == gridDim.x;
    }

    __device__ __forceinline__ gate_slot &slot_of(frame_cursor frame) const
    {
        return slots[overlaps ? frame.slot : 0];
    }

    // How many frames all blocks have left, once this one has been entered.
    GPUSYNC_ANYWHERE uint32_t done_before(uint32_t number) const
    {
        return number + 1 - (overlaps ? link.depth : 1);
    }

    // For all threads. False, for every block, if the kernel is to end without this frame.
    __device__ __forceinline__ bool enter(frame_cursor frame, block_team team = {}) const
    {
        gate_slot &slot = slot_of(frame);
        // A successor finds the word with which the term before it ended, and must wait on.
        const uint64_t came = tagged_word(frame.number, 1);
        const uint64_t ended = tagged_word(frame.number, 2 * term);
        bool has_come = true;
        if (waits_for_host()) {
            const lease_term now = *leased.term;
            uint32_t everyone = (overlaps ? frame.lap : frame.number) * gridDim.x;
            has_come = wait_until(watchdog, "the other blocks before frame", frame.number,
                                  [&] {
                                      return has_reached(load_acquire<device_scope>(&slot.leavers),
                                                         everyone);
                                  }) &&
                       leased.await_frame(link, frame.number, idling, now);
            store_release<device_scope>(&slot.opened, has_come ? came : ended);
        } else if (threadIdx.x == 0) {
            // The last block opens the gate whatever happens, so it alone needs a deadline.
            uint64_t word = 0;
            has_come =
                wait_until({UINT64_MAX, watchdog.gave_up, watchdog.alarm}, "frame", frame.number,
                           [&] {
                               word = load_acquire<device_scope>(&slot.opened);
                               return word == came || word == ended;
                           }) &&
                word == came;
        }
        return team.sync_and(has_come);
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
