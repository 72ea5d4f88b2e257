#include "simulator/runtime/streams.h"

#include "simulator/machine/findings.h"
#include "simulator/machine/grids.h"
#include "simulator/machine/spinning.h"
#include "simulator/runtime/captures.h"
#include "simulator/runtime/errors.h"

static cudaStream_t stream_new(enum stream_kind kind)
{
    cudaStream_t stream = MACHINE_NEW(struct CUstream_st);
    stream->kind = machine.current->block ? STREAM_ON_DEVICE : kind;
    if (!machine.current->block)
        MACHINE_APPEND(runtime.streams, runtime.stream_count, stream);
    stream->number =
        machine.current->block ? UINT32_MAX - runtime.device_stream_count++ : runtime.stream_count;
    return stream;
}

cudaStream_t stream_resolve(cudaStream_t handle)
{
    struct block *block = machine.current->block;
    if (handle == cudaStreamTailLaunch)
        return &runtime.tail_launch;
    if (handle == cudaStreamFireAndForget)
        return &runtime.fire_and_forget;
    if (!block && (!handle || handle == cudaStreamLegacy))
        return &runtime.legacy;
    if (handle && handle != cudaStreamLegacy && handle != cudaStreamPerThread) {
        check_not_destroyed(handle->is_destroyed, "a stream");
        return handle;
    }
    cudaStream_t *implicit = block ? &block->null_stream : &runtime.per_thread;
    if (!*implicit)
        *implicit = stream_new(STREAM_BLOCKING);
    return *implicit;
}

// The legacy stream and the blocking streams take turns.
static void follow_stream(struct operation *operation, cudaStream_t stream)
{
    for (size_t i = 0; i < runtime.stream_count && stream->kind == STREAM_LEGACY; i++)
        if (runtime.streams[i]->kind == STREAM_BLOCKING)
            operation_follow(operation, runtime.streams[i]->last);
    if (stream->kind == STREAM_BLOCKING)
        operation_follow(operation, runtime.legacy.last);
    operation_follow(operation, stream->last);
}

// `first` sees what its caller has done; the stream goes on after `last`.
static void append(cudaStream_t stream, struct operation *first, struct operation *last)
{
    struct grid *parent = machine.current->block ? machine.current->block->grid : NULL;
    if (parent && stream == &runtime.tail_launch) {
        operation_follow(first, parent->family);
        operation_follow(first, parent->last_tail);
        parent->last_tail = last;
    } else if (parent) {
        operation_follow(parent->family, last);
    }
    if (stream != &runtime.tail_launch && stream != &runtime.fire_and_forget)
        stream->last = last;
    operation_inform(first);
    spin_progress();
    operation_submit(first);
}

// A kernel that is loaded by its first launch does not start until the device has finished all
// earlier work. That is no ordering to count on, so it learns nothing.
static void await_loading(struct task *task)
{
    task->loading = operation_new(NULL, NULL);
    task->loading->tells_nothing = true;
    operation_follow(task->loading, runtime.legacy.last);
    for (size_t i = 0; i < runtime.stream_count; i++)
        operation_follow(task->loading, runtime.streams[i]->last);
    operation_submit(task->loading);
    operation_follow(task->running, task->loading);
}

static void enqueue_kernel(cudaStream_t stream, const struct work *work, struct task_origin origin)
{
    struct grid *grid = grid_new(&work->launch, origin);
    const struct grid *primary = stream->last_grid;
    if (work->launch.is_programmatic && primary && primary->complete == stream->last) {
        grid->primary = primary->complete;
        operation_follow(grid->task.running, primary->trigger);
        operation_follow(grid->complete, primary->complete);
    } else {
        follow_stream(grid->task.running, stream);
    }
    if (work->must_load && machine.scheduler.policy.loading_waits)
        await_loading(&grid->task);
    stream->last_grid = grid;
    append(stream, grid->task.running, grid->complete);
}

static void enqueue_operation(cudaStream_t stream, struct operation *operation)
{
    follow_stream(operation, stream);
    append(stream, operation, operation);
}

