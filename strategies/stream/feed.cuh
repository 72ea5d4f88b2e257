// The host's half of the strategies that send packets through a packet_ring.
#pragma once

#include "stream/events.cuh"
#include "stream/serve.cuh"

#include <bit>
#include <gpusync/in_place.cuh>

using namespace gpusync;

constexpr unsigned mapped_or_copy = 1 << TRANSPORT_MAPPED | 1 << TRANSPORT_COPY;
constexpr unsigned through_memory = mapped_or_copy | 1 << TRANSPORT_IN_PLACE;

// Kernels take it by value.
struct packet_feed {
    packet_ring ring;
    buffer_array on_device; // where blocks read packets that were copied or relayed
    bool copied;
    bool from_source; // the packet is read where it arrived, and the host never moves it
    cudaStream_t copies;
    bool in_place; // no relay moves it either

    // Whether the device needs the packet's address with its doorbell.
    GPUSYNC_ANYWHERE bool is_located() const { return from_source && !copied; }
};

// For a reader that is ordered after the header was written. A header that has no address is for
// the packet at `otherwise`.
__device__ __forceinline__ const uint32_t *words_named_by(const packet_buffer *header,
                                                          const uint32_t *otherwise)
{
    const uint32_t *words =
        address_from_halves(tagged_data(header->address[0]), tagged_data(header->address[1]));
    return words ? words : otherwise;
}

// For `threads` threads together.
__device__ __forceinline__ void fetch_located(located_packet packet, packet_buffer *to,
                                              uint32_t thread, uint32_t threads)
{
    uint4 *fetched = reinterpret_cast<uint4 *>(to->words());
    stream_for_each_event(reinterpret_cast<const uint4 *>(packet.words),
                          packet.length / STREAM_EVENT_WORDS, thread, threads,
                          [=](uint32_t i, uint4 event) { fetched[i] = event; });
}

inline size_t capacity_in_bytes(const stream_job *job)
{
    return job->capacity * sizeof(uint32_t);
}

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
    return job->pinned && capacity_in_bytes(job) > 64 << 10 ? TRANSPORT_COPY : TRANSPORT_MAPPED;
}

// For a kernel that is already running when packets come, and looks for them in the ring or, if
// they are copied, in the device's buffers.
inline packet_feed *open_feed(trial *trial, const stream_job *job, stream_transport usual,
                              unsigned supported = mapped_or_copy)
{
    packet_feed *feed = on_host<packet_feed>(trial);
    feed->copied = stream_settle_transport(trial, usual, supported) == TRANSPORT_COPY;
    feed->from_source = feed->copied && job->pinned;
    feed->ring = open_ring(trial, job);
    // A power of two, so that no two packets in a row share one when their numbers wrap.
    feed->on_device = device_buffers(trial, job, std::bit_ceil(max(job->depth, 2U)));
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

// A relay that reads pinned packets where they lie keeps up with the copy engine for longer. Slices
// need no relay, unless they are so small that many share a line.
inline stream_transport usual_direct_transport(const stream_job *job)
{
    size_t bytes = capacity_in_bytes(job);
    if (job->pinned && bytes > (job->sliced ? 4 << 20 : 1 << 20))
        return TRANSPORT_COPY;
    return job->sliced && bytes > 4 << 10 ? TRANSPORT_IN_PLACE : TRANSPORT_MAPPED;
}

// For a kernel that follows each doorbell to its packet, as await_doorbell does.
inline packet_feed *open_direct_feed(trial *trial, const stream_job *job)
{
    packet_feed *feed = open_feed(trial, job, usual_direct_transport(job), through_memory);
    feed->from_source = job->pinned;
    feed->in_place = trial_axis(trial, "transport") == TRANSPORT_IN_PLACE;
    return feed;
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
    if (feed->is_located())
        announce_location(feed->ring, packet.number, {packet.words, packet.length});
    else
        feed->ring.announce(packet.number, packet.length);
    return status;
}

inline void feed_close(void *self, uint32_t count)
{
    const packet_feed *feed = static_cast<packet_feed *>(self);
    if (feed->is_located())
        announce_location(feed->ring, count, {nullptr, end_of_stream});
    else
        feed->ring.close(count);
}
