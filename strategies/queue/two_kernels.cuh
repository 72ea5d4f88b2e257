// A kernel for each role, in two streams.
#pragma once

#include "ring.cuh"

static __global__ void producers(queue_job job, item_queue queue)
{
    be_producer(job, queue, blockIdx.x);
}

static __global__ void consumers(queue_job job, item_queue queue)
{
    be_consumer(job, queue);
}

// Both must have been loaded: a first launch can wait for the device, and so for its own partner.
static enqueuer side_by_side(trial *trial, const queue_job &job, cudaStream_t stream,
                             bool consumers_first)
{
    device_launches_return_early(trial, "each of these two kernels waits for the other");
    item_queue queue = open_queue(trial, &job);
    cudaStream_t beside = device_stream(trial);
    cudaEvent_t ended = device_event(trial);
    return when_timed(trial, [=] {
        launch(consumers_first ? consumers : producers,
               {consumers_first ? job.consumers : job.producers, 32, beside}, job, queue);
        launch(consumers_first ? producers : consumers,
               {consumers_first ? job.producers : job.consumers, 32, stream}, job, queue);
        cudaEventRecord(ended, beside);
        cudaStreamWaitEvent(stream, ended);
        return cudaGetLastError();
    });
}
