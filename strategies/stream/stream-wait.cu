// Each packet's copy and kernel are queued before it comes, behind a wait for a word of mapped
// memory. Sending is then only a store, and no kernel spins. The host still pays for the launches,
// but between packets.
//
// Ordering: the host releases the word, and the stream runs nothing until it has seen it.
// Progress: CUDA may make any call wait for the stream, which here is waiting for its caller.
// Under initcheck it does deadlock, once the process has run any other case.
#include "known_packet.cuh"

#include <gpusync/stream_gate.cuh>

struct gated_launcher {
    launcher queued; // first, for launcher_has_room
    stream_gate gate;
    uint32_t *announced; // mapped: how many packets have been sent
};

static cudaError_t queue_behind_gate(const gated_launcher &self, uint32_t number)
{
    const launcher &queued = self.queued;
    cudaError_t status = self.gate.hold(first_stream(queued), self.announced, number + 1);
    if (status != cudaSuccess)
        return status;
    return queued.job.same_length
               ? enqueue_known(queued, expected_packet(queued, number, queued.job.capacity))
               : enqueue_packet(queued, number, queued.job.capacity);
}

static void *start(trial *trial, const stream_job *job, cudaStream_t stream)
{
    auto transport = stream_settle_transport(trial, usual_launch_transport(job), through_memory);
    gated_launcher *self = on_host<gated_launcher>(trial);
    *self = {open_direct_launcher(trial, job, stream, transport, job->same_length),
             {},
             mapped<uint32_t>(trial, 1, "the count of packets")};
    settle_copy_order(trial, self->queued, job->same_length, 256 << 10);
    if (CUDA_OK(trial, self->gate.load()))
        CUDA_OK(trial, queue_behind_gate(*self, 0));
    return self;
}

// One packet ahead, so that the GPU is already waiting when this one comes.
static cudaError_t queue_next(void *state, uint32_t number)
{
    const gated_launcher *self = static_cast<gated_launcher *>(state);
    return number + 1 < self->queued.job.packets ? queue_behind_gate(*self, number + 1)
                                                 : cudaSuccess;
}

static cudaError_t send_packet(void *state, stream_packet packet)
{
    const gated_launcher *self = static_cast<gated_launcher *>(state);
    (self->queued.job.same_length ? place_packet : write_packet)(self->queued, packet);
    store_release<system_scope>(self->announced, packet.number + 1);
    return cudaSuccess;
}

static const stream_strategy stream_wait = {
    .about = {.name = "stream-wait",
              .summary = "Launches queued ahead, each behind cuStreamWaitValue32",
              .progress = PROGRESS_IN_PRACTICE,
              .axes = launcher_axes,
              .sanitized_alone = true,
              .relaunches = true},
    .open = start,
    .has_room = launcher_has_room,
    .send = send_packet,
    .prepare = queue_next,
    .usual_transport = usual_launch_transport,
};
REGISTER_STRATEGY(stream_scenario, stream_wait)
