// relaunch's work as a CUDA graph, so that a packet costs one call. Each buffer that packets come
// in has its own graph, built and uploaded beforehand, and no node is ever updated. If lengths
// vary, the graph reads each from its buffer's header.
//
// Ordering: a graph launch publishes what the host wrote before it, and graphs in a stream run in
// order. Progress: no kernel ever waits.
#include "known_packet.cuh"

struct graph_launcher {
    launcher recorded; // first, for launcher_has_room
    bool has_headers;
    uint32_t count;
    cudaGraphExec_t *graphs;
};

static void *start(trial *trial, const stream_job *job, cudaStream_t stream)
{
    auto transport = stream_settle_transport(trial, usual_launch_transport(job), through_memory);
    // A header that is copied with its packet costs nothing.
    bool has_headers = !job->same_length || (transport == TRANSPORT_COPY && !job->pinned);
    uint32_t count = job->pinned && !has_headers ? job->source_count : job->depth;
    uint32_t *served = on_device<uint32_t>(trial, job->transforms, "the counts of served packets");
    graph_launcher *self = on_host<graph_launcher>(trial);
    *self = {open_direct_launcher(trial, job, stream, transport, !has_headers), has_headers, count,
             on_host<cudaGraphExec_t>(trial, count)};
    const launcher &recorded = self->recorded;
    for (uint32_t buffer = 0; buffer < count && device_begin_graph(trial, stream); buffer++) {
        device_check(
            trial,
            has_headers
                ? enqueue_packet(recorded, buffer, job->capacity)
                : enqueue_known(recorded, expected_packet(recorded, buffer, job->capacity), served),
            "capturing a packet's work");
        self->graphs[buffer] = device_end_graph(trial, stream);
    }
    return self;
}

static cudaError_t send_packet(void *state, stream_packet packet)
{
    const graph_launcher *self = static_cast<graph_launcher *>(state);
    (self->has_headers ? write_packet : place_packet)(self->recorded, packet);
    return cudaGraphLaunch(self->graphs[packet.number % self->count], self->recorded.stream);
}

static const stream_strategy graph = {
    .about = {.name = "graph",
              .summary = "A CUDA graph launch for each packet",
              .progress = PROGRESS_GUARANTEED,
              .uses_graphs = true},
    .open = start,
    .has_room = launcher_has_room,
    .send = send_packet,
    .usual_transport = usual_launch_transport,
};
REGISTER_STRATEGY(stream_scenario, graph)
