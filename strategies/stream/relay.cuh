// The device's half of a packet_feed. Every block that polls the host slows all the others by about
// a microsecond, so one extra block, the relay, reads the host once and leaves the packet in device
// memory; or, for one that is read in place, its address. A strategy supplies what orders that
// before the other blocks' reads.
#pragma once

#include "feed.cuh"

inline grid_shape grid_with_relay(const stream_job *job, cudaStream_t stream)
{
    return {job->transforms + 1, job->threads, stream};
}

__device__ __forceinline__ bool is_relay(const stream_job &job)
{
    return blockIdx.x == job.transforms;
}

// Thread 0 calls `wait`, and the whole block gets the length that it returns.
template <class Wait>
__device__ __forceinline__ uint32_t wait_as_block(Wait wait)
{
    __shared__ uint32_t length;
    if (threadIdx.x == 0)
        length = wait();
    __syncthreads();
    return length;
}

// For a whole block: where the packet lies in the host's memory, unless it was copied.
template <class Pause = no_pause>
__device__ __forceinline__ located_packet await_doorbell(const stream_job &job,
                                                         const packet_feed &feed, uint32_t number,
                                                         Pause pause = {})
{
    packet_buffer *buffer = feed.ring.buffers.for_packet(number);
    if (feed.is_located())
        return await_location<system_scope>(buffer, number, job.watchdog, pause);
    return {buffer->words(),
            wait_as_block([&] { return feed.ring.wait(number, job.watchdog, pause); })};
}

// For a whole block. Returns where the other blocks will read the packet.
__device__ __forceinline__ located_packet stage_packet(const packet_feed &feed, uint32_t number,
                                                       located_packet packet)
{
    packet_buffer *staged = feed.on_device.for_packet(number);
    if (threadIdx.x == 0)
        staged->doorbell = tagged_word(number, packet.length);
    if (feed.in_place) {
        uint64_t address = reinterpret_cast<uint64_t>(packet.words);
        if (threadIdx.x < 2)
            staged->address[threadIdx.x] =
                tagged_word(number, (uint32_t)(address >> 32 * threadIdx.x));
        return packet;
    }
    if (!feed.copied && packet.length != end_of_stream)
        fetch_located(packet, staged, threadIdx.x, blockDim.x);
    return {staged->words(), packet.length};
}

// The same for a packet in the ring.
__device__ __forceinline__ void stage_packet(const packet_feed &feed, uint32_t number,
                                             uint32_t length)
{
    stage_packet(feed, number, {feed.ring.buffers.for_packet(number)->words(), length});
}

// A wait that gives up is staged as the end of the stream, so that no block is left stranded.
template <class Pause = no_pause>
__device__ __forceinline__ located_packet relay_packet(const stream_job &job,
                                                       const packet_feed &feed, uint32_t number,
                                                       Pause pause = {})
{
    return stage_packet(feed, number, await_doorbell(job, feed, number, pause));
}

// For every block, after the grid has met. False at the end of the stream.
// The device has at least two buffers, so the relay can stage the next packet meanwhile: it cannot
// come back to this one before the next meeting.
__device__ __forceinline__ bool serve_staged(const stream_job &job, const packet_feed &feed,
                                             uint32_t number)
{
    packet_buffer *staged = feed.on_device.for_packet(number);
    uint32_t length = tagged_data(staged->doorbell);
    const uint32_t *words =
        feed.in_place ? words_named_by(staged, staged->words()) : staged->words();
    if (length == end_of_stream)
        return false;
    if (is_relay(job))
        return true;
    stream_serve(job, {words, length, number});
    if (feed.copied || feed.in_place)
        feed.ring.leave(number, job.transforms);
    else if (blockIdx.x == 0 && threadIdx.x == 0)
        feed.ring.hand_back(number); // only the relay read it, and did so before the meeting
    return true;
}

// The `open` of a strategy whose kernel needs only the job and the feed.
template <auto Kernel>
void *open_with_relay(trial *trial, const stream_job *job, cudaStream_t stream)
{
    packet_feed *feed = open_feed(trial, job);
    start_resident(trial, Kernel, grid_with_relay(job, stream), *job, *feed);
    return feed;
}
