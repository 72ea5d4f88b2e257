// One graph launch for the whole stream. A WHILE node repeats two kernels: one block waits for the
// host's doorbell and stages the packet, and then an ordinary grid, of any size, serves it.
//
// Ordering: the first kernel acquires the doorbell at system scope, and a node sees all that the
// node before it wrote.
// Progress: the only wait is for the host, and nothing else has to be resident meanwhile.
#include "relay.cuh"

#include <gpusync/graph_loop.cuh>

// racecheck takes all passes of a node for one run of its kernel, and wants a barrier between them.
__device__ __forceinline__ void end_pass()
{
    __syncthreads();
}

// A graph's arguments never change, so the count of packets is kept in device memory.
static __global__ void await_packet(stream_job job, packet_feed feed, uint32_t *staged_count,
                                    graph_loop loop)
{
    uint32_t number = *staged_count;
    uint32_t length = relay_packet(job, feed, number).length;
    end_pass();
    if (threadIdx.x != 0)
        return;
    *staged_count = number + 1;
    if (length == end_of_stream)
        loop.stop();
}

static __global__ void serve_packet(stream_job job, packet_feed feed, const uint32_t *staged_count)
{
    serve_staged(job, feed, *staged_count - 1);
    end_pass();
}

static void *start(trial *trial, const stream_job *job, cudaStream_t stream)
{
    packet_feed *feed = open_direct_feed(trial, job);
    uint32_t *staged_count = on_device<uint32_t>(trial, 1, "the count of staged packets");
    graph_loop loop = {};
    if (!preload(trial, await_packet, job->threads) ||
        !preload(trial, serve_packet, job->threads) || !CUDA_OK(trial, loop.begin_body(stream)))
        return nullptr;
    CUDA_OK(trial,
            launch(await_packet, {1, job->threads, stream}, *job, *feed, staged_count, loop));
    CUDA_OK(trial, launch(serve_packet, {job->transforms, job->threads, stream}, *job, *feed,
                          staged_count));
    CUDA_OK(trial, loop.end_body(stream));
    if (cudaGraphExec_t ready = device_ready_graph(trial, loop.graph, stream))
        CUDA_OK(trial, cudaGraphLaunch(ready, stream));
    return feed;
}

static const stream_strategy graph_while = {
    .about = {.name = "graph-while",
              .summary = "One graph whose WHILE node waits for each packet and serves it",
              .progress = PROGRESS_GUARANTEED,
              .needs = FEATURE_CONDITIONAL_NODES,
              .uses_graphs = true},
    .open = start,
    .has_room = feed_has_room,
    .send = feed_send,
    .close = feed_close,
    .usual_transport = usual_direct_transport,
};
REGISTER_STRATEGY(stream_scenario, graph_while)
