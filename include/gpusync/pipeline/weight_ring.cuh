// Streams a block's weights into a ring in shared memory, stages ahead of their use, so that memory
// stays busy while the block waits. One more warp issues the bulk copies, at an even pace: a burst
// whenever slots come free would hold up the activations behind it. It needs sm_90.
//
// Ordering: a batch's `full` mbarrier counts the bytes of its copies. Each reader releases the
// batch on its `empty` mbarrier, which the filler acquires before its proxy fence and the next copy
// into those slots.
// Progress: both sides take the batches in one order, and the filler waits only for its own block.
#pragma once

#include <gpusync/hopper.cuh>
#include <gpusync/pipeline/chain.cuh>

namespace gpusync::pipeline
{

constexpr uint32_t batch_pieces = 4; // a piece fills one slot
constexpr uint32_t most_ring_slots = 32;

struct batch_signals {
    mbarrier full, empty;
};

// A batch has at least one slot, so those in the ring never share their signals.
struct alignas(128) ring_signals {
    batch_signals batches[most_ring_slots];
    mbarrier closed;
    uint8_t pieces[most_ring_slots]; // of each batch, for the filler
};

// `Rules` says when a reader gives its slots back.
template <class Rules>
struct weight_ring_with {
    static constexpr uint32_t threads = 32;

    uint32_t offset; // in dynamic shared memory, of its signals and then its slots
    uint32_t slots;
    float ns_a_byte;
    const gpusync_watchdog *watchdog;
    uint32_t next_slot, next_batch; // each thread has its own

    GPUSYNC_ANYWHERE static constexpr uint32_t piece_bytes(uint32_t readers)
    {
        return readers * batch_quads / batch_pieces * sizeof(uint4);
    }

    static size_t least_bytes(uint32_t readers)
    {
        return alignof(ring_signals) + sizeof(ring_signals) + batch_pieces * piece_bytes(readers);
    }

    // Takes what shared memory these blocks have to spare, and returns a block's bytes in all.
    template <class Chain, class Kernel>
    size_t lay_out(const Chain &chain, Kernel *kernel, uint32_t blocks, size_t taken_bytes)
    {
        const setup_memory &memory = chain.host.memory;
        cudaFuncAttributes needs = {};
        require_cuda(cudaFuncGetAttributes(&needs, kernel), "loading a kernel");
        offset = (uint32_t)padded(taken_bytes, alignof(ring_signals));
        ns_a_byte = (float)std::min(blocks, most_streaming_blocks(chain)) / bytes_a_ns();
        for (slots = most_ring_slots;; slots--) {
            const size_t bytes =
                offset + sizeof(ring_signals) + slots * piece_bytes(Chain::readers);
            if (slots == batch_pieces ||
                (bytes + needs.sharedSizeBytes <= memory.most_shared_bytes &&
                 blocks_at_once(memory, kernel, Chain::threads + threads, bytes) >= blocks))
                return bytes;
        }
    }

    // For the whole block.
    __device__ __forceinline__ void open(uint32_t readers, const gpusync_watchdog &bounds)
    {
        watchdog = &bounds;
        if (threadIdx.x == 0) {
            for (batch_signals &batch : signals().batches) {
                batch.full.init(1);
                batch.empty.init(readers);
            }
            signals().closed.init(1);
            fence_async_proxy();
        }
        __syncthreads();
    }

    // For the ring's own warp. It runs on into the next frame, until the ring is closed.
    template <class Chain>
    __device__ __forceinline__ void fill(const typename Chain::stage *stages, uint32_t count)
    {
        filler own = {.free_slots = slots};
        for (bool goes_on = threadIdx.x % 32 == 0; goes_on; goes_on &= own.has_weights) {
            for (const auto *stage = stages; stage < stages + count && goes_on; stage++)
                for (uint32_t index = blockIdx.x, turn = 0; index < stage->plan.blocks && goes_on;
                     index += gridDim.x)
                    goes_on = send(range_of<Chain>(*stage, index, turn++),
                                   piece_bytes(Chain::readers), own);
        }
        // A block must not end while a copy into it is under way.
        for (uint32_t batch = own.released_batches; batch != next_batch; batch++)
            while (!is_full(batch))
                continue;
    }

