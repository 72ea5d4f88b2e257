// A ring of buffers, each with an mbarrier for its being full and one for its being empty. A
// batch's lap round the ring is the phase of both that it belongs to.
#pragma once

#include "queue/pairs.cuh"

#include <gpusync/hopper.cuh>

constexpr uint32_t ring_slots = 4;

struct ring_slot {
    handover buffer;
    mbarrier full, empty;
};

// Within one block. Every lane arrives, and so releases what it has itself written or read.
struct mbarrier_link {
    static constexpr bool releases_slowly = false;

    ring_slot *slots;
    const gpusync_watchdog &watchdog;

    __device__ ring_slot &slot_of(uint32_t batch) const { return slots[batch % ring_slots]; }

    __device__ void init(uint32_t fillers) const
    {
        if (threadIdx.x < ring_slots) {
            slots[threadIdx.x].full.init(fillers);
            slots[threadIdx.x].empty.init(32);
        }
    }

    // In the first lap this names the phase before an mbarrier's first, which counts as ended.
    template <bool FromCluster = false>
    __device__ bool await_room(uint32_t batch) const
    {
        return slot_of(batch).empty.wait<FromCluster>(batch / ring_slots - 1, watchdog,
                                                      "an empty buffer, in phase");
    }

    template <bool FromCluster = false>
    __device__ bool await_items(uint32_t batch) const
    {
        return slot_of(batch).full.wait<FromCluster>(batch / ring_slots, watchdog,
                                                     "a full buffer, in phase");
    }

    __device__ void put(uint32_t batch, uint32_t place, const queue_item &item) const
    {
        slot_of(batch).buffer.items[place] = item;
    }

    __device__ bool send(uint32_t batch, uint32_t count) const
    {
        if (threadIdx.x == 0)
            slot_of(batch).buffer.count = count;
        slot_of(batch).full.arrive();
        return count < 32 || await_room(batch + 1);
    }

    __device__ const handover *receive(uint32_t batch) const
    {
        return await_items(batch) ? &slot_of(batch).buffer : nullptr;
    }

    __device__ void release(uint32_t batch) const { slot_of(batch).empty.arrive(); }
};

template <class Link>
static __global__ void ring_in_block(const __grid_constant__ queue_job job, uint32_t *stopped)
{
    __shared__ ring_slot slots[ring_slots];
    const Link link = {slots, job.watchdog};
    link.init(32);
    __syncthreads();
    if (threadIdx.x < 32)
        produce_batches(job, blockIdx.x, link, stopped);
    else
        consume_batches(job, link, stopped);
}
