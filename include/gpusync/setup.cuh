// The memory that the other headers ask for. Each function returns NULL if CUDA fails, and leaves
// the cause for cudaGetLastError.
#pragma once

#include <cuda_runtime.h>
#include <gpusync/watchdog.h>
#include <string.h>

namespace gpusync
{

// Both are zeroed before they return. Call them before any kernel that waits is running.
template <class T>
T *zeroed_on_device(size_t count)
{
    T *memory = nullptr;
    bool ready = cudaMalloc(&memory, count * sizeof(T)) == cudaSuccess &&
                 cudaMemset(memory, 0, count * sizeof(T)) == cudaSuccess &&
                 cudaStreamSynchronize(nullptr) == cudaSuccess;
    return ready ? memory : nullptr;
}

template <class T>
T *zeroed_mapped(size_t count)
{
    void *memory = nullptr;
    if (cudaHostAlloc(&memory, count * sizeof(T), cudaHostAllocMapped) != cudaSuccess)
        return nullptr;
    return static_cast<T *>(memset(memory, 0, count * sizeof(T)));
}

inline gpusync_watchdog make_watchdog(double patience_seconds)
{
    return {(uint64_t)(patience_seconds * 1e9), zeroed_on_device<uint32_t>(1),
            zeroed_mapped<gpusync_alarm>(1)};
}

} // namespace gpusync
