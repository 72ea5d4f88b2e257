// Batches through two halves of a buffer. A producer kernel fills one half in one stream while a
// consumer kernel empties the other in a second, and events keep each off the other's half.
#pragma once

#include "ring.cuh"

struct item_batch {
    queue_item *items;
    uint32_t *count;
    uint32_t *stopped;
};

static __global__ void fill_batch(queue_job job, item_batch batch, uint32_t first_input,
                                  uint32_t end)
{
    if (__any_sync(~0U, load_relaxed<device_scope>(batch.stopped) != 0))
        return;
    queue_produce(job, blockIdx.x, first_input, end, [&](bool has_item, const queue_item &item) {
        uint32_t place = item_queue::draw(batch.count, has_item);
        if (has_item)
            batch.items[place] = item;
        return true;
    });
}

static __global__ void empty_batch(queue_job job, item_batch batch)
{
    uint32_t count = *batch.count;
    for (uint32_t place = blockIdx.x * 32 + threadIdx.x; place < count; place += gridDim.x * 32)
        if (queue_consume(job, batch.items[place]))
            store_relaxed<device_scope>(batch.stopped, 1);
}

struct batch_pipeline {
    queue_job job;
    uint32_t inputs_each;
    uint32_t batches;
    queue_item *items;
    uint32_t *counts;
    uint32_t *stopped;
    cudaStream_t producing;
    cudaStream_t consuming;
    cudaEvent_t filled;
    cudaEvent_t emptied[2];

    cudaError_t enqueue() const
    {
        for (uint32_t number = 0; number < batches; number++) {
            item_batch batch = {items + (size_t)(number % 2) * (job.capacity / 2), counts + number,
                                stopped};
            uint32_t first = number * inputs_each;
            if (number >= 2)
                cudaStreamWaitEvent(producing, emptied[number % 2]);
            launch(fill_batch, {job.producers, 32, producing}, job, batch, first,
                   min(first + inputs_each, job.input_count));
            cudaEventRecord(filled, producing);
            cudaStreamWaitEvent(consuming, filled);
            launch(empty_batch, {job.consumers, 32, consuming}, job, batch);
            cudaEventRecord(emptied[number % 2], consuming);
        }
        return cudaGetLastError();
    }
};

inline batch_pipeline open_batches(trial *trial, const queue_job *job, cudaStream_t stream)
{
    // The host cannot know the yield, so a batch is as many inputs as are sure to fit.
    uint32_t inputs_each = job->capacity / 2 / job->yield;
    uint32_t batches = (job->input_count + inputs_each - 1) / inputs_each;
    preload(trial, fill_batch, 32);
    preload(trial, empty_batch, 32);
    return {*job,
            inputs_each,
            batches,
            on_device<queue_item>(trial, job->capacity, "the batches' items"),
            on_device<uint32_t>(trial, batches, "the batches' counts"),
            on_device<uint32_t>(trial, 1, "the stop flag"),
            device_stream(trial),
            stream,
            device_event(trial),
            {device_event(trial), device_event(trial)}};
}
