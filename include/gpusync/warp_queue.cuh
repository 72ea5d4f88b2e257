// A bounded queue between any number of producer and consumer warps.
//
// A warp draws tickets for all of its lanes with one atomic, and ticket t belongs to slot
// t % capacity. A slot's turn says which lap it is on and whether it is full. Whoever has the turn
// acquires it, moves the item with plain accesses, and releases the next turn.
// A wait needs the other side to be running. Tickets may wrap.
#pragma once

#include <gpusync/wait.cuh>

namespace gpusync
{

// Apart, so that drawing tickets does not slow those who poll for the end.
struct queue_counters {
    alignas(128) uint32_t reserved;
    alignas(128) uint32_t claimed;
    alignas(128) uint32_t finished_parts;
    alignas(128) uint32_t end; // 0 while open, then 1 + the items modulo 2^31, or `stopped`
};

// All of its memory starts zeroed.
template <class Item>
struct warp_queue {
    Item *items;
    uint32_t *turns;
    queue_counters *counters;
    uint32_t capacity;

    static constexpr uint32_t stopped = UINT32_MAX;

    // These two are for a whole warp. A lane that wants no ticket must not use the one it gets.
    __device__ __forceinline__ uint32_t reserve(bool wanted) const
    {
        return draw(&counters->reserved, wanted);
    }
    __device__ __forceinline__ uint32_t claim() const { return draw(&counters->claimed, true); }

    __device__ __forceinline__ static uint32_t draw(uint32_t *counter, bool wanted)
    {
        uint32_t lane = flattened::lane();
        uint32_t lanes = __ballot_sync(~0U, wanted);
        uint32_t first = lane == 0 ? atomicAdd(counter, (uint32_t)__popc(lanes)) : 0;
        return __shfl_sync(~0U, first, 0) + __popc(lanes & ((1U << lane) - 1));
    }

    __device__ __forceinline__ bool try_put(uint32_t ticket, const Item &item) const
    {
        uint32_t slot = ticket % capacity;
        uint32_t empty = ticket / capacity * 2;
        if (load_acquire<device_scope>(&turns[slot]) != empty)
            return false;
        items[slot] = item;
        store_release<device_scope>(&turns[slot], empty + 1);
        return true;
    }

    __device__ __forceinline__ bool try_take(uint32_t ticket, Item &item) const
    {
        uint32_t slot = ticket % capacity;
        uint32_t full = ticket / capacity * 2 + 1;
        if (load_acquire<device_scope>(&turns[slot]) != full)
            return false;
        item = items[slot];
        // Where tickets wrap, the slot's next one is on lap 0 again.
        store_release<device_scope>(&turns[slot], ticket + capacity < ticket ? 0 : full + 1);
        return true;
    }

    __device__ __forceinline__ uint32_t end() const
    {
        return load_relaxed<device_scope>(&counters->end);
    }

    // Whether this ticket's item will never come, given what end() returned.
    __device__ __forceinline__ static bool is_past(uint32_t end, uint32_t ticket)
    {
        return end == stopped || (end != 0 && has_reached(2 * ticket, 2 * (end - 1)));
    }

    // For the lane that drew the tickets, once for each of `parts`, after that part's last reserve.
    __device__ __forceinline__ void finish(uint32_t parts) const
    {
        if (atomically<device_scope>(&counters->finished_parts)
                    .fetch_add(1, cuda::memory_order_acq_rel) +
                1 ==
            parts)
            atomicMax(&counters->end,
                      load_relaxed<device_scope>(&counters->reserved) % (1U << 31) + 1);
    }

    // Ends every wait, now and later. Items in the queue are abandoned.
    __device__ __forceinline__ void stop() const { atomicMax(&counters->end, stopped); }

    // These two wait, and are false if the ticket will never be served.
    template <class Pause = no_pause>
    __device__ __forceinline__ bool put(uint32_t ticket, const Item &item,
                                        const gpusync_watchdog &watchdog, Pause pause = {}) const
    {
        bool done = false;
        auto settled = [&] {
            uint32_t seen = end();
            done = try_put(ticket, item) && seen != stopped;
            return done || seen == stopped;
        };
        return wait_until(watchdog, "room for item", ticket, settled, pause) && done;
    }

    template <class Pause = no_pause>
    __device__ __forceinline__ bool take(uint32_t ticket, Item &item,
                                         const gpusync_watchdog &watchdog, Pause pause = {}) const
    {
        bool done = false;
        auto settled = [&] {
            uint32_t seen = end();
            done = try_take(ticket, item) && seen != stopped;
            return done || is_past(seen, ticket);
        };
        return wait_until(watchdog, "item", ticket, settled, pause) && done;
    }
};

} // namespace gpusync
