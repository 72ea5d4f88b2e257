// What a launch for each packet enqueues, whether directly or as a graph. There is no relay, so
// `mapped` and `in-place` are the same: every block reads the host's memory.
#pragma once

#include "feed.cuh"

struct launcher {
    packet_feed feed; // first, for feed_has_room
    stream_job job;
    cudaStream_t stream;
    cudaEvent_t copy_done; // only if copies overlap kernels, from the stream `feed.copies`
    bool skips_ring;       // so there is nothing to hand back
};

inline bool launcher_has_room(void *self, uint32_t number)
{
    return static_cast<launcher *>(self)->skips_ring || feed_has_room(self, number);
}

inline void write_packet(const launcher &self, stream_packet packet)
{
    if (self.feed.from_source) {
        announce_location(self.feed.ring, packet.number, {packet.words, packet.length});
    } else {
        self.feed.ring.fill(packet.number, packet.words, packet.length);
        self.feed.ring.announce(packet.number, packet.length);
    }
}

// For work that is enqueued before its packet's length is known. The length and the number come
// from the buffer's header, so the same arguments serve each lap of the ring.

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

static __global__ void serve_mapped(stream_job job, packet_ring ring, packet_buffer *header)
{
    stream_packet packet = packet_in(header);
    packet.words = words_named_by(header, ring.buffers.for_packet(packet.number)->words());
    if (packet.length == end_of_stream)
        return;
    stream_serve(job, packet);
    ring.leave(packet.number, job.transforms);
}

// A copy engine must be told a length ahead. This kernel reads it, and copies no more.
static __global__ void copy_by_header(packet_buffer *on_host, packet_buffer *on_device)
{
    __shared__ located_packet packet;
    if (threadIdx.x == 0) {
        uint64_t doorbell = on_host->doorbell;
        packet = {words_named_by(on_host, on_host->words()), tagged_data(doorbell)};
        if (blockIdx.x == 0)
            on_device->doorbell = doorbell;
    }
    __syncthreads();
    if (packet.length != end_of_stream)
        fetch_located(packet, on_device, blockIdx.x * blockDim.x + threadIdx.x,
                      gridDim.x * blockDim.x);
}

// A copy of so few bytes takes no longer than a copy of none.
constexpr uint32_t small_copy_words = 4096;
constexpr uint32_t copying_threads = 256;

inline cudaError_t enqueue_packet(const launcher &self, uint32_t number, uint32_t longest)
{
    constexpr uint32_t most_copying_blocks = 16; // each one's read of the header delays the next
    const stream_job &job = self.job;
    const packet_feed &feed = self.feed;
    packet_buffer *on_host = feed.ring.buffers.for_packet(number);
    packet_buffer *on_device = feed.on_device.for_packet(number);
    uint32_t words = feed.copied ? longest : 0;
    bool by_kernel =
        feed.copied && (feed.from_source || (!job.same_length && words > small_copy_words));
    cudaError_t status =
        by_kernel ? launch(copy_by_header,
                           {min(1 + words / small_copy_words, most_copying_blocks), copying_threads,
                            self.stream},
                           on_host, on_device)
                  : cudaMemcpyAsync(on_device, on_host, sizeof *on_host + words * sizeof(uint32_t),
                                    cudaMemcpyHostToDevice, self.stream);
    if (status != cudaSuccess)
        return status;
    return launch(feed.copied ? serve_copy : serve_mapped,
                  {job.transforms + feed.copied, job.threads, self.stream}, job, feed.ring,
                  on_device);
}

inline launcher open_launcher(trial *trial, const stream_job *job, cudaStream_t stream, bool copied)
{
    preload(trial, copied ? serve_copy : serve_mapped, job->threads);
    preload(trial, copy_by_header, copying_threads);
    // The stream orders each copy after the kernel before it, so one device buffer is enough.
    return {{open_ring(trial, job), device_buffers(trial, job, 1), copied}, *job, stream};
}
