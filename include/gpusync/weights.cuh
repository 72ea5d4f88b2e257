// How a stage's `run` reads its streamed_weights: a batch at a time, each thread 16 bytes in every
// so many. This reader loads them where they lie, and pipeline/weight_ring.cuh has the other.
#pragma once

#include <gpusync/ptx.cuh>

namespace gpusync
{

// In GPU memory. Both are multiples of 16.
struct byte_range {
    const void *start;
    uint32_t bytes;
};

constexpr uint32_t batch_quads = 8; // of 16 bytes, for each thread

// A whole batch takes no test for each quad, and so a third fewer instructions.
template <uint32_t Threads, class Load>
__device__ __forceinline__ void load_batch(uint4 (&batch)[batch_quads], uint32_t quads_left,
                                           Load load)
{
    if (quads_left >= batch_quads * Threads) {
#pragma unroll
        for (uint32_t i = 0; i < batch_quads; i++)
            batch[i] = load(i);
        return;
    }
#pragma unroll
    for (uint32_t i = 0; i < batch_quads; i++)
        batch[i] = (int32_t)(i * Threads) < (int32_t)(quads_left - threadIdx.x) ? load(i) : uint4{};
}

template <uint32_t Threads>
struct weights_in_place {
    static constexpr bool is_streamed = false;

    const uint4 *start;
    uint32_t quads, first; // of all, and the number of the first that has been loaded
    uint4 loaded[batch_quads];

    // The first batch is on its way while the block waits for its input.
    __device__ __forceinline__ void open(byte_range range)
    {
        start = static_cast<const uint4 *>(range.start);
        quads = range.bytes / sizeof(uint4);
        load();
    }

    // Calls use(i, quad) for quad i * Threads + threadIdx.x of the next batch, of which there must
    // be one. The last is padded with zeros.
    template <class Use>
    __device__ __forceinline__ void read(Use use)
    {
#pragma unroll
        for (uint32_t i = 0; i < batch_quads; i++)
            use(i, loaded[i]);
        first += batch_quads * Threads;
        if (first < quads)
            load();
    }

    __device__ __forceinline__ static void close() {}

private:
    __device__ __forceinline__ void load()
    {
        const uint4 *own = start + (first + threadIdx.x);
        load_batch<Threads>(loaded, quads - first,
                            [&](uint32_t i) { return load_once(own + (size_t)i * Threads); });
    }
};

} // namespace gpusync
