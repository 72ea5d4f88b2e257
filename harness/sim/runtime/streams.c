// Streams and events: what each piece of work must follow.
#include "sim/machine/parking.h"
#include "sim/machine/schedule.h"
#include "sim/model/arena.h"
#include "sim/runtime/runtime.h"

static struct CUstream_st legacy_stream;
struct CUstream_st sim_per_thread_stream, sim_tail_launch_stream, sim_fire_and_forget_stream;

// Those that have had work, apart from the legacy stream.
static cudaStream_t *streams;
static size_t stream_count;

static cudaStream_t resolve(cudaStream_t stream)
{
    struct block *block = current->block;
    if (stream || !block)
        return stream ? stream : &legacy_stream;
    if (!block->null_stream)
        block->null_stream = ARENA_NEW(struct CUstream_st);
    return block->null_stream;
}

// The legacy stream and the blocking streams take turns.
static void follow_stream(struct operation *operation, cudaStream_t stream)
{
    for (size_t i = 0; i < stream_count && stream == &legacy_stream; i++)
        if (!streams[i]->non_blocking)
            operation_follow(operation, streams[i]->last);
    if (!stream->non_blocking && !current->block)
        operation_follow(operation, legacy_stream.last);
    operation_follow(operation, stream->last);
}

// Submits `first`, which sees what its caller has done; the stream goes on after `last`.
static void append(cudaStream_t stream, struct operation *first, struct operation *last)
{
    if (stream != &legacy_stream && !stream->listed && !current->block) {
        streams = arena_grow(streams, stream_count, sizeof(cudaStream_t));
        streams[stream_count++] = stream;
        stream->listed = true;
    }
    stream->last = last;
    first->clock = clock_join(first->clock, order_publish(&current->actor));
    parking_progress();
    operation_submit(first);
}

static void follow_tail(struct grid *parent, struct operation *first, struct operation *last)
{
    operation_follow(first, parent->family);
    operation_follow(first, parent->last_tail);
    parent->last_tail = last;
}

static void enqueue_kernel(cudaStream_t stream, const struct sim_launch *launch)
{
    struct grid *grid = grid_new(launch);
    struct grid *parent = current->block ? current->block->grid : NULL;
    struct grid *primary = stream->last_grid;
    if (parent && stream == cudaStreamTailLaunch) {
        follow_tail(parent, grid->running, grid->complete);
    } else if (launch->programmatic && primary && primary->complete == stream->last) {
        grid->primary = primary->complete;
        operation_follow(grid->running, primary->trigger);
        operation_follow(grid->complete, primary->complete);
    } else if (stream != cudaStreamFireAndForget) {
        follow_stream(grid->running, stream);
    }
    if (parent && stream != cudaStreamTailLaunch)
        operation_follow(parent->family, grid->complete);
    stream->last_grid = grid;
    append(stream, grid->running, grid->complete);
}

static void run_transfer(void *context)
{
    struct operation *operation = context;
    const struct work *work = operation->payload;
    work->transfer(work->context);
    operation_finish(operation,
                     clock_raise(NULL, current->actor.id, current->actor.id + 1, UINT32_MAX));
}

static void start_transfer(struct operation *operation)
{
    thread_start_agent("a copy or memset", operation->clock, run_transfer, operation);
}

void stream_enqueue(cudaStream_t stream, struct work work)
{
    stream = resolve(stream);
    if (stream->capture) {
        capture_work(stream, work);
    } else if (work.launch.kernel) {
        enqueue_kernel(stream, &work.launch);
    } else {
        struct work *kept = ARENA_NEW(struct work);
        *kept = work;
        struct operation *transfer = operation_new(start_transfer, kept);
        if (current->block && stream == cudaStreamTailLaunch) // in the body of a WHILE node
            follow_tail(current->block->grid, transfer, transfer);
        else
            follow_stream(transfer, stream);
        append(stream, transfer, transfer);
    }
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags)
{
    SIM_ENTRY;
    *stream = ARENA_NEW(struct CUstream_st);
    (*stream)->non_blocking = flags & cudaStreamNonBlocking;
    return cudaSuccess;
}

