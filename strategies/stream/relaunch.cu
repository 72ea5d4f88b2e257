// A kernel launch for each packet. A small packet rides in the launch as an argument, which saves
// the copy and needs no buffer; a larger one is copied ahead of its kernel. Nothing waits for the
// stream: the host watches for the answers, as it does for every strategy.
//
// Ordering: a launch publishes what the host wrote before it, and a stream runs its work in order.
// Progress: no kernel ever waits.
#include "launched.cuh"

// A launch pays for every byte of its arguments, so there are two sizes. All must fit in 4 KiB.
constexpr uint32_t few_words = 128;
constexpr uint32_t most_words = 960;

template <uint32_t Words>
struct alignas(16) carried {
    uint32_t words[Words];
};

template <uint32_t Words>
static __global__ void serve_argument(stream_job job, uint32_t length, uint32_t number,
                                      const __grid_constant__ carried<Words> packet)
{
    stream_serve(job, {packet.words, length, number});
}

template <uint32_t Words>
static cudaError_t launch_carrying(const launcher &self, stream_packet packet)
{
    carried<Words> argument;
    memcpy(argument.words, packet.words, packet.length * sizeof(uint32_t));
    return launch(serve_argument<Words>, {self.job.transforms, self.job.threads, self.stream},
                  self.job, packet.length, packet.number, argument);
}

static __global__ void serve_pointer(stream_job job, stream_packet packet)
{
    stream_serve(job, packet);
}

// A packet that is already pinned needs no buffer on the host.
static cudaError_t launch_from_source(const launcher &self, stream_packet packet)
{
    uint32_t *on_device = self.feed.on_device.for_packet(packet.number)->words();
    cudaError_t status = cudaMemcpyAsync(on_device, packet.words, packet.length * sizeof(uint32_t),
                                         cudaMemcpyHostToDevice, self.stream);
    packet.words = on_device;
    return status == cudaSuccess
               ? launch(serve_pointer, {self.job.transforms, self.job.threads, self.stream},
                        self.job, packet)
               : status;
}

struct relauncher {
    launcher buffered;
    bool as_argument;
};

static void *start(trial *trial, const stream_job *job, cudaStream_t stream)
{
    bool fits = job->capacity <= most_words;
    auto transport = stream_settle_transport(trial, fits ? TRANSPORT_ARGUMENT : TRANSPORT_COPY,
                                             mapped_or_copy | 1 << TRANSPORT_ARGUMENT);
    if (transport == TRANSPORT_ARGUMENT && !fits)
        trial_fail(trial, VERDICT_SKIPPED, "an argument carries packets of up to %zu bytes",
                   sizeof(carried<most_words>));
    preload(trial, serve_argument<few_words>, job->threads);
    preload(trial, serve_argument<most_words>, job->threads);
    preload(trial, serve_pointer, job->threads);
    relauncher *self = on_host<relauncher>(trial);
    *self = {open_launcher(trial, job, stream, transport == TRANSPORT_COPY),
             transport == TRANSPORT_ARGUMENT};
    self->buffered.feed.from_source = transport == TRANSPORT_COPY && job->pinned;
    return self;
}

static bool has_room(void *state, uint32_t number)
{
    const relauncher *self = static_cast<relauncher *>(state);
    return self->as_argument || self->buffered.feed.from_source ||
           self->buffered.feed.ring.has_room(number);
}

static cudaError_t send_packet(void *state, stream_packet packet)
{
    const relauncher *self = static_cast<relauncher *>(state);
    if (self->as_argument)
        return packet.length <= few_words ? launch_carrying<few_words>(self->buffered, packet)
                                          : launch_carrying<most_words>(self->buffered, packet);
    if (self->buffered.feed.from_source)
        return launch_from_source(self->buffered, packet);
    write_packet(self->buffered, packet);
    return enqueue_packet(self->buffered, packet.number, packet.length);
}

static const stream_strategy relaunch = {
    .about = {.name = "relaunch",
              .summary = "A kernel launch for each packet",
              .progress = PROGRESS_GUARANTEED},
    .open = start,
    .has_room = has_room,
    .send = send_packet,
};
REGISTER_STRATEGY(stream_scenario, relaunch)