    // For the other threads, after their last barrier.
    __device__ __forceinline__ void close() const
    {
        if (threadIdx.x == 0)
            signals().closed.arrive();
    }

    // Its members are those of weights_in_place.
    template <uint32_t Threads>
    struct streamed_weights {
        static constexpr bool is_streamed = true;
        static constexpr uint32_t piece_quads = piece_bytes(Threads) / sizeof(uint4);
        static constexpr uint32_t own_quads = batch_quads / batch_pieces; // of a piece

        weight_ring_with &ring;
        uint32_t quads_left; // that have not been loaded
        bool has_begun;
        uint4 loaded[batch_quads];

        // The first batch moves to registers while the block waits for its input. That shortens the
        // path from one stage to the next, and frees its slots sooner.
        __device__ __forceinline__ void open(byte_range range)
        {
            quads_left = range.bytes / sizeof(uint4);
            load();
        }

        template <class Use>
        __device__ __forceinline__ void read(Use use)
        {
            if (has_begun)
                load();
            has_begun = true;
#pragma unroll
            for (uint32_t i = 0; i < batch_quads; i++)
                use(i, loaded[i]);
        }

        // Passes over what `run` did not read.
        __device__ __forceinline__ void close()
        {
            while (quads_left)
                load();
        }

    private:
        __device__ __forceinline__ void load()
        {
            const uint32_t quads = min(quads_left, batch_pieces * piece_quads);
            const uint32_t batch = ring.next_batch;
            const uint4 *own[batch_pieces];
#pragma unroll
            for (uint32_t i = 0; i < batch_pieces; i++)
                own[i] = ring.slot_at(ring.slot_after(i), piece_bytes(Threads)) + threadIdx.x;
            if (quads)
                wait_until(*ring.watchdog, "weights, in the ring's batch", batch,
                           [&] { return ring.is_full(batch); });
            if (quads && !Rules::releases_after_reading)
                ring.signals_of(batch).empty.arrive();
            load_batch<Threads>(loaded, quads, [&](uint32_t i) {
                return own[i / own_quads][i % own_quads * Threads];
            });
            if (quads && Rules::releases_after_reading)
                ring.signals_of(batch).empty.arrive();
            ring.next_slot = ring.slot_after((quads + piece_quads - 1) / piece_quads);
            ring.next_batch += quads != 0;
            quads_left -= quads;
        }
    };

    template <uint32_t Threads>
    __device__ __forceinline__ streamed_weights<Threads> reader()
    {
        return {*this};
    }

private:
    static constexpr uint64_t clock_step_ns = 32;

    struct filler {
        uint32_t free_slots;
        uint32_t released_batches; // that it has seen
        uint64_t due_ns;           // of the next copy
        bool has_weights;
    };

    // Just under what a kernel that only reads achieves: 94% of the rated speed, on H100 and H200.
    static float bytes_a_ns()
    {
        constexpr float achieved = 0.92F;
        const float transfers_a_ns = 2e-6F * (float)device_attribute(cudaDevAttrMemoryClockRate);
        return achieved * transfers_a_ns *
               (float)device_attribute(cudaDevAttrGlobalMemoryBusWidth) / 8;
    }

    template <class Chain>
    static uint32_t most_streaming_blocks(const Chain &chain)
    {
        uint32_t most = 0;
        for (size_t i = chain.all.size(), loop_first = i; i-- > 0;) {
            if (chain.links[i].loop.until)
                loop_first = chain.links[i].loop.first;
            if (!Chain::streams_weights(chain.all[i].type))
                continue;
            if (i >= loop_first)
                fail_setup(GPUSYNC_UNSUPPORTED,
                           "it cannot stream ahead into a repeat; let %s read its weights through "
                           "a pointer, or keep them",
                           chain.names[i].c_str());
            most = std::max(most, chain.all[i].plan.blocks);
        }
        return most;
    }

