// Packets from the host to many blocks with no flag and no fence: every word carries the packet's
// number, so the poll that finds a packet has already read it.
//
// Reads of host memory are scarce, and those of one address are served in turn. So each slot has
// one relay block, which passes its words on to device memory, where the receivers poll. Every
// access to a slot is a relaxed atomic. That is enough provided the host sends packet n + depth
// only after every receiver has answered packet n with something that depends on what it read.
// Relays and receivers must be resident together. Packets' numbers may wrap.
#pragma once

#include <gpusync/host_cache.h>
#include <gpusync/tagged_word.h>
#include <gpusync/wait.cuh>

namespace gpusync
{

// One thread's part of a slot: a few words, all loaded in one trip, and the packet's length.
struct tagged_share {
    static constexpr uint32_t size = 4;
    // In place of a length: no packet will follow.
    static constexpr uint32_t closed = UINT32_MAX;
    static constexpr uint32_t unbounded = UINT32_MAX;

    uint32_t first;
    uint32_t stride;
    uint64_t length = 0;
    uint64_t words[size] = {};

    template <scope Scope>
    __device__ __forceinline__ void look(const uint64_t *slot, uint32_t end)
    {
        const uint64_t *own = slot + first;
        for (uint32_t i = 0; i < size; i++)
            if (end == unbounded || first + i * stride < end)
                words[i] = load_relaxed<Scope>(own + (size_t)i * stride);
    }

    // The comparison is signed, so that `closed` has no words.
    __device__ __forceinline__ bool has(uint32_t i) const
    {
        return (int32_t)(first + i * stride) < (int32_t)tagged_data(length);
    }

    __device__ __forceinline__ bool is_whole(uint32_t number) const
    {
        bool whole = is_tagged(length, number);
        for (uint32_t i = 0; i < size; i++)
            whole &= !has(i) | is_tagged(words[i], number);
        return whole;
    }

    template <class Take>
    __device__ __forceinline__ void give(Take take) const
    {
        for (uint32_t i = 0; i < size; i++)
            if (has(i))
                take((size_t)first + (size_t)i * stride, words[i]);
    }
};

// A slot is a packet's length, on a line of its own, and then its words. Both arrays start zeroed.
struct tagged_channel {
    uint64_t *host_slots;   // mapped, of words(depth, capacity)
    uint64_t *device_slots; // the same size
    uint32_t depth;
    uint32_t capacity;  // of a packet, in 32-bit words
    uint32_t first = 0; // the packet with which a launch begins

    static constexpr uint32_t closed = tagged_share::closed;
    static constexpr uint32_t line_words = 16;
    // The first warp polls for this much. Once it has come, the whole block reads any more.
    static constexpr uint32_t head_words = 32 * tagged_share::size;

    static size_t words(uint32_t depth, uint32_t capacity)
    {
        tagged_channel shape = {nullptr, nullptr, depth, capacity};
        return shape.start_of(shape.slot_mask() + 1);
    }

    // For the host, with packets 0, 1, 2...
    void send(uint32_t number, const uint32_t *packet, uint32_t length) const
    {
        uint64_t *to = host_slots + start_of(number & slot_mask());
        store_relaxed<system_scope>(to - line_words, tagged_word(number, length));
        for (uint32_t i = 0; i < length; i++)
            store_relaxed<system_scope>(&to[i], tagged_word(number, packet[i]));
        gpusync_offer_lines(to - line_words, sizeof *to);
        gpusync_offer_lines(to, length * sizeof *to);
        if (renews_tags(number))
            for (uint32_t i = length; i < capacity; i++)
                store_relaxed<system_scope>(&to[i], tagged_word(number, 0));
    }

    // It takes a slot, like a packet.
    void close(uint32_t number) const
    {
        store_relaxed<system_scope>(host_slots + start_of(number & slot_mask()) - line_words,
                                    tagged_word(number, closed));
    }

