// A ring of buffers in mapped memory that carries packets from the host to the device.
//
// The host fills a buffer and rings its doorbell with a release; the device acquires the doorbell,
// reads the packet, and hands the buffer back with a release of its own. Both words hold the
// packet's number, so neither side can take an old signal for a new one, and each has one writer,
// so no atomic update crosses the bus.
#pragma once

#include <gpusync/host_cache.h>
#include <gpusync/tagged_word.h>
#include <gpusync/wait.cuh>
#include <string.h>

namespace gpusync
{

// In place of a length: no packet will follow.
constexpr uint32_t end_of_stream = UINT32_MAX;
constexpr uint64_t closing_bell = UINT64_MAX;

// For one thread: the data of `word`, once that is tagged with `number`. At the end of the stream,
// or if the wait gave up, it is end_of_stream.
template <scope Scope, class Pause = no_pause>
__device__ __forceinline__ uint32_t acquire_tagged(const uint64_t *word, uint32_t number,
                                                   const gpusync_watchdog &watchdog,
                                                   Pause pause = {})
{
    uint64_t seen = 0;
    auto rung = [&] {
        seen = load_acquire<Scope>(word);
        return tagged_number(seen) == number || seen == closing_bell;
    };
    return wait_until(watchdog, "packet", number, rung, pause) ? tagged_data(seen) : end_of_stream;
}

// The packet follows its header. Each signal has a line to itself, away from the other side's
// writes.
struct alignas(128) packet_buffer {
    uint64_t doorbell;   // the packet's length, tagged with its number
    uint64_t address[2]; // of a packet that lies elsewhere: see in_place.cuh

    GPUSYNC_ANYWHERE uint32_t *words() { return reinterpret_cast<uint32_t *>(this + 1); }
};

struct buffer_array {
    char *memory; // count * bytes_each(capacity)
    uint32_t count;
    uint32_t capacity; // in words

    GPUSYNC_ANYWHERE static size_t bytes_each(uint32_t capacity)
    {
        size_t line = sizeof(packet_buffer);
        return line + (capacity * sizeof(uint32_t) + line - 1) / line * line;
    }

    GPUSYNC_ANYWHERE packet_buffer *for_packet(uint32_t number) const
    {
        return reinterpret_cast<packet_buffer *>(memory + number % count * bytes_each(capacity));
    }
};

// All of its memory starts zeroed.
struct packet_ring {
    buffer_array buffers; // mapped
    uint32_t *returned;   // mapped, one a buffer: 1 + the last packet that the device is done with
    uint32_t *leavers;    // on the device, one a buffer

    bool has_room(uint32_t number) const
    {
        uint32_t count = buffers.count;
        // Numbers wrap in the middle of a lap, unless `count` is a power of two.
        uint32_t last_here =
            number >= count ? number - count : UINT32_MAX - (UINT32_MAX - number) % count;
        return has_reached(load_acquire<system_scope>(&returned[number % count]), last_here + 1);
    }

    // These three need room.
    void fill(uint32_t number, const uint32_t *words, uint32_t length) const
    {
        memcpy(buffers.for_packet(number)->words(), words, length * sizeof *words);
    }

    void announce(uint32_t number, uint32_t length) const
    {
        store_release<system_scope>(&buffers.for_packet(number)->doorbell,
                                    tagged_word(number, length));
        gpusync_offer_lines(buffers.for_packet(number),
                            sizeof(packet_buffer) + length * sizeof(uint32_t));
    }

    // The end takes its turn in the ring like a packet, so it cannot overtake one.
    void close(uint32_t number) const
    {
        store_release<system_scope>(&buffers.for_packet(number)->doorbell, closing_bell);
    }

    // For one thread. Returns the packet's length, or end_of_stream, also if the wait gave up.
    template <class Pause = no_pause>
    __device__ __forceinline__ uint32_t wait(uint32_t number, const gpusync_watchdog &watchdog,
                                             Pause pause = {}) const
    {
        return acquire_tagged<system_scope>(&buffers.for_packet(number)->doorbell, number, watchdog,
                                            pause);
    }

    // For one thread that is ordered after every read of the packet. The fence in it is slow, so
    // call it after answering, or from a block with nothing else to do.
    __device__ __forceinline__ void hand_back(uint32_t number) const
    {
        store_release<system_scope>(&returned[number % buffers.count], number + 1);
    }

    // For all threads of each block that read the packet. The last block hands it back.
    __device__ __forceinline__ void leave(uint32_t number, uint32_t blocks) const
    {
        __syncthreads();
        uint32_t *left = &leavers[number % buffers.count];
        if (flattened::thread_index() == 0 &&
            atomically<device_scope>(left).fetch_add(1, cuda::memory_order_acq_rel) + 1 == blocks) {
            store_relaxed<device_scope>(left, 0);
            hand_back(number);
        }
    }
};

} // namespace gpusync
