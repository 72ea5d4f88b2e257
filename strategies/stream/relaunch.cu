// A kernel launch for each packet. A small packet rides in the launch as an argument, which saves
// the copy and needs no buffer. A larger one is read in place, or is copied ahead of its kernel,
// and beside the kernel before it. Nothing waits for the stream: the host watches for the answers,
// as it does for every strategy.
//
// Ordering: a launch publishes what the host wrote before it, and a stream runs its work in order.
// An event orders a copy in another stream before its kernel.
// Progress: no kernel ever waits.
#include "known_packet.cuh"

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

struct relauncher {
    launcher buffered; // first, for launcher_has_room
    bool as_argument;
};

static stream_transport quickest_transport(const stream_job *job)
{
    if (job->capacity <= most_words)
        return TRANSPORT_ARGUMENT;
    return job->pinned && capacity_in_bytes(job) > 1 << 20 ? TRANSPORT_COPY
                                                           : usual_launch_transport(job);
}

static void *start(trial *trial, const stream_job *job, cudaStream_t stream)
{
    auto transport = stream_settle_transport(trial, quickest_transport(job),
                                             through_memory | 1 << TRANSPORT_ARGUMENT);
    if (transport == TRANSPORT_ARGUMENT && job->capacity > most_words)
        trial_fail(trial, VERDICT_SKIPPED, "an argument carries packets of up to %zu bytes",
                   sizeof(carried<most_words>));
    preload(trial, serve_argument<few_words>, job->threads);
    preload(trial, serve_argument<most_words>, job->threads);
    relauncher *self = on_host<relauncher>(trial);
    *self = {open_direct_launcher(trial, job, stream, transport, true),
             transport == TRANSPORT_ARGUMENT};
    self->buffered.skips_ring |= self->as_argument;
    settle_copy_order(trial, self->buffered, true, 64 << 10);
    return self;
}

static cudaError_t send_packet(void *state, stream_packet packet)
{
    const relauncher *self = static_cast<relauncher *>(state);
    if (self->as_argument)
        return packet.length <= few_words ? launch_carrying<few_words>(self->buffered, packet)
                                          : launch_carrying<most_words>(self->buffered, packet);
    place_packet(self->buffered, packet);
    return enqueue_known(self->buffered,
                         expected_packet(self->buffered, packet.number, packet.length));
}

static const stream_strategy relaunch = {
    .about = {.name = "relaunch",
              .summary = "A kernel launch for each packet",
              .progress = PROGRESS_GUARANTEED,
              .axes = launcher_axes,
              .relaunches = true},
    .open = start,
    .has_room = launcher_has_room,
    .send = send_packet,
    .usual_transport = quickest_transport,
};
REGISTER_STRATEGY(stream_scenario, relaunch)
