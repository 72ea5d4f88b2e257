// Each packet's copy and kernel are queued before it comes, behind a wait for a word of mapped
// memory. Sending is then only a store, and no kernel spins. The host still pays for the launches,
// but between packets.
//
// Ordering: the host releases the word, and the stream runs nothing until it has seen it.
// Progress: CUDA may make any call wait for the stream, which here is waiting for its caller.
// Under initcheck it does deadlock, once the process has run any other case.
#include "launched.cuh"

#include <gpusync/stream_gate.cuh>

struct gated_launcher {
    launcher queued; // first, for feed_has_room
    stream_gate gate;
    uint32_t *announced; // mapped: how many packets have been sent
};

static cudaError_t queue_behind_gate(const gated_launcher &self, uint32_t number)
{
    cudaError_t status = self.gate.hold(self.queued.stream, self.announced, number + 1);
    return status == cudaSuccess ? enqueue_packet(self.queued, number, self.queued.job.capacity)
                                 : status;
}

static void *start(trial *trial, const stream_job *job, cudaStream_t stream)
{
    bool copied = stream_settle_transport(trial, TRANSPORT_COPY, mapped_or_copy) == TRANSPORT_COPY;
    gated_launcher *self = on_host<gated_launcher>(trial);
    *self = {open_launcher(trial, job, stream, copied),
             {},
             mapped<uint32_t>(trial, 1, "the count of packets")};
    if (CUDA_OK(trial, self->gate.load()))
        CUDA_OK(trial, queue_behind_gate(*self, 0));
    return self;
}

// One packet ahead, so that the GPU is already waiting when this one comes.
static cudaError_t queue_next(void *self, uint32_t number)
{
    return queue_behind_gate(*static_cast<gated_launcher *>(self), number + 1);
}

static cudaError_t send_packet(void *state, stream_packet packet)
{
    const gated_launcher *self = static_cast<gated_launcher *>(state);
    write_packet(self->queued, packet);
    store_release<system_scope>(self->announced, packet.number + 1);
    return cudaSuccess;
}

// One kernel is still queued. It finds the end of the stream in its buffer, and does nothing.
static void stop(void *state, uint32_t count)
{
    const gated_launcher *self = static_cast<gated_launcher *>(state);
    self->queued.feed.ring.close(count);
    store_release<system_scope>(self->announced, count + 1);
}

static const stream_strategy stream_wait = {
    .about = {.name = "stream-wait",
              .summary = "Launches queued ahead, each behind cuStreamWaitValue32",
              .progress = PROGRESS_IN_PRACTICE,
              .sanitized_alone = true},
    .open = start,
    .has_room = feed_has_room,
    .send = send_packet,
    .close = stop,
    .prepare = queue_next,
};
REGISTER_STRATEGY(stream_scenario, stream_wait)
