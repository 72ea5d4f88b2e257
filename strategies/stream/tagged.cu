// One persistent kernel with no barrier. A small packet's number travels in every 8-byte word; a
// warp for each slot polls the host and passes the words on through device memory; each block polls
// those, unpacks them into shared memory and serves the packet. Of a packet that is read in place,
// only the address and the length travel so. See gpusync/tagged_channel.cuh and
// gpusync/in_place.cuh.
//
// Ordering: tagged words need none, since one cannot tear and proves its own age. A slot is
// rewritten only after every block has answered with a digest of what it read there. An address is
// released and acquired at each hop. Progress: a cooperative launch keeps all blocks resident.
#include "feed.cuh"

#include <gpusync/tagged_channel.cuh>

// It must fit in shared memory. Tags double the bytes on the bus, so a plain buffer wins by then.
constexpr uint32_t most_bytes = 16 << 10;

static __global__ void serve_stream(stream_job job, tagged_channel channel)
{
    __shared__ uint4 unpacked[most_bytes / sizeof(uint4)];
    uint32_t *words = reinterpret_cast<uint32_t *>(unpacked);
    if (blockIdx.x >= job.transforms)
        channel.relay(blockIdx.x - job.transforms, gridDim.x - job.transforms, job.watchdog);
    else
        channel.receive(words, job.watchdog, [&](uint32_t number, uint32_t slot, uint32_t length) {
            stream_serve(job, {words, length, number}, slot);
        });
}

static __global__ void serve_in_place(stream_job job, in_place_channel channel)
{
    if (blockIdx.x == job.transforms)
        channel.relay(job.watchdog);
    else
        channel.receive(job.transforms, job.watchdog,
                        [&](uint32_t number, const uint32_t *words, uint32_t length) {
                            stream_serve(job, {words, length, number});
                        });
}

struct tagged_sender {
    bool in_place;
    bool pinned;
    tagged_channel words;
    in_place_channel addresses;
};

static tagged_channel start_with_words(trial *trial, const stream_job *job, cudaStream_t stream)
{
    if (capacity_in_bytes(job) > most_bytes)
        trial_fail(trial, VERDICT_SKIPPED,
                   "it carries packets of up to %u bytes; larger ones need -a transport=in-place",
                   most_bytes);
    size_t words = tagged_channel::words(job->depth, job->capacity);
    tagged_channel channel = {mapped<uint64_t>(trial, words, "the host's slots"),
                              on_device<uint64_t>(trial, words, "the device's slots"), job->depth,
                              job->capacity};
    uint32_t room = device_capacity(trial, serve_stream, job->threads);
    uint32_t relays = room > job->transforms ? min(room - job->transforms, job->depth) : 1;
    start_resident(trial, serve_stream, {job->transforms + relays, job->threads, stream}, *job,
                   channel);
    return channel;
}

static in_place_channel start_with_addresses(trial *trial, const stream_job *job,
                                             cudaStream_t stream)
{
    stream_job headers_only = *job;
    headers_only.capacity = 0;
    in_place_channel channel = {open_ring(trial, job->pinned ? &headers_only : job),
                                device_buffers(trial, &headers_only, job->depth)};
    start_resident(trial, serve_in_place, {job->transforms + 1, job->threads, stream}, *job,
                   channel);
    return channel;
}

static stream_transport quickest_transport(const stream_job *job)
{
    return job->sliced && capacity_in_bytes(job) > 1 << 10 ? TRANSPORT_IN_PLACE : TRANSPORT_MAPPED;
}

static void *start(trial *trial, const stream_job *job, cudaStream_t stream)
{
    auto transport = stream_settle_transport(trial, quickest_transport(job),
                                             1 << TRANSPORT_MAPPED | 1 << TRANSPORT_IN_PLACE);
    tagged_sender *self = on_host<tagged_sender>(trial);
    *self = {transport == TRANSPORT_IN_PLACE, job->pinned};
    if (self->in_place)
        self->addresses = start_with_addresses(trial, job, stream);
    else
        self->words = start_with_words(trial, job, stream);
    return self;
}

static bool has_room(void *state, uint32_t number)
{
    const tagged_sender *self = static_cast<tagged_sender *>(state);
    return !self->in_place || self->addresses.has_room(number);
}

static cudaError_t send_packet(void *state, stream_packet packet)
{
    const tagged_sender *self = static_cast<tagged_sender *>(state);
    const packet_ring &ring = self->addresses.ring;
    if (!self->in_place) {
        self->words.send(packet.number, packet.words, packet.length);
    } else if (self->pinned) {
        self->addresses.send(packet.number, packet.words, packet.length);
    } else {
        ring.fill(packet.number, packet.words, packet.length);
        self->addresses.send(packet.number, ring.buffers.for_packet(packet.number)->words(),
                             packet.length);
    }
    return cudaSuccess;
}

static void stop(void *state, uint32_t count)
{
    const tagged_sender *self = static_cast<tagged_sender *>(state);
    if (self->in_place)
        self->addresses.close(count);
    else
        self->words.close(count);
}

static const stream_strategy tagged = {
    .about = {.name = "tagged",
              .summary = "A persistent kernel; the sequence number travels in the data",
              .progress = PROGRESS_GUARANTEED,
              .needs = FEATURE_COOPERATIVE_LAUNCH},
    .open = start,
    .has_room = has_room,
    .send = send_packet,
    .close = stop,
    .usual_transport = quickest_transport,
};
REGISTER_STRATEGY(stream_scenario, tagged)
