// relaunch's copy and kernel as a CUDA graph, so that a packet costs one call. Each buffer has its
// own graph, built and uploaded beforehand, and no node is ever updated.
//
// Ordering: a graph launch publishes what the host wrote before it, and graphs in a stream run in
// order. Progress: no kernel ever waits.
#include "launched.cuh"

struct graph_launcher {
    launcher recorded; // first, for feed_has_room
    cudaGraphExec_t *graphs;
};

static void *start(trial *trial, const stream_job *job, cudaStream_t stream)
{
    bool copied = stream_settle_transport(trial, TRANSPORT_COPY, mapped_or_copy) == TRANSPORT_COPY;
    graph_launcher *self = on_host<graph_launcher>(trial);
    *self = {open_launcher(trial, job, stream, copied),
             on_host<cudaGraphExec_t>(trial, job->depth)};
    for (uint32_t buffer = 0; buffer < job->depth && device_begin_graph(trial, stream); buffer++) {
        CUDA_OK(trial, enqueue_packet(self->recorded, buffer, job->capacity));
        self->graphs[buffer] = device_end_graph(trial, stream);
    }
    return self;
}

static cudaError_t send_packet(void *state, stream_packet packet)
{
    const graph_launcher *self = static_cast<graph_launcher *>(state);
    write_packet(self->recorded, packet);
    return cudaGraphLaunch(self->graphs[packet.number % self->recorded.job.depth],
                           self->recorded.stream);
}

static const stream_strategy graph = {
    .about = {.name = "graph",
              .summary = "A CUDA graph launch for each packet",
              .progress = PROGRESS_GUARANTEED,
              .uses_graphs = true},
    .open = start,
    .has_room = feed_has_room,
    .send = send_packet,
};
REGISTER_STRATEGY(stream_scenario, graph)
