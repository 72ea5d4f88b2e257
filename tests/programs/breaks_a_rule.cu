// Pipeline workloads that are right under plain launches, but not under every strategy.
// SIDE_BUFFER passes a word beside a stage's output. Otherwise a kernel has an argument that
// changes with each frame; or, with WAITS in the environment, a stage waits for the GPU.
#include <gpusync/stages.cuh>
#include <stdlib.h>

constexpr uint32_t words = 4;

#ifdef SIDE_BUFFER
struct stage {
    static constexpr uint32_t threads = 32;
    uint32_t *side;
    bool is_first;

    __device__ void run(const uint32_t *before, uint32_t *slice, gpusync::stage_block block) const
    {
        if (threadIdx.x != 0)
            return;
        if (is_first)
            *slice = side[block.index] = before[block.index];
        else
            *slice = before[block.index] + side[(block.index + 1) % words];
    }
};
#else
static __global__ void add(const uint32_t *from, uint32_t *to, uint32_t amount)
{
    to[threadIdx.x] = from[threadIdx.x] + amount;
}

struct stage {
    uint32_t *frames; // on the host

    cudaError_t enqueue(const uint32_t *from, uint32_t *to, cudaStream_t stream) const
    {
        const bool waits = getenv("WAITS");
        *frames += !waits;
        add<<<1, words, 0, stream>>>(from, to, *frames);
        return waits ? cudaStreamSynchronize(stream) : cudaSuccess;
    }
};
#endif

struct workload {
    using input = uint32_t;
    using output = uint32_t;
    using stages = gpusync::stages<stage>;

#ifdef SIDE_BUFFER
    static uint32_t *setup(gpusync::setup_memory &memory)
    {
        return memory.on_device<uint32_t>(words);
    }

    static void describe(uint32_t *side, stages &chain)
    {
        chain.input_bytes = sizeof(input[words]);
        for (bool is_first : {true, false})
            chain.add(stage{side, is_first}, {.blocks = words, .slice_bytes = sizeof(output)});
    }
#else
    static uint32_t *setup(gpusync::setup_memory &memory)
    {
        return memory.on_host<uint32_t>(1);
    }

    static void describe(uint32_t *frames, stages &chain)
    {
        chain.input_bytes = sizeof(input[words]);
        chain.add(stage{frames}, {.output_bytes = sizeof(output[words])});
    }
#endif
};
