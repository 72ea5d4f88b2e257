#include "feeding/kernel_stream.h"

#include "common/launch.cuh"
#include "feeding/laps.cuh"

#include <unistd.h>

constexpr uint32_t neighbour_threads = 256;
constexpr uint32_t waves = 4; // of blocks, in a kernel that computes
constexpr uint32_t laps_a_block = 4;

static __global__ void FULL_OCCUPANCY neighbour_kernel(const uint4 *streamed, uint32_t *sink)
{
    uint32_t sum = streamed ? memory_lap(streamed, blockIdx.x, gridDim.x, 0) : threadIdx.x;
    for (uint32_t lap = 0; lap < laps_a_block && !streamed; lap++)
        sum += compute_lap(sum);
    if (sum == UINT32_MAX) // so that the compiler keeps the work
        *sink = sum;
}

// It is timed from the end of its first kernel to the end of its last.
static void *keep_launching(void *context)
{
    kernel_stream *self = static_cast<kernel_stream *>(context);
    cudaError_t status = cudaSetDevice(self->device);
    uint64_t first_ns = 0;
    for (uint32_t launched = 0; status == cudaSuccess; launched++) {
        cudaEvent_t ended = self->ended[launched % kernels_queued];
        if (launched >= kernels_queued)
            status = cudaEventSynchronize(ended);
        if (launched == kernels_queued) {
            first_ns = trial_now_ns();
            __atomic_store_n(&self->is_running, true, __ATOMIC_RELEASE);
        }
        if (launched > kernels_queued && __atomic_load_n(&self->is_stopping, __ATOMIC_ACQUIRE)) {
            self->kernels_a_ns =
                (double)(launched - kernels_queued) / (double)(trial_now_ns() - first_ns);
            break;
        }
        if (status == cudaSuccess)
            status = launch(neighbour_kernel, {self->blocks, neighbour_threads, self->stream},
                            self->streamed, self->sink);
        if (status == cudaSuccess)
            status = cudaEventRecord(ended, self->stream);
    }
    self->status = status != cudaSuccess ? status : cudaStreamSynchronize(self->stream);
    __atomic_store_n(&self->is_running, true, __ATOMIC_RELEASE);
    return nullptr;
}

extern "C" bool kernel_stream_start(kernel_stream *self, cudaStream_t stream)
{
    self->stream = stream;
    self->is_running = self->is_stopping = false;
    // This thread is pinned to one core, and the new one may have any other that the supervisor
    // may.
    cpu_set_t cores;
    sched_getaffinity(getppid(), sizeof cores, &cores);
    if (CPU_COUNT(&cores) > 1)
        CPU_CLR(sched_getcpu(), &cores);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setaffinity_np(&attributes, sizeof cores, &cores);
    bool started = trial_ok(self->trial) &&
                   pthread_create(&self->thread, &attributes, keep_launching, self) == 0;
    pthread_attr_destroy(&attributes);
    while (started && !__atomic_load_n(&self->is_running, __ATOMIC_ACQUIRE))
        sched_yield();
    return started ||
           trial_fail(self->trial, VERDICT_ERROR, "the competitor's thread could not start");
}

extern "C" double kernel_stream_stop(kernel_stream *self)
{
    __atomic_store_n(&self->is_stopping, true, __ATOMIC_RELEASE);
    pthread_join(self->thread, nullptr);
    return device_check(self->trial, self->status, "the competitor") ? self->kernels_a_ns : 0;
}

extern "C" kernel_stream *kernel_stream_open(trial *trial, const void *streamed)
{
    kernel_stream *self = on_host<kernel_stream>(trial);
    *self = {trial, static_cast<const uint4 *>(streamed),
             streamed ? streamed_quads / (loads_a_lap * neighbour_threads)
                      : waves * device_full_grid(trial, neighbour_threads),
             on_device<uint32_t>(trial, 1, "the competitor's result")};
    for (cudaEvent_t &event : self->ended)
        event = device_event(trial);
    CUDA_OK(trial, cudaGetDevice(&self->device));
    preload(trial, neighbour_kernel, neighbour_threads);
    // As for the resident competitor.
    CUDA_OK(trial, cudaFuncSetAttribute(neighbour_kernel,
                                        cudaFuncAttributePreferredSharedMemoryCarveout, 100));
    return self;
}
