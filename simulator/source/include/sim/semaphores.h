// cuda::counting_semaphore and cuda::binary_semaphore.
#pragma once

#include <sim/scoped_atomics.h>

namespace cuda
{

template <thread_scope Scope, ptrdiff_t Most = INT32_MAX>
struct counting_semaphore {
    atomic<int, Scope> available;

    constexpr explicit counting_semaphore(ptrdiff_t count = 0) : available((int)count) {}

    __forceinline__ bool try_acquire()
    {
        return sim::update(&available.held, __ATOMIC_ACQUIRE, __ATOMIC_RELAXED, available.scope,
                           [](int old) { return old > 0 ? old - 1 : old; }) > 0;
    }

    __forceinline__ void acquire()
    {
        while (!try_acquire())
            continue;
    }

    __forceinline__ void release(ptrdiff_t count = 1)
    {
        available.fetch_add((int)count, memory_order_release);
    }
};

template <thread_scope Scope>
using binary_semaphore = counting_semaphore<Scope, 1>;

} // namespace cuda
