// The launch of a packet whose place and length are known when it is enqueued, and so need no
// header.
#pragma once

#include "launched.cuh"

enum copy_order { COPIES_SERIAL, COPIES_OVERLAPPED };
inline constexpr const char *copy_order_names[] = {"serial", "overlapped", nullptr};
inline constexpr axis launcher_axes[] = {
    {.name = "copies",
     .summary = "whether a packet's copy runs beside the kernel before it",
     .usual = AXIS_AUTOMATIC,
     .small = AXIS_AUTOMATIC,
     .choices = copy_order_names,
     .optional = true},
    {}};

enum handing_back { HAND_BACK_NOTHING, HAND_BACK_BY_SPARE_BLOCK, HAND_BACK_ON_LEAVING };

// A graph's arguments never change, so there each block counts the packets that it has `served`.
static __global__ void serve_known(stream_job job, packet_ring ring, stream_packet packet,
                                   handing_back handing, uint32_t *served)
{
    if (served)
        packet.number = served[blockIdx.x];
    if (blockIdx.x < job.transforms)
        stream_serve(job, packet);
    else if (threadIdx.x == 0)
        ring.hand_back(packet.number);
    if (handing == HAND_BACK_ON_LEAVING)
        ring.leave(packet.number, job.transforms);
    if (served) {
        __syncthreads();
        if (threadIdx.x == 0)
            served[blockIdx.x] = packet.number + 1;
    }
}

// Where a packet will be, once it has come and the host has done what it must with it.
inline stream_packet expected_packet(const launcher &self, uint32_t number, uint32_t length)
{
    const stream_job &job = self.job;
    return {self.feed.from_source ? job.sources + (size_t)(number % job.source_count) * job.capacity
                                  : self.feed.ring.buffers.for_packet(number)->words(),
            length, number};
}

inline void place_packet(const launcher &self, stream_packet packet)
{
    if (!self.feed.from_source)
        self.feed.ring.fill(packet.number, packet.words, packet.length);
}

// The stream of a packet's first step.
inline cudaStream_t first_stream(const launcher &self)
{
    return self.copy_done ? self.feed.copies : self.stream;
}

inline cudaError_t enqueue_known(const launcher &self, stream_packet packet,
                                 uint32_t *served = nullptr)
{
    const packet_feed &feed = self.feed;
    cudaError_t status = cudaSuccess;
    if (feed.copied) {
        uint32_t *on_device = feed.on_device.for_packet(packet.number)->words();
        status = cudaMemcpyAsync(on_device, packet.words, packet.length * sizeof(uint32_t),
                                 cudaMemcpyHostToDevice, first_stream(self));
        packet.words = on_device;
    }
    if (self.copy_done && status == cudaSuccess)
        status = cudaEventRecord(self.copy_done, feed.copies);
    if (self.copy_done && status == cudaSuccess)
        status = cudaStreamWaitEvent(self.stream, self.copy_done);
    if (status != cudaSuccess)
        return status;
    // A device buffer that the next copy may overlap is free only when the blocks have left it.
    handing_back handing = self.skips_ring                  ? HAND_BACK_NOTHING
                           : feed.copied && !self.copy_done ? HAND_BACK_BY_SPARE_BLOCK
                                                            : HAND_BACK_ON_LEAVING;
    uint32_t blocks = self.job.transforms + (handing == HAND_BACK_BY_SPARE_BLOCK);
    return launch(serve_known, {blocks, self.job.threads, self.stream}, self.job, feed.ring, packet,
                  handing, served);
}

// The copy engine is slow to start, and then a tenth faster than blocks that read the host.
inline stream_transport usual_launch_transport(const stream_job *job)
{
    return job->sliced && capacity_in_bytes(job) <= 4 << 20 ? TRANSPORT_IN_PLACE : TRANSPORT_COPY;
}

// It takes a pinned packet from where it arrived. `known` says which of enqueue_known and
// enqueue_packet it is for.
inline launcher open_direct_launcher(trial *trial, const stream_job *job, cudaStream_t stream,
                                     stream_transport transport, bool known)
{
    launcher self = open_launcher(trial, job, stream, transport == TRANSPORT_COPY);
    self.feed.from_source = job->pinned;
    self.skips_ring = job->pinned && known;
    preload(trial, serve_known, job->threads);
    return self;
}

// For a strategy that has launcher_axes. Under `worth_bytes`, the events add more to a packet's
// latency than the overlap is worth.
inline void settle_copy_order(trial *trial, launcher &self, bool known, size_t worth_bytes)
{
    bool possible = known && self.feed.copied;
    bool pays = self.job.depth > 1 &&
                (capacity_in_bytes(&self.job) >= worth_bytes || self.job.work_ns >= 4000);
    if (trial_settle_axis(trial, "copies", possible && pays) != COPIES_OVERLAPPED || !possible)
        return;
    self.feed.on_device = device_buffers(trial, &self.job, std::bit_ceil(self.job.depth));
    self.feed.copies = device_stream(trial);
    self.copy_done = device_event(trial);
    self.skips_ring = false;
}
