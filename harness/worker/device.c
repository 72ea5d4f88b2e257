#include "base/base.h"
#include "base/names.h"
#include "worker/backend.h"

#include <gpusync/device.h>
#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

bool device_check(struct trial *trial, cudaError_t status, const char *call)
{
    if (status != cudaSuccess)
        trial_fail(trial, VERDICT_ERROR, "%.*s failed: %s (%s)", (int)strcspn(call, "("), call,
                   cudaGetErrorString(status), cudaGetErrorName(status));
    return trial_ok(trial);
}

static bool allocated(struct trial *trial, cudaError_t status, size_t bytes, const char *name)
{
    if (status != cudaErrorMemoryAllocation)
        return device_check(trial, status, "an allocation");
    cudaGetLastError();
    return trial_fail(trial, VERDICT_SKIPPED, "no room for the %zu MiB of %s", bytes >> 20, name);
}

static void free_device(void *memory)
{
    cudaFree(memory);
}

void *device_allocate(struct trial *trial, size_t bytes, const char *name)
{
    void *memory = NULL;
    if (!trial_ok(trial) || !allocated(trial, cudaMalloc(&memory, bytes ? bytes : 1), bytes, name))
        return NULL;
    trial_defer(trial, free_device, memory);
    backend_name_buffer(memory, name);
    return device_fill(trial, memory, 0, bytes) ? memory : NULL;
}

static void free_mapped(void *memory)
{
    cudaFreeHost(memory);
}

void *device_allocate_mapped(struct trial *trial, size_t bytes, const char *name)
{
    void *memory = NULL;
    if (!trial_ok(trial) ||
        !allocated(trial, cudaHostAlloc(&memory, bytes, cudaHostAllocMapped), bytes, name))
        return NULL;
    trial_defer(trial, free_mapped, memory);
    backend_name_buffer(memory, name);
    return memset(memory, 0, bytes);
}

bool device_fill(struct trial *trial, void *to, int byte, size_t bytes)
{
    return trial_ok(trial) && CUDA_OK(trial, cudaMemset(to, byte, bytes)) &&
           CUDA_OK(trial, cudaStreamSynchronize(NULL));
}

bool device_copy(struct trial *trial, void *to, const void *from, size_t bytes)
{
    return trial_ok(trial) && CUDA_OK(trial, cudaMemcpy(to, from, bytes, cudaMemcpyDefault)) &&
           CUDA_OK(trial, cudaStreamSynchronize(NULL));
}

void *device_upload(struct trial *trial, const void *from, size_t bytes, const char *name)
{
    void *copy = device_allocate(trial, bytes, name);
    return device_copy(trial, copy, from, bytes) ? copy : NULL;
}

// Launches cost more in a stream that is new, which a real program's is not. So trials hand theirs
// on.
static cudaStream_t *idle_streams;
static size_t idle_count;

static void hand_on_stream(void *stream)
{
    idle_streams = reallocate(idle_streams, idle_count + 1, sizeof(cudaStream_t));
    idle_streams[idle_count++] = stream;
}

cudaStream_t device_stream(struct trial *trial)
{
    if (!trial_ok(trial))
        return NULL;
    cudaStream_t stream = idle_count ? idle_streams[--idle_count] : NULL;
    if (stream || CUDA_OK(trial, cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking)))
        trial_defer(trial, hand_on_stream, stream);
    return stream;
}

static void destroy_event(void *event)
{
    cudaEventDestroy(event);
}

cudaEvent_t device_event(struct trial *trial)
{
    cudaEvent_t event = NULL;
    if (trial_ok(trial) && CUDA_OK(trial, cudaEventCreateWithFlags(&event, cudaEventDisableTiming)))
        trial_defer(trial, destroy_event, event);
    return event;
}

bool device_begin_graph(struct trial *trial, cudaStream_t stream)
{
    return trial_ok(trial) &&
           CUDA_OK(trial, cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal));
}

static void destroy_graph(void *graph)
{
    cudaGraphExecDestroy(graph);
}