cudaError_t cudaStreamCreate(cudaStream_t *stream)
{
    return cudaStreamCreateWithFlags(stream, cudaStreamDefault);
}

cudaError_t cudaStreamDestroy(cudaStream_t stream)
{
    return check_handle(stream);
}

// Some of what the stream has yet to do; or else its last work, which may be NULL.
static struct operation *outstanding(cudaStream_t stream)
{
    if (current->block)
        sim_refuse("waiting for a stream in device code");
    if (stream)
        return stream->last;
    for (size_t i = 0; i < stream_count; i++)
        if (!streams[i]->non_blocking && !operation_query(streams[i]->last))
            return streams[i]->last;
    return legacy_stream.last;
}

cudaError_t cudaStreamQuery(cudaStream_t stream)
{
    SIM_ENTRY;
    parking_poll(SUBJECT_OPERATIONS, true);
    return operation_query(outstanding(stream)) ? cudaSuccess : cudaErrorNotReady;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream)
{
    SIM_ENTRY;
    while (!operation_query(outstanding(stream)))
        operation_wait(outstanding(stream), "a stream");
    return cudaSuccess;
}

cudaError_t cudaDeviceSynchronize(void)
{
    SIM_ENTRY;
    if (current->block)
        sim_refuse("waiting for the device in device code");
    operation_wait(legacy_stream.last, "the device");
    for (size_t i = 0; i < stream_count; i++)
        operation_wait(streams[i]->last, "the device");
    return cudaSuccess;
}

cudaError_t cudaDeviceReset(void)
{
    return cudaDeviceSynchronize();
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags)
{
    SIM_ENTRY;
    (void)flags;
    *event = ARENA_NEW(struct CUevent_st);
    return cudaSuccess;
}

cudaError_t cudaEventCreate(cudaEvent_t *event)
{
    return cudaEventCreateWithFlags(event, cudaEventDefault);
}

cudaError_t cudaEventDestroy(cudaEvent_t event)
{
    return check_handle(event);
}

static void append_marker(cudaStream_t stream, struct operation *marker)
{
    stream = resolve(stream);
    follow_stream(marker, stream);
    append(stream, marker, marker);
}

static void reach_event(struct operation *recorded)
{
    ((cudaEvent_t)recorded->payload)->reached_ns = virtual_ns();
    operation_finish(recorded, NULL);
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream)
{
    SIM_ENTRY;
    if (stream && stream->capture) {
        capture_record(stream, event);
        return cudaSuccess;
    }
    event->captured_in = NULL;
    event->recorded = operation_new(reach_event, event);
    append_marker(stream, event->recorded);
    return cudaSuccess;
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags)
{
    SIM_ENTRY;
    (void)flags;
    if (event->captured_in || (stream && stream->capture))
        return runtime_status(capture_wait(stream, event));
    struct operation *marker = operation_new(NULL, NULL);
    operation_follow(marker, event->recorded);
    append_marker(stream, marker);
    return cudaSuccess;
}

cudaError_t cudaEventQuery(cudaEvent_t event)
{
    SIM_ENTRY;
    parking_poll(SUBJECT_OPERATIONS, true);
    return operation_query(event->recorded) ? cudaSuccess : cudaErrorNotReady;
}

cudaError_t cudaEventSynchronize(cudaEvent_t event)
{
    SIM_ENTRY;
    operation_wait(event->recorded, "an event");
    return cudaSuccess;
}

// Virtual time, so that a program which times itself still runs.
cudaError_t cudaEventElapsedTime(float *ms, cudaEvent_t start, cudaEvent_t end)
{
    if (!start->recorded || !end->recorded)
        return runtime_status(cudaErrorInvalidValue);
    if (!start->recorded->finished || !end->recorded->finished)
        return cudaErrorNotReady;
    *ms = (float)(int64_t)(end->reached_ns - start->reached_ns) * 1e-6F;
    return cudaSuccess;
}
