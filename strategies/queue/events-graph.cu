// The kernels and events of `events`, captured as one CUDA graph, so the host makes one call.
//
// Ordering: each event becomes an edge, and a node sees all that the nodes before it wrote.
// Progress: no kernel ever waits.
#include "batches.cuh"

constexpr uint32_t most_batches = 50000;

static enqueuer start(trial *trial, const queue_job *job, cudaStream_t stream)
{
    batch_pipeline pipeline = open_batches(trial, job, stream);
    if (pipeline.batches > most_batches)
        trial_fail(trial, VERDICT_SKIPPED,
                   "its graph has two nodes a batch, and at most %u batches; raise the capacity",
                   most_batches);
    if (!device_begin_graph(trial, stream))
        return {};
    // The producers' stream joins the capture by waiting for it.
    if (pipeline.batches && CUDA_OK(trial, cudaEventRecord(pipeline.filled, stream)) &&
        CUDA_OK(trial, cudaStreamWaitEvent(pipeline.producing, pipeline.filled)))
        CUDA_OK(trial, pipeline.enqueue());
    cudaGraphExec_t graph = device_end_graph(trial, stream);
    return when_timed(trial, [=] { return cudaGraphLaunch(graph, stream); });
}

static const queue_strategy table = {
    .about = {.name = "events-graph",
              .summary = "The batches of events, as one graph",
              .progress = PROGRESS_GUARANTEED,
              .uses_graphs = true},
    .open = start,
};
REGISTER_STRATEGY(queue_scenario, table)
