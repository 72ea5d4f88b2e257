// Atomic accesses to plain memory, each with its scope and order spelled out where it is used.
#pragma once

#include <cuda/atomic>
#include <cuda_runtime.h>
#include <gpusync/hooks.cuh>
#include <stdint.h>
#include <type_traits>

#define GPUSYNC_ANYWHERE __host__ __device__ __forceinline__

namespace gpusync
{

using scope = cuda::thread_scope;
constexpr scope block_scope = cuda::thread_scope_block;
constexpr scope device_scope = cuda::thread_scope_device;
constexpr scope system_scope = cuda::thread_scope_system;

template <scope Scope, class T>
GPUSYNC_ANYWHERE cuda::atomic_ref<T, Scope> atomically(const T *word)
{
    return cuda::atomic_ref<T, Scope>(*const_cast<T *>(word));
}

template <scope Scope, class T>
GPUSYNC_ANYWHERE T load_relaxed(const T *word)
{
    return atomically<Scope>(word).load(cuda::memory_order_relaxed);
}

template <scope Scope, class T>
GPUSYNC_ANYWHERE T load_acquire(const T *word)
{
    return atomically<Scope>(word).load(cuda::memory_order_acquire);
}

template <scope Scope, class T>
GPUSYNC_ANYWHERE void store_relaxed(T *word, std::common_type_t<T> value)
{
    atomically<Scope>(word).store(value, cuda::memory_order_relaxed);
}

template <scope Scope, class T>
GPUSYNC_ANYWHERE void store_release(T *word, std::common_type_t<T> value)
{
    atomically<Scope>(word).store(value, cuda::memory_order_release);
    GPUSYNC_SYNC_POINT();
}

// Acquires and releases. It is lighter than __threadfence, which is also sequentially consistent.
template <scope Scope>
GPUSYNC_ANYWHERE void fence()
{
    cuda::atomic_thread_fence(cuda::memory_order_acq_rel, Scope);
}

} // namespace gpusync