    // For all threads of block `rank` among the `relays`, until the stream ends. Have `depth` of
    // them, or fewer if those do not fit.
    __device__ __forceinline__ void relay(uint32_t rank, uint32_t relays,
                                          const gpusync_watchdog &watchdog) const
    {
        const uint32_t thread = flattened::thread_index();
        const uint32_t mask = slot_mask();
        uint64_t *end =
            device_slots + start_of(mask + 1) - line_words; // how one relay tells the others
        for (uint32_t number = first + rank;; number += relays) {
            const uint64_t *from = host_slots + start_of(number & mask);
            uint64_t *to = device_slots + start_of(number & mask);
            auto pass_on = [&](size_t index, uint64_t word) {
                store_relaxed<device_scope>(&to[index], word);
            };
            tagged_share head = {thread, 32};
            bool arrived = false;
            // The lanes leave together. One with no word in a short packet could otherwise still be
            // looking for its length when the host reuses the slot.
            auto settled = [&] {
                look<system_scope>(head, from, capacity);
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
            if (read_rest<system_scope>(from, number, head, arrived, watchdog, pass_on) == closed)
                return;
            __syncthreads();
            if (renews_tags(number))
                renew_device_tags(to, number);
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
        const uint32_t mask = slot_mask();
        const bool polls = LoneWarp || thread < 32;
        const uint32_t stride = LoneWarp ? line_words + head_words : slot_words();
        auto unpack = [&](size_t index, uint64_t word) { packet[index] = tagged_data(word); };
        auto start = [&](uint32_t number) {
            return device_slots + line_words + (size_t)(number & mask) * stride;
        };
        // Zeroed, it would pass for packet 2^32 - 1.
        tagged_share head = {thread, 32, tagged_word(first - 1, 0)};
        for (uint32_t number = first, slot = first % depth;; number++) {
            auto whole = [&] {
                look<device_scope>(head, start(number), tagged_share::unbounded);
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
                length =
                    read_rest<device_scope>(start(number), number, head, arrived, watchdog, unpack);
            }
            if (length == closed)
                return;
            // The next packet may be there already, and can be on its way while this one is served.
            if (polls)
                look<device_scope>(head, start(number + 1), tagged_share::unbounded);
            serve(number, slot, length);
            __syncthreads();
            slot = slot + 1 < depth ? slot + 1 : 0;
        }
    }

    // The slots are a power of two, so that they keep their order when numbers wrap.
    GPUSYNC_ANYWHERE uint32_t slot_mask() const
    {
        uint32_t mask = depth - 1;
        for (uint32_t shift = 1; shift < 32; shift *= 2)
            mask |= mask >> shift;
        return mask;
    }

    // A word beyond the end of every later packet keeps its tag, which would come round again. So
    // twice in 2^32 packets, far from the wrap, each slot has all of its tags renewed.
    GPUSYNC_ANYWHERE bool renews_tags(uint32_t number) const
    {
        return (number - (1U << 30)) % (1U << 31) <= slot_mask();
    }

    // Another relay may already be passing on a later packet, whose words must stay.
    __device__ __forceinline__ void renew_device_tags(uint64_t *slot, uint32_t number) const
    {
        constexpr uint32_t most_ahead = 1U << 29;
        for (uint32_t i = flattened::thread_index(); i < capacity; i += flattened::block_size()) {
            uint64_t word = load_relaxed<device_scope>(&slot[i]);
            if (tagged_number(word) - number > most_ahead)
                atomically<device_scope>(&slot[i]).compare_exchange_strong(
                    word, tagged_word(number, 0), cuda::memory_order_relaxed,
                    cuda::memory_order_relaxed);
        }
    }

    // Every slot has room for a whole head, so that receivers need not ask which words to load.
    GPUSYNC_ANYWHERE size_t slot_words() const
    {
        return line_words + (capacity < head_words
                                 ? head_words
                                 : (capacity + line_words - 1) & ~(line_words - 1));
    }

    // Where its words begin.
    GPUSYNC_ANYWHERE size_t start_of(uint32_t slot) const
    {
        return slot * slot_words() + line_words;
    }

    template <scope Scope>
    __device__ __forceinline__ static void look(tagged_share &head, const uint64_t *slot,
                                                uint32_t end)
    {
        head.look<Scope>(slot, end);
        head.length = load_relaxed<Scope>(slot - line_words);
    }

    // The block meets, reads what lies beyond the head, and gets the packet's length or `closed`.
    template <scope Scope, class Take>
    __device__ __forceinline__ uint32_t read_rest(const uint64_t *slot, uint32_t number,
                                                  const tagged_share &head, bool arrived,
                                                  const gpusync_watchdog &watchdog, Take take) const
    {
        __shared__ uint32_t shared_length;
        const uint32_t thread = flattened::thread_index();
        const uint32_t threads = flattened::block_size();
        if (thread == 0)
            shared_length = tagged_data(head.length);
        if (!__syncthreads_and(arrived || thread >= 32))
            return closed;
        uint32_t length = shared_length;
        if ((int32_t)length <= (int32_t)head_words)
            return length;

        bool whole = true;
        for (uint32_t from = head_words + thread; whole && from < length;
             from += threads * tagged_share::size) {
            tagged_share rest = {from, threads, tagged_word(number, length)};
            whole = wait_until(watchdog, "packet", number, [&] {
                rest.look<Scope>(slot, length);
                return rest.is_whole(number);
            });
            if (whole)
                rest.give(take);
        }
        return __syncthreads_and(whole) ? length : closed;
    }
};

} // namespace gpusync
