// Packets from the host to many blocks with no flag and no fence: every word carries the packet's
// number, so the poll that finds a packet has already read it.
//
//     host: send --> host_slots --> a relay block --> device_slots --> every receiving block
//
// Reads of host memory are scarce, and those of one address are served in turn. So each slot has
// one relay block, which passes its words on to device memory, where the receivers poll. Every
// access to a slot is a relaxed atomic. That is enough provided the host sends packet n + depth
// only after every receiver has answered packet n with something that depends on what it read.
// Relays and receivers must be resident together. Packets' numbers may wrap.
#pragma once

#include <gpusync/host_cache.h>
#include <gpusync/tagged_share.cuh>

namespace gpusync
{

// Both arrays start zeroed.
struct tagged_channel {
    uint64_t *host_slots;   // mapped, of words(depth, capacity)
    uint64_t *device_slots; // the same size
    uint32_t depth;
    uint32_t capacity;  // of a packet, in 32-bit words
    uint32_t first = 0; // the packet with which a launch begins

    static constexpr uint32_t closed = tagged_share::closed;
    static constexpr uint32_t line_words = tagged_slots::line_words;
    static constexpr uint32_t head_words = tagged_slots::head_words;

    static size_t words(uint32_t depth, uint32_t capacity)
    {
        const tagged_slots shape = {depth, capacity};
        return shape.start_of(shape.mask() + 1);
    }

    // For the host, with packets 0, 1, 2...
    void send(uint32_t number, const uint32_t *packet, uint32_t length) const
    {
        uint64_t *to = host_slots + slots().start_of(number & slots().mask());
        store_relaxed<system_scope>(to - line_words, tagged_word(number, length));
        for (uint32_t i = 0; i < length; i++)
            store_relaxed<system_scope>(&to[i], tagged_word(number, packet[i]));
        gpusync_offer_lines(to - line_words, sizeof *to);
        gpusync_offer_lines(to, length * sizeof *to);
        if (slots().renews_tags(number))
            for (uint32_t i = length; i < capacity; i++)
                store_relaxed<system_scope>(&to[i], tagged_word(number, 0));
    }

    // It takes a slot, like a packet.
    void close(uint32_t number) const
    {
        store_relaxed<system_scope>(host_slots + slots().start_of(number & slots().mask()) -
                                        line_words,
                                    tagged_word(number, closed));
    }

    // For all threads of block `rank` among the `relays`, until the stream ends. Have `depth` of
    // them, or fewer if those do not fit.
    __device__ __forceinline__ void relay(uint32_t rank, uint32_t relays,
                                          const gpusync_watchdog &watchdog) const
    {
        const uint32_t thread = flattened::thread_index();
        const uint32_t mask = slots().mask();
        // Here one relay tells the others that the stream has ended.
        uint64_t *end = device_slots + slots().start_of(mask + 1) - line_words;
        for (uint32_t number = first + rank;; number += relays) {
            const uint64_t *from = host_slots + slots().start_of(number & mask);
            uint64_t *to = device_slots + slots().start_of(number & mask);
            auto pass_on = [&](size_t index, uint64_t word) {
                store_relaxed<device_scope>(&to[index], word);
            };
            tagged_share head = {thread, 32};
            bool arrived = false;
            // The lanes leave together. One with no word in a short packet could otherwise still be
            // looking for its length when the host reuses the slot.
            auto settled = [&] {
                head.look_with_length<system_scope>(from, capacity);
                uint64_t closing = load_relaxed<device_scope>(end);
                bool is_past_end = closing && !has_reached(tagged_number(closing), number);
                arrived = __all_sync(~0U, head.is_whole(number));
                return arrived || __any_sync(~0U, is_past_end);
            };
            if (thread < 32 && wait_until(watchdog, "packet", number, settled) && arrived) {
                head.give(pass_on);
                if (thread == 0)
                    store_relaxed<device_scope>(to - line_words, head.length);
                if (thread == 0 && tagged_data(head.length) == closed)
                    store_relaxed<device_scope>(end, head.length);
            }
            if (read_past_head<system_scope>(from, number, head, arrived, watchdog, pass_on) ==
                closed)
                return;
            __syncthreads();
            if (slots().renews_tags(number))
                slots().renew_device_tags(to, number);
        }
    }

    // For all threads of a receiving block, until the stream ends. It unpacks each packet into
    // `packet`, which is shared memory, and they all call serve(number, slot, length). `slot`
    // counts round modulo the depth, and does not jump when `number` wraps.
    template <class Serve>
    __device__ __forceinline__ void receive(uint32_t *packet, const gpusync_watchdog &watchdog,
                                            Serve serve) const
    {
        // A lone warp runs an instruction every few cycles, so each one that it is spared shows.
        if (flattened::block_size() == 32 && capacity <= head_words)
            receive_as<true>(packet, watchdog, serve);
        else
            receive_as<false>(packet, watchdog, serve);
    }

private:
    template <bool LoneWarp, class Serve>
    __device__ __forceinline__ void receive_as(uint32_t *packet, const gpusync_watchdog &watchdog,
                                               Serve serve) const
    {
        const uint32_t thread = flattened::thread_index();
        const uint32_t mask = slots().mask();
        const bool polls = LoneWarp || thread < 32;
        const uint32_t stride = LoneWarp ? line_words + head_words : slots().stride();
        auto unpack = [&](size_t index, uint64_t word) { packet[index] = tagged_data(word); };
        auto start = [&](uint32_t number) {
            return device_slots + line_words + (size_t)(number & mask) * stride;
        };
        // Zeroed, it would pass for packet 2^32 - 1.
        tagged_share head = {thread, 32, tagged_word(first - 1, 0)};
        for (uint32_t number = first, slot = first % depth;; number++) {
            auto whole = [&] {
                head.look_with_length<device_scope>(start(number), tagged_share::unbounded);
                return LoneWarp ? __all_sync(~0U, head.is_whole(number)) != 0
                                : head.is_whole(number);
            };
            bool waiting = polls && !__all_sync(~0U, head.is_whole(number));
            bool arrived = !waiting || wait_until(watchdog, "packet", number, whole);
            uint32_t length = arrived ? tagged_data(head.length) : closed;
            if constexpr (LoneWarp) {
                head.give(unpack);
                __syncwarp();
            } else {
                if (polls && arrived)
                    head.give(unpack);
                length = read_past_head<device_scope>(start(number), number, head, arrived,
                                                      watchdog, unpack);
            }
            if (length == closed)
                return;
            // The next packet may be there already, and can be on its way while this one is served.
            if (polls)
                head.look_with_length<device_scope>(start(number + 1), tagged_share::unbounded);
            serve(number, slot, length);
            __syncthreads();
            slot = slot + 1 < depth ? slot + 1 : 0;
        }
    }

    GPUSYNC_ANYWHERE tagged_slots slots() const { return {depth, capacity}; }
};

} // namespace gpusync
