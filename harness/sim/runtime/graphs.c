// Graphs, as recordings of a stream and of those that its events draw in.
#include "sim/machine/schedule.h"
#include "sim/model/arena.h"
#include "sim/runtime/runtime.h"

void capture_work(cudaStream_t stream, struct work work)
{
    struct CUgraph_st *graph = stream->capture;
    work.branch = stream->branch;
    graph->work = arena_grow(graph->work, graph->count, sizeof work);
    graph->work[graph->count++] = work;
}

static void join_capture(cudaStream_t stream, struct CUgraph_st *graph)
{
    stream->capture = graph;
    stream->branch = NULL;
    if (graph->stream_count > 0)
        cudaStreamCreateWithFlags(&stream->branch, cudaStreamNonBlocking);
    graph->streams = arena_grow(graph->streams, graph->stream_count, sizeof(cudaStream_t));
    graph->streams[graph->stream_count++] = stream;
}

void capture_record(cudaStream_t stream, cudaEvent_t event)
{
    event->captured_in = stream->capture;
    event->edge = ARENA_NEW(struct CUevent_st);
    capture_work(stream, (struct work){.records = event->edge});
}

cudaError_t capture_wait(cudaStream_t stream, cudaEvent_t event)
{
    struct CUgraph_st *graph = event->captured_in;
    if (!graph)
        return event->recorded ? cudaErrorStreamCaptureIsolation : cudaSuccess;
    if (!stream || graph->stream_count == 0)
        return cudaErrorInvalidValue;
    if (!stream->capture)
        join_capture(stream, graph);
    if (stream->capture != graph)
        return cudaErrorStreamCaptureMerge;
    capture_work(stream, (struct work){.awaits = event->edge});
    return cudaSuccess;
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, enum cudaStreamCaptureMode mode)
{
    SIM_ENTRY;
    (void)mode;
    if (!stream || stream->capture)
        return runtime_status(cudaErrorInvalidValue);
    join_capture(stream, ARENA_NEW(struct CUgraph_st));
    return cudaSuccess;
}

// Whether the first stream waits, at one remove or more, for all work of the others.
static bool branches_are_joined(const struct CUgraph_st *graph)
{
    for (size_t i = graph->count; i-- > 0;) {
        const struct work *work = &graph->work[i];
        bool leads_to_end = !work->branch || work->branch->leads_to_end;
        if (work->awaits)
            work->awaits->leads_to_end |= leads_to_end;
        else if (work->records && work->branch)
            work->branch->leads_to_end |= work->records->leads_to_end;
        else if (!leads_to_end)
            return false;
    }
    return true;
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph)
{
    if (!stream || !stream->capture || stream->branch)
        return runtime_status(cudaErrorInvalidValue);
    struct CUgraph_st *captured = stream->capture;
    while (captured->stream_count > 0)
        captured->streams[--captured->stream_count]->capture = NULL;
    *graph = branches_are_joined(captured) ? captured : NULL;
    return runtime_status(*graph ? cudaSuccess : cudaErrorStreamCaptureUnjoined);
}

// A recording never changes, so it serves as its own instance.
cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *ready, cudaGraph_t graph,
                                          unsigned long long flags)
{
    (void)flags;
    *ready = graph;
    return check_handle(graph);
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t graph, cudaStream_t stream)
{
    SIM_ENTRY;
    if (!graph)
        return runtime_status(cudaErrorInvalidValue);
    schedule->counts.launches++;
    for (size_t i = 0; i < graph->count; i++) {
        struct work work = graph->work[i];
        work.launch.programmatic &= i > 0; // only edges within the graph are programmatic
        cudaStream_t branch = work.branch ? work.branch : stream;
        if (work.records)
            cudaEventRecord(work.records, branch);
        else if (work.awaits)
            cudaStreamWaitEvent(branch, work.awaits, 0);
        else
            stream_enqueue(branch, work);
    }
    thread_yield();
    return cudaSuccess;
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph)
{
    return check_handle(graph);
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t graph)
{
    return check_handle(graph);
}

cudaError_t cudaGraphUpload(cudaGraphExec_t graph, cudaStream_t stream)
{
    (void)stream;
    return check_handle(graph);
}