cudaGraphExec_t device_end_graph(struct trial *trial, cudaStream_t stream)
{
    cudaGraph_t captured = NULL;
    CUDA_OK(trial, cudaStreamEndCapture(stream, &captured));
    return device_ready_graph(trial, captured, stream);
}

cudaGraphExec_t device_ready_graph(struct trial *trial, cudaGraph_t built, cudaStream_t stream)
{
    cudaGraphExec_t graph = NULL;
    if (!trial_ok(trial) || !CUDA_OK(trial, cudaGraphInstantiateWithFlags(&graph, built, 0)))
        return NULL;
    cudaGraphDestroy(built);
    trial_defer(trial, destroy_graph, graph);
    bool ready = CUDA_OK(trial, cudaGraphUpload(graph, stream)) &&
                 CUDA_OK(trial, cudaStreamSynchronize(stream));
    return ready ? graph : NULL;
}

bool device_launches_return_early(struct trial *trial, const char *what)
{
    if (backend_launches_block())
        trial_fail(trial, VERDICT_SKIPPED,
                   "CUDA_LAUNCH_BLOCKING is set, so a launch returns only when its kernel has "
                   "ended, and %s; unset it",
                   what);
    return trial_ok(trial);
}

static uint32_t attribute(struct trial *trial, enum cudaDeviceAttr name)
{
    int device = 0;
    int value = 0;
    if (CUDA_OK(trial, cudaGetDevice(&device)))
        CUDA_OK(trial, cudaDeviceGetAttribute(&value, name, device));
    return (uint32_t)value;
}

uint32_t device_multiprocessors(struct trial *trial)
{
    return attribute(trial, cudaDevAttrMultiProcessorCount);
}

uint32_t device_half_multiprocessor(struct trial *trial)
{
    return MIN(attribute(trial, cudaDevAttrMaxThreadsPerMultiProcessor) / 2,
               attribute(trial, cudaDevAttrMaxThreadsPerBlock));
}

uint32_t device_full_grid(struct trial *trial, uint32_t threads)
{
    uint32_t by_threads = attribute(trial, cudaDevAttrMaxThreadsPerMultiProcessor) / threads;
    uint32_t by_blocks = attribute(trial, cudaDevAttrMaxBlocksPerMultiprocessor);
    return (by_threads < by_blocks ? by_threads : by_blocks) * device_multiprocessors(trial);
}

uint32_t device_capacity(struct trial *trial, const void *kernel, uint32_t threads)
{
    struct cudaFuncAttributes attributes;
    if (!trial_ok(trial) || !CUDA_OK(trial, cudaFuncGetAttributes(&attributes, kernel)))
        return 0;
    // Older code runs on a newer GPU, but its kernels were compiled without their wait.
    const unsigned of_sm_90 =
        trial->strategy ? trial->strategy->needs & (FEATURE_DEPENDENT_LAUNCH | FEATURE_CLUSTERS)
                        : 0;
    if (of_sm_90 && attributes.ptxVersion < 90) {
        AUTO_FREE char *features = feature_names(of_sm_90);
        trial_fail(trial, VERDICT_SKIPPED,
                   "its code was built for sm_%d, which lacks %s; add 90 to gpu_architectures",
                   attributes.ptxVersion, features);
        return 0;
    }
    int each = 0;
    CUDA_OK(trial, cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, kernel, (int)threads, 0));
    if (each == 0)
        trial_fail(trial, VERDICT_SKIPPED, "a block of this kernel holds %d threads, not %" PRIu32,
                   attributes.maxThreadsPerBlock, threads);
    return (uint32_t)each * (trial->own_multiprocessors ? trial->own_multiprocessors
                                                        : device_multiprocessors(trial));
}

bool device_holds(struct trial *trial, const void *kernel, uint32_t blocks, uint32_t threads)
{
    uint32_t capacity = device_capacity(trial, kernel, threads);
    return blocks <= capacity ||
           trial_fail(trial, VERDICT_SKIPPED,
                      "needs %" PRIu32 " blocks of %" PRIu32 " threads at once; %" PRIu32 " fit",
                      blocks, threads, capacity);
}
