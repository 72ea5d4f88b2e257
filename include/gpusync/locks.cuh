// Mutexes for one thread a block. Each thread keeps its own copy of the struct; the words that it
// points to are shared, and start zeroed. lock is false if the wait gave up.
#pragma once

#include <gpusync/backoff.cuh>
#include <gpusync/wait.cuh>

namespace gpusync
{

// Whoever swaps in a 1 has it. It is unfair: a block near the word in L2 wins more often.
template <class Pause = no_pause>
struct cas_lock {
    uint32_t *held;
    Pause pause;

    __device__ __forceinline__ bool try_lock() const
    {
        uint32_t free = 0;
        return atomically<device_scope>(held).compare_exchange_strong(
            free, 1, cuda::memory_order_acquire, cuda::memory_order_relaxed);
    }

    __device__ __forceinline__ bool lock(const gpusync_watchdog &watchdog) const
    {
        return wait_until(
            watchdog, "the lock to become", 0, [&] { return try_lock(); }, pause);
    }

    __device__ __forceinline__ void unlock() const { store_release<device_scope>(held, 0); }
};

// First come, first served. All waiters poll one word.
struct ticket_lock {
    uint32_t *drawn;
    uint32_t *serving;
    uint32_t ticket;

    __device__ __forceinline__ bool lock(const gpusync_watchdog &watchdog)
    {
        ticket = atomicAdd(drawn, 1U);
        return wait_until(watchdog, "ticket", ticket,
                          [&] { return load_acquire<device_scope>(serving) == ticket; });
    }

    __device__ __forceinline__ void unlock() const
    {
        store_release<device_scope>(serving, ticket + 1);
    }
};

// The same, but a waiter pauses once for each that is ahead of it in line, so that the word is
// polled mostly by those whose turn is near. Keep the pause shorter than a critical section.
struct proportional_ticket_lock : ticket_lock {
    backoff pause;

    __device__ __forceinline__ bool lock(const gpusync_watchdog &watchdog)
    {
        ticket = atomicAdd(drawn, 1U);
        uint32_t ahead = 0; // with the holder
        auto is_served = [&] {
            ahead = ticket - load_acquire<device_scope>(serving);
            return ahead == 0;
        };
        return wait_until(watchdog, "ticket", ticket, is_served, [&] {
            for (uint32_t waiter = 1; waiter < ahead; waiter++)
                pause();
        });
    }
};

// A ticket lock whose waiters each poll a word of their own.
struct array_lock {
    static constexpr uint32_t words_apart = 32;

    uint32_t *drawn;
    uint32_t *places;     // place_count * words_apart
    uint32_t place_count; // a power of two, and no fewer than the contenders
    uint32_t ticket;

    __device__ __forceinline__ uint32_t *place(uint32_t of) const
    {
        return &places[(size_t)(of & (place_count - 1)) * words_apart];
    }

    __device__ __forceinline__ bool lock(const gpusync_watchdog &watchdog)
    {
        ticket = atomicAdd(drawn, 1U);
        return wait_until(watchdog, "ticket", ticket,
                          [&] { return load_acquire<device_scope>(place(ticket)) == ticket; });
    }

    __device__ __forceinline__ void unlock() const
    {
        store_release<device_scope>(place(ticket + 1), ticket + 1);
    }
};

} // namespace gpusync