    __device__ __forceinline__ ring_signals &signals() const
    {
        return *reinterpret_cast<ring_signals *>(dynamic_shared_memory() + offset);
    }

    __device__ __forceinline__ batch_signals &signals_of(uint32_t batch) const
    {
        return signals().batches[batch % most_ring_slots];
    }

    __device__ __forceinline__ bool is_full(uint32_t batch) const
    {
        return signals_of(batch).full.template has_ended<false>(batch / most_ring_slots);
    }

    // By no more than a lap.
    __device__ __forceinline__ uint32_t slot_after(uint32_t pieces) const
    {
        return next_slot + pieces < slots ? next_slot + pieces : next_slot + pieces - slots;
    }

    __device__ __forceinline__ uint4 *slot_at(uint32_t slot, uint32_t slot_bytes) const
    {
        return reinterpret_cast<uint4 *>(
            dynamic_shared_memory() +
            (offset + (uint32_t)sizeof(ring_signals) + slot * slot_bytes));
    }

    template <class Chain>
    __device__ __forceinline__ static byte_range range_of(const typename Chain::stage &which,
                                                          uint32_t index, uint32_t turn)
    {
        byte_range range = {};
        Chain::visit(which, [&](const auto &stage) {
            using Stage = std::decay_t<decltype(stage)>;
            if constexpr (has_member::streamed_weights<Stage>)
                range = weights_of(stage, block_of<Stage>(which.plan, index, turn));
        });
        return range;
    }

    // The readers' waits are bounded, and then they close the ring; so this one needs no deadline.
    __device__ __forceinline__ bool await_free_slot(filler &own) const
    {
        if (own.free_slots)
            return true;
        const uint32_t oldest = own.released_batches;
        bool is_closed = false;
        auto is_over = [&] {
            return signals_of(oldest).empty.has_already_ended(oldest / most_ring_slots) ||
                   (is_closed = signals().closed.has_already_ended(0));
        };
        if (!wait_until({UINT64_MAX, watchdog->gave_up, watchdog->alarm}, "the readers of batch",
                        oldest, is_over) ||
            is_closed)
            return false;
        own.free_slots = signals().pieces[own.released_batches++ % most_ring_slots];
        return true;
    }

    __device__ __forceinline__ void keep_pace(uint32_t bytes, uint64_t &due_ns) const
    {
        uint64_t now_ns = global_time_ns();
        while (now_ns < due_ns)
            now_ns = global_time_ns();
        // It makes up for the clock's steps, but not for a stall.
        due_ns = max(due_ns + clock_step_ns, now_ns) - clock_step_ns +
                 (uint32_t)((float)bytes * ns_a_byte);
    }

    // False if the ring was closed first.
    __device__ __forceinline__ bool send(byte_range range, uint32_t slot_bytes, filler &own)
    {
        own.has_weights |= range.bytes != 0;
        uint32_t sent = 0;
        while (sent < range.bytes && await_free_slot(own)) {
            mbarrier &full = signals_of(next_batch).full;
            uint32_t pieces = 0;
            do {
                const uint32_t bytes = min(range.bytes - sent, slot_bytes);
                fence_async_proxy();
                keep_pace(bytes, own.due_ns);
                full.expect(bytes);
                bulk_load_once(slot_at(next_slot, slot_bytes),
                               static_cast<const char *>(range.start) + sent, bytes, &full);
                sent += bytes;
                next_slot = slot_after(1);
                own.free_slots--;
            } while (++pieces < batch_pieces && sent < range.bytes && await_free_slot(own));
            signals().pieces[next_batch++ % most_ring_slots] = (uint8_t)pieces;
            full.arrive();
        }
        return sent == range.bytes;
    }
};

struct ring_rules {
    static constexpr bool releases_after_reading = true;
};

using weight_ring = weight_ring_with<ring_rules>;

} // namespace gpusync::pipeline
