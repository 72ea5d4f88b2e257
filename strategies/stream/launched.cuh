// What a launch for each packet enqueues, whether directly or as a graph. The packet's number and
// length come from its buffer's header, so the same arguments serve each lap of the ring.
#pragma once

#include "feed.cuh"

struct launcher {
    packet_feed feed; // first, for feed_has_room
    stream_job job;
    cudaStream_t stream;
};

__device__ __forceinline__ stream_packet packet_in(packet_buffer *buffer)
{
    uint64_t header = buffer->doorbell;
    return {buffer->words(), tagged_data(header), tagged_number(header)};
}

// The copy is over before the kernel starts, so a spare block hands the host's buffer back at once.
static __global__ void serve_copy(stream_job job, packet_ring ring, packet_buffer *buffer)
{
    stream_packet packet = packet_in(buffer);
    if (packet.length == end_of_stream)
        return;
    if (blockIdx.x < job.transforms)
        stream_serve(job, packet);
    else if (threadIdx.x == 0)
        ring.hand_back(packet.number);
}

static __global__ void serve_mapped(stream_job job, packet_ring ring, packet_buffer *buffer)
{
    stream_packet packet = packet_in(buffer);
    if (packet.length == end_of_stream)
        return;
    stream_serve(job, packet);
    ring.leave(packet.number, job.transforms);
}

static launcher open_launcher(trial *trial, const stream_job *job, cudaStream_t stream, bool copied)
{
    preload(trial, copied ? serve_copy : serve_mapped, job->threads);
    // The stream orders each copy after the kernel before it, so one device buffer is enough.
    return {{open_ring(trial, job), device_buffers(trial, job, 1), copied}, *job, stream};
}

static void write_packet(const launcher &self, stream_packet packet)
{
    self.feed.ring.fill(packet.number, packet.words, packet.length);
    self.feed.ring.announce(packet.number, packet.length);
}

static cudaError_t enqueue_packet(const launcher &self, uint32_t number, uint32_t length)
{
    const stream_job &job = self.job;
    packet_buffer *on_host = self.feed.ring.buffers.for_packet(number);
    if (!self.feed.copied)
        return launch(serve_mapped, {job.transforms, job.threads, self.stream}, job, self.feed.ring,
                      on_host);
    packet_buffer *on_device = self.feed.on_device.for_packet(number);
    cudaError_t status =
        cudaMemcpyAsync(on_device, on_host, sizeof *on_host + length * sizeof(uint32_t),
                        cudaMemcpyHostToDevice, self.stream);
    if (status != cudaSuccess)
        return status;
    return launch(serve_copy, {job.transforms + 1, job.threads, self.stream}, job, self.feed.ring,
                  on_device);
}
