// One producer warp and one consumer warp that pass 32 items at a time through shared memory. Items
// never leave the pair, and so this is a different contract: an idle consumer cannot help a busy
// one, and `consumers` and `capacity` do not apply.
//
// A `Link` carries the batches, which are numbered from 0. Whole warps call its members, but for
// `put`:
//
//     void put(batch, place, item)
//     bool send(batch, count)          and waits for room for the next; false if that gave up
//     const handover *receive(batch)   NULL if it gave up
//     void release(batch)              its buffer may be filled again
//     bool releases_slowly             if so, the items are consumed first
#pragma once

#include "queue/roles.cuh"

#include <gpusync/wait.cuh>

using namespace gpusync;

struct handover {
    queue_item items[32];
    uint32_t count; // under 32 only in the last
};

template <class Link>
__device__ void produce_batches(const queue_job &job, uint32_t pair, Link link,
                                const uint32_t *stopped)
{
    uint32_t batch = 0;
    uint32_t filled = 0;
    bool has_room = true;
    queue_produce(job, pair, 0, job.input_count, [&](bool has_item, const queue_item &item) {
        bool is_stopped = load_relaxed<device_scope>(stopped);
        uint32_t lanes = __ballot_sync(~0U, has_item);
        uint32_t place = filled + __popc(lanes & ((1U << threadIdx.x) - 1));
        filled += __popc(lanes);
        if (has_item && place < 32)
            link.put(batch, place, item);
        if (filled >= 32)
            has_room = link.send(batch++, 32);
        if (has_item && place >= 32 && has_room)
            link.put(batch, place - 32, item);
        filled %= 32;
        return has_room && !__any_sync(~0U, is_stopped);
    });
    if (has_room)
        link.send(batch, filled);
}

template <class Link>
__device__ void consume_batches(const queue_job &job, Link link, uint32_t *stopped)
{
    uint32_t lane = threadIdx.x % 32;
    for (uint32_t batch = 0, count = 32; count == 32; batch++) {
        const handover *buffer = link.receive(batch);
        count = buffer ? buffer->count : 0;
        queue_item item = lane < count ? buffer->items[lane] : queue_item{};
        if (count == 32 && !Link::releases_slowly)
            link.release(batch);
        if (lane < count && queue_consume(job, item))
            store_relaxed<device_scope>(stopped, 1);
        if (count == 32 && Link::releases_slowly)
            link.release(batch);
    }
}

// A block of two warps for each pair, whose kernel takes the job and the flag that ends it early.
inline enqueuer pairs_in_blocks(trial *trial, const queue_job *job, cudaStream_t stream,
                                void (*kernel)(queue_job, uint32_t *))
{
    uint32_t *stopped = on_device<uint32_t>(trial, 1, "the stop flag");
    preload(trial, kernel, 64);
    return when_timed(trial, [=] {
        return launch(kernel, {job->producers, 64, stream}, *job, stopped);
    });
}
