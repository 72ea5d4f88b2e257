// Graphs, as recordings of a stream and of those that its events draw in.
#include "simulator/machine/scheduler.h"
#include "simulator/runtime/captures.h"
#include "simulator/runtime/errors.h"
#include "simulator/runtime/streams.h"

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, enum cudaStreamCaptureMode mode)
{
    RUNTIME_CALL;
    return outcome(capture_begin(stream_resolve(stream), mode));
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph)
{
    RUNTIME_CALL;
    return outcome(capture_end(stream_resolve(stream), graph));
}

static bool is_graph(cudaGraph_t graph)
{
    check_not_destroyed(graph && graph->is_destroyed, "a graph");
    return graph;
}

static bool is_instance(cudaGraphExec_t instance)
{
    check_not_destroyed(instance && instance->is_destroyed, "an executable graph");
    return instance;
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *ready, cudaGraph_t graph,
                                          unsigned long long flags)
{
    RUNTIME_CALL;
    (void)flags;
    if (!is_graph(graph))
        return outcome(cudaErrorInvalidValue);
    *ready = MACHINE_NEW(struct CUgraphExec_st);
    (*ready)->graph = graph;
    return cudaSuccess;
}

static cudaError_t refusal_to_launch(cudaGraphExec_t instance, cudaStream_t stream)
{
    if (!is_instance(instance))
        return cudaErrorInvalidValue;
    return stream->capture ? capture_ruin(stream->capture, cudaErrorStreamCaptureUnsupported)
                           : capture_allows_work(stream);
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t graph, cudaStream_t stream)
{
    RUNTIME_CALL;
    stream = stream_resolve(stream);
    cudaError_t status = refusal_to_launch(graph, stream);
    if (status != cudaSuccess)
        return launch_outcome(status, REFUSAL_NONE);
    machine_report()->counts.launches++;
    // Launches of one executable graph take turns, whatever their streams.
    if (graph->last && graph->last_stream != stream)
        stream_await(stream, graph->last);
    for (size_t i = 0; i < graph->graph->count; i++) {
        struct work work = graph->graph->work[i];
        work.launch.is_programmatic &= i > 0; // only edges within the graph are programmatic
        stream_enqueue(work.branch ? work.branch : stream, work);
    }
    graph->last = stream->last;
    graph->last_stream = stream;
    thread_yield();
    return launch_outcome(cudaSuccess, REFUSAL_NONE);
}

cudaError_t cudaGraphUpload(cudaGraphExec_t graph, cudaStream_t stream)
{
    RUNTIME_CALL;
    stream_resolve(stream);
    return outcome(is_instance(graph) ? cudaSuccess : cudaErrorInvalidValue);
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph)
{
    RUNTIME_CALL;
    if (!is_graph(graph))
        return outcome(cudaErrorInvalidValue);
    graph->is_destroyed = true;
    return cudaSuccess;
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t graph)
{
    RUNTIME_CALL;
    if (!is_instance(graph))
        return outcome(cudaErrorInvalidValue);
    graph->is_destroyed = true;
    return cudaSuccess;
}
