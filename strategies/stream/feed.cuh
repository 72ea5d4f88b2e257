// The host's half of the strategies that send packets through a packet_ring.
#pragma once

#include "stream/serve.cuh"

#include <gpusync/packet_ring.cuh>

using namespace gpusync;

constexpr unsigned mapped_or_copy = 1 << TRANSPORT_MAPPED | 1 << TRANSPORT_COPY;

// Kernels take it by value.
struct packet_feed {
    packet_ring ring;
    buffer_array on_device; // where blocks read packets that were copied or relayed
    bool copied;
    bool from_source; // a copy reads the packet where it arrived, and not from the ring
    cudaStream_t copies;
};

inline buffer_array device_buffers(trial *trial, const stream_job *job, uint32_t count)
{
    size_t bytes = count * buffer_array::bytes_each(job->capacity);
    return {on_device<char>(trial, bytes, "the device's buffers"), count, job->capacity};
}

inline packet_ring open_ring(trial *trial, const stream_job *job)
{
    size_t bytes = job->depth * buffer_array::bytes_each(job->capacity);
    return {
        .buffers = {mapped<char>(trial, bytes, "the host's buffers"), job->depth, job->capacity},
        .returned = mapped<uint32_t>(trial, job->depth, "the returned buffers"),
        .leavers = on_device<uint32_t>(trial, job->depth, "the counts of finished readers"),
    };
}

// A relay block fetches a packet sooner than the copy engine, unless it is large and the host need
// not move it first.
inline stream_transport usual_transport(const stream_job *job)
{
    return job->pinned && job->capacity * sizeof(uint32_t) > 64 << 10 ? TRANSPORT_COPY
                                                                      : TRANSPORT_MAPPED;
}

// For a kernel that is already running when packets come.
inline packet_feed *open_feed(trial *trial, const stream_job *job, stream_transport usual)
{
    packet_feed *feed = on_host<packet_feed>(trial);
    feed->copied = stream_settle_transport(trial, usual, mapped_or_copy) == TRANSPORT_COPY;
    feed->from_source = feed->copied && job->pinned;
    feed->ring = open_ring(trial, job);
    feed->on_device = device_buffers(trial, job, job->depth < 2 ? 2 : job->depth);
    if (feed->copied) {
        // CUDA does not promise to run a copy beside a kernel.
        trial_forgo_guarantee(trial);
        feed->copies = device_stream(trial);
    }
    return feed;
}

inline packet_feed *open_feed(trial *trial, const stream_job *job)
{
    return open_feed(trial, job, usual_transport(job));
}

inline bool feed_has_room(void *self, uint32_t number)
{
    return static_cast<packet_feed *>(self)->ring.has_room(number);
}

inline cudaError_t feed_send(void *self, stream_packet packet)
{
    const packet_feed *feed = static_cast<packet_feed *>(self);
    if (!feed->from_source)
        feed->ring.fill(packet.number, packet.words, packet.length);
    cudaError_t status = cudaSuccess;
    if (feed->copied) {
        status = cudaMemcpyAsync(
            feed->on_device.for_packet(packet.number)->words(),
            feed->from_source ? packet.words
                              : feed->ring.buffers.for_packet(packet.number)->words(),
            packet.length * sizeof(uint32_t), cudaMemcpyHostToDevice, feed->copies);
        if (status == cudaSuccess)
            status = cudaStreamSynchronize(feed->copies);
    }
    feed->ring.announce(packet.number, packet.length);
    return status;
}

inline void feed_close(void *self, uint32_t count)
{
    static_cast<packet_feed *>(self)->ring.close(count);
}