void stream_await(cudaStream_t stream, struct operation *earlier)
{
    struct operation *marker = operation_new(NULL, NULL);
    operation_follow(marker, earlier);
    enqueue_operation(stream, marker);
}

static void reach_event(struct operation *recorded)
{
    ((cudaEvent_t)recorded->payload)->reached_ns = machine.scheduler.now_ns;
    operation_finish(recorded, (struct clock){0});
}

void stream_enqueue(cudaStream_t stream, struct work work)
{
    const struct task_origin origin = {stream->number, stream->kind, work.site};
    if (stream->capture) {
        work.must_load = false; // instantiating a graph loads its kernels
        capture_work(stream, work);
    } else if (work.kind == WORK_KERNEL) {
        enqueue_kernel(stream, &work, origin);
    } else if (work.kind == WORK_COPY) {
        enqueue_operation(stream, copy_new(&work.copy, origin)->running);
    } else if (work.kind == WORK_RECORD) {
        work.event->captured_in = NULL;
        work.event->recorded = operation_new(reach_event, work.event);
        enqueue_operation(stream, work.event->recorded);
    } else {
        stream_await(stream, work.event->recorded);
    }
}

static void refuse_on_device(void)
{
    if (machine.current->block)
        CONCLUDE(FINDING_UNSUPPORTED, .text = "waiting for a stream or the device in device code");
}

void stream_wait(cudaStream_t stream)
{
    refuse_on_device();
    for (size_t i = 0; i < runtime.stream_count && stream->kind == STREAM_LEGACY; i++)
        if (runtime.streams[i]->kind == STREAM_BLOCKING)
            operation_wait(runtime.streams[i]->last, WAIT_STREAM);
    operation_wait(stream->last, WAIT_STREAM);
}

void streams_wait_for_all(enum wait wait)
{
    refuse_on_device();
    operation_wait(runtime.legacy.last, wait);
    for (size_t i = 0; i < runtime.stream_count; i++)
        operation_wait(runtime.streams[i]->last, wait);
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags)
{
    RUNTIME_CALL;
    if (!stream || flags > cudaStreamNonBlocking)
        return outcome(cudaErrorInvalidValue);
    *stream = stream_new(flags ? STREAM_NON_BLOCKING : STREAM_BLOCKING);
    return cudaSuccess;
}

cudaError_t cudaStreamCreate(cudaStream_t *stream)
{
    RUNTIME_CALL;
    return cudaStreamCreateWithFlags(stream, cudaStreamDefault);
}

// Its work goes on.
cudaError_t cudaStreamDestroy(cudaStream_t stream)
{
    RUNTIME_CALL;
    if (stream_resolve(stream) != stream)
        return outcome(cudaErrorInvalidResourceHandle);
    stream->is_destroyed = true;
    return cudaSuccess;
}

cudaError_t cudaStreamQuery(cudaStream_t stream)
{
    RUNTIME_CALL;
    refuse_on_device();
    stream = stream_resolve(stream);
    cudaError_t status = capture_allows_waiting(stream);
    if (status != cudaSuccess)
        return outcome(status);
    dispatcher_prompt();
    spin_poll(SUBJECT_OPERATIONS, true);
    for (size_t i = 0; i < runtime.stream_count && stream->kind == STREAM_LEGACY; i++)
        if (runtime.streams[i]->kind == STREAM_BLOCKING &&
            !operation_query(runtime.streams[i]->last))
            return cudaErrorNotReady;
    return operation_query(stream->last) ? cudaSuccess : cudaErrorNotReady;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream)
{
    RUNTIME_CALL;
    stream = stream_resolve(stream);
    cudaError_t status = capture_allows_waiting(stream);
    if (status == cudaSuccess)
        stream_wait(stream);
    return outcome(status);
}

cudaError_t cudaDeviceSynchronize(void)
{
    RUNTIME_CALL;
    cudaError_t status = capture_allows_waiting(NULL);
    if (status == cudaSuccess)
        streams_wait_for_all(WAIT_DEVICE);
    return outcome(status);
}
