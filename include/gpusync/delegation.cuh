// Critical sections with no lock: clients post requests, and one server warp runs them all.
//
// The protected data never leaves the server's SM, so it needs no fence and stays in that L1. A
// request and its reply are tagged words. With `Ordered`, a client's other writes travel too: its
// request releases, the server fences once before and once after a batch, and the reply is
// acquired. Clients and the server must be resident together.
#pragma once

#include <gpusync/tagged_word.h>
#include <gpusync/wait.cuh>

namespace gpusync
{

// Both arrays have a word for each client, and start zeroed.
template <bool Ordered>
struct delegation {
    uint64_t *requests;
    uint64_t *replies;
    uint32_t clients;

    // A request may be any 32 bits, so it is the top bit of its number that says a client is
    // leaving.
    static constexpr uint32_t leaving_bit = 1U << 31;
    static constexpr uint32_t farewell = UINT32_MAX; // the data of that word, and of its reply

    // A client numbers its requests from 0. False if the wait gave up.
    __device__ __forceinline__ bool ask(uint32_t client, uint32_t number, uint32_t request,
                                        uint32_t &reply, const gpusync_watchdog &watchdog) const
    {
        constexpr auto sending = Ordered ? cuda::memory_order_release : cuda::memory_order_relaxed;
        constexpr auto receiving =
            Ordered ? cuda::memory_order_acquire : cuda::memory_order_relaxed;
        number &= ~leaving_bit;
        atomically<device_scope>(&requests[client]).store(tagged_word(number, request), sending);
        return wait_until(watchdog, "the reply to request", number, [&] {
            uint64_t word = atomically<device_scope>(&replies[client]).load(receiving);
            reply = tagged_data(word);
            return tagged_number(word) == number;
        });
    }

    // Each client's last request.
    __device__ __forceinline__ void leave(uint32_t client, uint32_t number) const
    {
        store_relaxed<device_scope>(&requests[client], tagged_word(number | leaving_bit, farewell));
    }

    // A client's request is new if its tag differs from that of the last reply.
    struct posting {
        uint64_t request;
        uint64_t replied;
    };

    __device__ __forceinline__ posting look(uint32_t client) const
    {
        if (client >= clients)
            return {};
        return {load_relaxed<device_scope>(&requests[client]),
                load_relaxed<device_scope>(&replies[client])};
    }

    // For one warp, until every client has left. Lane 0 alone calls `section`.
    template <class Section>
    __device__ __forceinline__ void serve(const gpusync_watchdog &watchdog, Section section) const
    {
        uint32_t client = flattened::lane();
        posting next = look(client);
        auto served_any = [&](uint32_t &left) {
            uint32_t own = client;
            posting now = next;
            client = client - client % 32 + 32 < clients ? client + 32 : client % 32;
            // The next batch is on its way while this one is served, unless it is this one again.
            if (clients > 32)
                next = look(client);
            bool any = serve_batch(own, now, left, section);
            if (clients <= 32)
                next = look(client);
            return any;
        };
        for (uint32_t left = 0; left < clients;)
            if (!wait_until(watchdog, "a request; clients gone:", left,
                            [&] { return served_any(left); }))
                return;
    }

    // Each lane brings one client's posting.
    template <class Section>
    __device__ __forceinline__ bool serve_batch(uint32_t client, posting posted, uint32_t &left,
                                                Section section) const
    {
        __shared__ uint32_t batch[32];
        uint32_t lane = flattened::lane();
        uint64_t request = posted.request;
        bool is_new = tagged_number(request) != tagged_number(posted.replied);
        uint32_t fresh = __ballot_sync(~0U, is_new);
        if (!fresh)
            return false;
        uint32_t leaving = __ballot_sync(~0U, is_new && (tagged_number(request) & leaving_bit));
        left += __popc(leaving);

        if (Ordered)
            fence<device_scope>();
        // Packed together, so that the loop is plain enough to unroll.
        uint32_t asking = fresh & ~leaving;
        uint32_t place = __popc(asking & ((1U << lane) - 1));
        bool asks = asking >> lane & 1;
        if (asks)
            batch[place] = tagged_data(request);
        __syncwarp();
        if (lane == 0)
            for (uint32_t i = 0, count = __popc(asking); i < count; i++)
                batch[i] = section(batch[i]);
        __syncwarp();
        if (Ordered)
            fence<device_scope>();
        if (is_new)
            store_relaxed<device_scope>(
                &replies[client],
                tagged_word(tagged_number(request), asks ? batch[place] : farewell));
        __syncwarp(); // the next batch puts other lanes in these places
        return true;
    }
};

} // namespace gpusync
