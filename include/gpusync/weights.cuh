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

template <uint32_t Threads>
struct weights_in_place {
    static constexpr bool is_streamed = false;

    const uint4 *next;  // this thread's first of the batch that has been loaded
    int32_t quads_left; // from there
    uint4 loaded[batch_quads];

    // The first batch is on its way while the block waits for its input.
    __device__ __forceinline__ void open(byte_range range)
    {
        next = static_cast<const uint4 *>(range.start) + threadIdx.x;
        quads_left = (int32_t)(range.bytes / sizeof(uint4)) - (int32_t)threadIdx.x;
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
        next += batch_quads * Threads;
        quads_left -= (int32_t)(batch_quads * Threads);
        if (quads_left + (int32_t)threadIdx.x > 0)
            load();
    }

    __device__ __forceinline__ static void close() {}

private:
    __device__ __forceinline__ void load()
    {
#pragma unroll
        for (uint32_t i = 0; i < batch_quads; i++)
            loaded[i] = (int32_t)(i * Threads) < quads_left ? load_once(next + (size_t)i * Threads)
                                                            : uint4{};
    }
};

} // namespace gpusync
