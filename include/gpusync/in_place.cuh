// Packets that blocks read where they lie, in pinned host memory. If each block reads only its own
// slice, a frame costs two round trips and its bytes on the bus, and nothing copies it.
//
// The host rings a packet_ring's doorbell with the packet's address beside it. Each is a tagged
// word on one line, so a single read by three lanes fetches them all. One warp, the relay, acquires
// them at system scope and releases them in device memory, where every block acquires them. The
// last block to leave hands the packet back. The relay and the readers must be resident together.
#pragma once

#include <gpusync/packet_ring.cuh>

namespace gpusync
{

struct located_packet {
    const uint32_t *words;
    uint32_t length; // in words, or end_of_stream
};

GPUSYNC_ANYWHERE const uint32_t *address_from_halves(uint32_t low, uint32_t high)
{
    return reinterpret_cast<const uint32_t *>((uint64_t)high << 32 |
                                              low); // NOLINT(performance-no-int-to-ptr)
}

// For the host, in place of the ring's fill and announce, and with end_of_stream in place of close.
inline void announce_location(const packet_ring &ring, uint32_t number, located_packet packet)
{
    packet_buffer *header = ring.buffers.for_packet(number);
    uint64_t address = reinterpret_cast<uint64_t>(packet.words);
    store_relaxed<system_scope>(&header->address[0], tagged_word(number, (uint32_t)address));
    store_relaxed<system_scope>(&header->address[1],
                                tagged_word(number, (uint32_t)(address >> 32)));
    store_release<system_scope>(&header->doorbell, tagged_word(number, packet.length));
    gpusync_offer_lines(header, sizeof header->doorbell);
}

// The word of a header that lane 0, 1 or 2 watches.
__device__ __forceinline__ uint64_t *location_word(packet_buffer *header, uint32_t lane)
{
    return lane == 0 ? &header->doorbell : &header->address[lane - 1];
}

constexpr uint32_t location_lanes = 3;

// For all threads of a block, with a block barrier between calls. The length is end_of_stream also
// if the wait gave up.
template <scope Scope, class Pause = no_pause>
__device__ __forceinline__ located_packet await_location(packet_buffer *header, uint32_t number,
                                                         const gpusync_watchdog &watchdog,
                                                         Pause pause = {})
{
    __shared__ uint32_t parts[location_lanes];
    uint32_t thread = flattened::thread_index();
    if (thread < location_lanes)
        parts[thread] =
            acquire_tagged<Scope>(location_word(header, thread), number, watchdog, pause);
    __syncthreads();
    bool is_whole = parts[1] != end_of_stream && parts[2] != end_of_stream; // as no address is
    return {address_from_halves(parts[1], parts[2]), is_whole ? parts[0] : end_of_stream};
}

struct in_place_channel {
    packet_ring ring;     // its buffers may have a capacity of 0
    buffer_array relayed; // on the device and zeroed: as many, of capacity 0

    // Whether this packet may be sent. The memory of the packet a lap before is then free again.
    bool has_room(uint32_t number) const { return ring.has_room(number); }

    // These two need room. `words` is pinned, and is as the device addresses it.
    void send(uint32_t number, const uint32_t *words, uint32_t length) const
    {
        announce_location(ring, number, {words, length});
    }

    void close(uint32_t number) const { send(number, nullptr, end_of_stream); }

    // For all threads of one block, until the stream ends.
    __device__ __forceinline__ void relay(const gpusync_watchdog &watchdog,
                                          uint32_t first = 0) const
    {
        uint32_t thread = flattened::thread_index();
        for (uint32_t number = first; thread < 32; number++) {
            uint32_t part = 0;
            if (thread < location_lanes)
                part = acquire_tagged<system_scope>(
                    location_word(ring.buffers.for_packet(number), thread), number, watchdog);
            bool has_ended = __any_sync(~0U, part == end_of_stream);
            if (thread < location_lanes)
                store_release<device_scope>(location_word(relayed.for_packet(number), thread),
                                            tagged_word(number, part));
            if (has_ended)
                return;
        }
    }

    // For all threads of each of the `readers` blocks, until the stream ends. They all call
    // serve(number, words, length). Load 16 bytes a thread, several at once, and nothing twice.
    template <class Serve>
    __device__ __forceinline__ void receive(uint32_t readers, const gpusync_watchdog &watchdog,
                                            Serve serve, uint32_t first = 0) const
    {
        for (uint32_t number = first;; number++) {
            located_packet packet =
                await_location<device_scope>(relayed.for_packet(number), number, watchdog);
            if (packet.length == end_of_stream)
                return;
            serve(number, packet.words, packet.length);
            ring.leave(number, readers);
        }
    }
};

} // namespace gpusync
