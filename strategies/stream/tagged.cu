// One persistent kernel with no flag, barrier or fence. The packet's number travels in every
// 8-byte word; a warp for each slot polls the host and passes the words on through device memory;
// each block polls those, unpacks them into shared memory and serves the packet.
//
// Ordering: none is needed, since a word cannot tear and proves its own age. A slot is rewritten
// only after every block has answered with a digest of what it read there.
// Progress: a cooperative launch keeps all blocks resident.
#include "stream/serve.cuh"

#include <gpusync/tagged_channel.cuh>

using namespace gpusync;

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

static void *start(trial *trial, const stream_job *job, cudaStream_t stream)
{
    stream_settle_transport(trial, TRANSPORT_MAPPED, 1 << TRANSPORT_MAPPED);
    if (job->capacity * sizeof(uint32_t) > most_bytes)
        trial_fail(trial, VERDICT_SKIPPED, "it carries packets of up to %u bytes", most_bytes);

    size_t words = tagged_channel::words(job->depth, job->capacity);
    tagged_channel *channel = on_host<tagged_channel>(trial);
    *channel = {mapped<uint64_t>(trial, words, "the host's slots"),
                on_device<uint64_t>(trial, words, "the device's slots"), job->depth, job->capacity};
    uint32_t room = device_capacity(trial, serve_stream, job->threads);
    uint32_t relays = room > job->transforms ? min(room - job->transforms, job->depth) : 1;
    start_resident(trial, serve_stream, {job->transforms + relays, job->threads, stream}, *job,
                   *channel);
    return channel;
}

static cudaError_t send_packet(void *self, stream_packet packet)
{
    static_cast<tagged_channel *>(self)->send(packet.number, packet.words, packet.length);
    return cudaSuccess;
}

static void stop(void *self, uint32_t count)
{
    static_cast<tagged_channel *>(self)->close(count);
}

static const stream_strategy tagged = {
    .about = {.name = "tagged",
              .summary = "A persistent kernel; the sequence number travels in the data",
              .progress = PROGRESS_GUARANTEED,
              .needs = FEATURE_COOPERATIVE_LAUNCH},
    .open = start,
    .send = send_packet,
    .close = stop,
};
REGISTER_STRATEGY(stream_scenario, tagged)
