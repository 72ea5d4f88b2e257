// CUDA resources that belong to a trial. A failure becomes the trial's verdict and later calls
// do nothing, so a run of allocations needs one check of trial_ok at its end.
#pragma once

#include <cuda_runtime_api.h>
#include <gpusync/trial.h>

#ifdef __cplusplus
extern "C" {
#endif

bool device_check(struct trial *trial, cudaError_t status, const char *call);
#define CUDA_OK(trial, call) device_check((trial), (call), #call)

// Both are zeroed before they return. Findings call the buffer by `name`.
void *device_allocate(struct trial *trial, size_t bytes, const char *name);
void *device_allocate_mapped(struct trial *trial, size_t bytes, const char *name);

// All three have landed when they return. The first allocates, as above.
void *device_upload(struct trial *trial, const void *from, size_t bytes, const char *name);
bool device_fill(struct trial *trial, void *to, int byte, size_t bytes);
bool device_copy(struct trial *trial, void *to, const void *from, size_t bytes);

// A stream that never waits for the legacy stream.
cudaStream_t device_stream(struct trial *trial);
cudaEvent_t device_event(struct trial *trial);
// A stream whose blocks start before any that wait in other streams.
cudaStream_t device_urgent_stream(struct trial *trial);

struct partition {
    cudaStream_t stream;
    uint32_t multiprocessors;
};

// Splits the GPU into two green contexts, the first with at least so many SMs. From then on
// device_capacity counts those alone. Skips the trial where the driver or the GPU cannot.
bool device_partition(struct trial *trial, uint32_t multiprocessors, struct partition parts[2]);

// What is enqueued on `stream` between these two becomes a graph, uploaded and ready to launch.
bool device_begin_graph(struct trial *trial, cudaStream_t stream);
cudaGraphExec_t device_end_graph(struct trial *trial, cudaStream_t stream);
// The same for a graph that was built some other way, which it takes over.
cudaGraphExec_t device_ready_graph(struct trial *trial, cudaGraph_t built, cudaStream_t stream);

// Skips the trial if a launch returns only when its kernel has ended, which `what` cannot bear.
bool device_launches_return_early(struct trial *trial, const char *what);

uint32_t device_multiprocessors(struct trial *trial);
// The largest block that leaves half of an SM's threads to other kernels.
uint32_t device_half_multiprocessor(struct trial *trial);
// How many blocks of this size fit at once, if registers and shared memory allow.
uint32_t device_full_grid(struct trial *trial, uint32_t threads);
// How many blocks of this kernel fit at once; 0 skips the trial. It also loads the kernel, which
// a first launch would otherwise do, and that can deadlock beside a kernel that waits for it.
uint32_t device_capacity(struct trial *trial, const void *kernel, uint32_t threads);
// Skips the trial unless `blocks` of this kernel fit at once.
bool device_holds(struct trial *trial, const void *kernel, uint32_t blocks, uint32_t threads);

#ifdef __cplusplus
}
#endif
