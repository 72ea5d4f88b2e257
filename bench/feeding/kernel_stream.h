// A neighbour as most are: another host thread, which keeps launching ordinary kernels that fill
// the GPU.
#pragma once

#include <gpusync/device.h>
#include <pthread.h>

constexpr uint32_t kernels_queued = 3;

struct kernel_stream {
    struct trial *trial;
    const uint4 *streamed;
    uint32_t blocks;
    uint32_t *sink;
    int device;
    cudaEvent_t ended[kernels_queued];
    cudaStream_t stream;
    pthread_t thread;
    bool is_running;
    bool is_stopping;
    cudaError_t status;
    double kernels_a_ns;
};

extern "C" {

// `streamed` is as for memory_lap, or NULL to compute.
struct kernel_stream *kernel_stream_open(struct trial *trial, const void *streamed);
// It returns once the first kernel has ended.
bool kernel_stream_start(struct kernel_stream *self, cudaStream_t stream);
// Returns the kernels that it finished in a nanosecond.
double kernel_stream_stop(struct kernel_stream *self);
}
