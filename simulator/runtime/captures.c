#include "simulator/runtime/captures.h"

cudaError_t capture_ruin(cudaGraph_t graph, cudaError_t status)
{
    if (graph)
        graph->is_ruined = true;
    return status;
}

static bool has_blocking_stream(const struct CUgraph_st *graph)
{
    for (size_t i = 0; i < graph->stream_count; i++)
        if (graph->streams[i]->kind == STREAM_BLOCKING)
            return true;
    return false;
}

cudaError_t capture_allows_work(cudaStream_t stream)
{
    if (stream->capture)
        return stream->capture->is_ruined ? cudaErrorStreamCaptureInvalidated : cudaSuccess;
    cudaError_t status = cudaSuccess;
    for (size_t i = 0; i < runtime.capture_count && stream->kind == STREAM_LEGACY; i++)
        if (has_blocking_stream(runtime.captures[i]))
            status = capture_ruin(runtime.captures[i], cudaErrorStreamCaptureImplicit);
    return status;
}

static cudaError_t ruin_captures(bool relaxed_too)
{
    cudaError_t status = cudaSuccess;
    for (size_t i = 0; i < runtime.capture_count; i++)
        if (relaxed_too || !runtime.captures[i]->is_relaxed)
            status = capture_ruin(runtime.captures[i], cudaErrorStreamCaptureUnsupported);
    return status;
}

cudaError_t capture_allows_unsafe_call(void)
{
    return ruin_captures(false);
}

cudaError_t capture_allows_waiting(cudaStream_t stream)
{
    if (!stream)
        return ruin_captures(true);
    if (stream->capture)
        return capture_ruin(stream->capture, cudaErrorStreamCaptureUnsupported);
    cudaError_t status = capture_allows_work(stream);
    return status != cudaSuccess ? status : capture_allows_unsafe_call();
}

void capture_work(cudaStream_t stream, struct work work)
{
    work.branch = stream->branch;
    MACHINE_APPEND(stream->capture->work, stream->capture->count, work);
}

static void join(cudaStream_t stream, cudaGraph_t graph)
{
    stream->capture = graph;
    stream->branch = NULL;
    if (graph->stream_count > 0) {
        stream->branch = MACHINE_NEW(struct CUstream_st);
        *stream->branch = (struct CUstream_st){stream->number, STREAM_GRAPH_BRANCH};
    }
    MACHINE_APPEND(graph->streams, graph->stream_count, stream);
}

void capture_record(cudaStream_t stream, cudaEvent_t event)
{
    event->captured_in = stream->capture;
    event->edge = MACHINE_NEW(struct CUevent_st);
    capture_work(stream, (struct work){WORK_RECORD, .event = event->edge});
}

cudaError_t capture_wait(cudaStream_t stream, cudaEvent_t event)
{
    cudaGraph_t graph = event->captured_in;
    if (!graph)
        return event->recorded ? capture_ruin(stream->capture, cudaErrorStreamCaptureIsolation)
                               : cudaSuccess;
    if (graph->stream_count == 0)
        return cudaErrorInvalidValue;
    if (stream->kind == STREAM_LEGACY)
        return capture_ruin(graph, cudaErrorStreamCaptureImplicit);
    if (!stream->capture)
        join(stream, graph);
    if (stream->capture != graph)
        return capture_ruin(graph, capture_ruin(stream->capture, cudaErrorStreamCaptureMerge));
    capture_work(stream, (struct work){WORK_AWAIT, .event = event->edge});
    return cudaSuccess;
}

cudaError_t capture_begin(cudaStream_t stream, enum cudaStreamCaptureMode mode)
{
    if (stream->kind == STREAM_LEGACY)
        return cudaErrorStreamCaptureUnsupported;
    if (stream->capture)
        return cudaErrorIllegalState;
    cudaGraph_t graph = MACHINE_NEW(struct CUgraph_st);
    graph->is_relaxed = mode == cudaStreamCaptureModeRelaxed;
    MACHINE_APPEND(runtime.captures, runtime.capture_count, graph);
    join(stream, graph);
    return cudaSuccess;
}

// Whether the first stream waits, at one remove or more, for all work of the others.
static bool branches_are_joined(const struct CUgraph_st *graph)
{
    for (size_t i = graph->count; i-- > 0;) {
        const struct work *work = &graph->work[i];
        bool leads_to_end = !work->branch || work->branch->leads_to_end;
        if (work->kind == WORK_AWAIT)
            work->event->leads_to_end |= leads_to_end;
        else if (work->kind == WORK_RECORD && work->branch)
            work->branch->leads_to_end |= work->event->leads_to_end;
        else if (!leads_to_end)
            return false;
    }
    return true;
}

cudaError_t capture_end(cudaStream_t stream, cudaGraph_t *graph)
{
    cudaGraph_t captured = stream->capture;
    *graph = NULL;
    if (!captured)
        return cudaErrorIllegalState;
    if (stream->branch)
        return capture_ruin(captured, cudaErrorStreamCaptureUnmatched);
    while (captured->stream_count > 0)
        captured->streams[--captured->stream_count]->capture = NULL;
    for (size_t i = 0; i < runtime.capture_count; i++)
        if (runtime.captures[i] == captured)
            runtime.captures[i] = runtime.captures[--runtime.capture_count];
    if (captured->is_ruined)
        return cudaErrorStreamCaptureInvalidated;
    if (!branches_are_joined(captured))
        return cudaErrorStreamCaptureUnjoined;
    *graph = captured;
    return cudaSuccess;
}
