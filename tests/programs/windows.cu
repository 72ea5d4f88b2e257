// A pipeline workload in which a block reads only its own slice of the stage before, and the next.
// EACH is a slice's words. ENQUEUED adds a stage that only enqueues, and SHARED asks for that many
// bytes.
#include <gpusync/stages.cuh>

#ifndef EACH
#define EACH 5
#endif
#ifndef SHARED
#define SHARED 0
#endif

constexpr uint32_t blocks = 3;
constexpr uint32_t words = blocks * EACH;

__host__ __device__ inline uint32_t smoothed(const uint32_t *before, uint32_t i, uint32_t gain)
{
    return gain * before[i] + (i + EACH < words ? before[i + EACH] : 0);
}

struct smoothing {
    static constexpr uint32_t threads = 32;
    const uint32_t *gain;

    __device__ static gpusync::block_range reads(gpusync::stage_block block)
    {
        return {block.index, 2};
    }

    __device__ uint32_t prepare(gpusync::stage_block) const { return *gain; }

    __device__ static void run(const uint32_t *before, uint32_t *slice, gpusync::stage_block block,
                               uint32_t loaded)
    {
        for (uint32_t i = threadIdx.x; i < EACH; i += threads)
            slice[i] = smoothed(before, block.index * EACH + i, loaded);
    }
};

struct copying {
    static cudaError_t enqueue(const uint32_t *from, uint32_t *to, cudaStream_t stream)
    {
        return cudaMemcpyAsync(to, from, sizeof(uint32_t[words]), cudaMemcpyDeviceToDevice, stream);
    }
};

struct workload {
    static constexpr uint32_t gains[] = {3, 5, 7};

    using input = uint32_t;
    using output = uint32_t;
#ifdef ENQUEUED
    using stages = gpusync::stages<smoothing, copying>;
#else
    using stages = gpusync::stages<smoothing>;
#endif

    static const uint32_t *setup(gpusync::setup_memory &memory)
    {
        return memory.uploaded(gains, std::size(gains));
    }

    static void describe(const uint32_t *uploaded, stages &chain)
    {
        chain.input_bytes = sizeof(input[words]);
        for (size_t i = 0; i < std::size(gains); i++)
            chain.add(
                smoothing{uploaded + i},
                {.blocks = blocks, .slice_bytes = sizeof(output[EACH]), .shared_bytes = SHARED});
#ifdef ENQUEUED
        chain.add(copying{}, {.output_bytes = sizeof(output[words])});
#endif
    }

    static void reference(const uint32_t *, const input *frame, output *result)
    {
        memcpy(result, frame, sizeof(input[words]));
        for (uint32_t gain : gains)
            for (uint32_t i = 0; i < words; i++)
                result[i] = smoothed(result, i, gain);
    }
};
