// What producers and consumers do, whatever carries the items between them.
#pragma once

#include "common/launch.cuh"
#include "common/scramble.h"
#include "common/work.cuh"
#include "queue/queue.h"

__device__ __forceinline__ uint32_t seal_of(const queue_item &item)
{
    return scramble(item.id + scramble(item.payload + item.born_ns)) | 1;
}

// Each lane's input. Lanes past the end get one that yields nothing.
__device__ __forceinline__ queue_input queue_input_at(const queue_job &job, uint32_t first,
                                                      uint32_t end)
{
    uint32_t index = first + threadIdx.x % 32;
    return index < end ? job.inputs[index] : queue_input{};
}

__device__ __forceinline__ queue_item queue_make_item(const queue_job &job, uint32_t id)
{
    GPUSYNC_SYNC_POINT();
    queue_item item = {id, scramble(id + job.seed), (uint32_t)gpusync::global_time_ns()};
    item.seal = seal_of(item);
    return item;
}

// For a whole warp, the `rank`th of the producers that share the inputs from `first` up to `end`.
// The warp calls emit(has_item, item) together, until that returns false.
template <class Emit>
__device__ __forceinline__ void queue_produce(const queue_job &job, uint32_t rank, uint32_t first,
                                              uint32_t end, Emit emit)
{
    for (first += 32 * rank; first < end; first += 32 * job.producers) {
        queue_input input = queue_input_at(job, first, end);
        for (uint32_t made = 0; __any_sync(~0U, made < input.count); made++)
            if (!emit(made < input.count, queue_make_item(job, input.first_id + made)))
                return;
    }
}

// For one lane. True if this item ends the whole job.
__device__ __forceinline__ bool queue_consume(const queue_job &job, const queue_item &item)
{
    uint32_t latency_ns = (uint32_t)gpusync::global_time_ns() - item.born_ns;
    work_for(job.work_ns);
    bool whole = item.id < job.items && item.seal == seal_of(item);
    queue_receipt *receipt = &job.receipts[whole ? item.id : job.items];
    if (job.counts_deliveries) {
        atomicAdd(whole ? &receipt->deliveries : &receipt->torn, 1U);
        atomicAdd(&receipt->payload_sum, item.payload);
    } else {
        *receipt = {item.payload, whole, !whole, latency_ns};
    }
    return whole && item.id + 1 == job.end_at;
}
