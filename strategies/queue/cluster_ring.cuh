// A pair as a cluster of two blocks. Both declare the ring: its buffers and `full` mbarriers are
// used in the consumer's shared memory, and its `empty` ones in the producer's, so each polls only
// its own.
#pragma once

#include "common/cluster_launch.cuh"
#include "queue/mbarrier_ring.cuh"

constexpr uint32_t producer_rank = 0, consumer_rank = 1;

// The producer pushes with asynchronous stores, which are counted as they land and need no fence.
struct cluster_link : mbarrier_link {
    static constexpr uint32_t fillers = 1; // the consumer, as it says how many bytes to expect
    static constexpr uint32_t batch_bytes = sizeof(handover::items) + sizeof(handover::count);
    static constexpr bool releases_slowly = true; // at cluster scope it waits for earlier stores
    static constexpr bool leaves_together = true;

    __device__ cluster_address full_of(uint32_t batch) const
    {
        return in_block(consumer_rank, &slot_of(batch).full);
    }

    __device__ void put(uint32_t batch, uint32_t place, const queue_item &item) const
    {
        store_async(in_block(consumer_rank, &slot_of(batch).buffer.items[place]),
                    uint4{item.id, item.payload, item.born_ns, item.seal}, full_of(batch));
    }

    __device__ bool send(uint32_t batch, uint32_t count) const
    {
        if (threadIdx.x >= count)
            put(batch, threadIdx.x, {}); // every batch has the same bytes
        if (threadIdx.x == 0)
            store_async(in_block(consumer_rank, &slot_of(batch).buffer.count), count,
                        full_of(batch));
        return count < 32 || await_room<true>(batch + 1);
    }

    __device__ const handover *receive(uint32_t batch, uint32_t bytes = batch_bytes) const
    {
        if (threadIdx.x == 0)
            slot_of(batch).full.arrive_expecting(bytes);
        return await_items<true>(batch) ? &slot_of(batch).buffer : nullptr;
    }

    __device__ void release(uint32_t batch) const { slot_of(batch).empty.arrive_in(producer_rank); }
};

// A block's shared memory is there only while it runs, so the two start and end together.
template <class Link>
static __global__ void ring_in_cluster(const __grid_constant__ queue_job job, uint32_t *stopped)
{
    __shared__ ring_slot slots[ring_slots];
    const Link link = {slots, job.watchdog};
    link.init(Link::fillers);
    fence_async_proxy();
    cluster_sync();
    if (rank_in_cluster() == producer_rank)
        produce_batches(job, cluster_index(), link, stopped);
    else
        consume_batches(job, link, stopped);
    if (Link::leaves_together)
        cluster_sync();
}

template <class Link>
enqueuer pairs_in_clusters(trial *trial, const queue_job *job, cudaStream_t stream)
{
    return one_clustered_grid(trial, ring_in_cluster<Link>, {{2 * job->producers, 32, stream}, 2},
                              *job, on_device<uint32_t>(trial, 1, "the stop flag"));
}
