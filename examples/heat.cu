// A barrier workload: heat spreading round a ring, with a cell for each thread. A round reads one
// half of the state and writes the other.
//
//     gpusync run barrier --workload heat.cu
#include <random>

__host__ __device__ inline void diffuse(float *state, uint32_t cells, uint32_t cell, uint32_t round)
{
    const float *before = state + (size_t)(round % 2) * cells;
    float *after = state + (size_t)((round + 1) % 2) * cells;
    float beside = before[cell ? cell - 1 : cells - 1] + before[cell + 1 < cells ? cell + 1 : 0];
    after[cell] = 0.8F * before[cell] + 0.1F * beside;
}

struct workload {
    using value = float;

    static size_t size(uint32_t blocks, uint32_t threads) { return (size_t)2 * blocks * threads; }

    static void generate(value *state, size_t size, uint64_t seed)
    {
        std::minstd_rand random(seed);
        for (size_t i = 0; i < size; i++)
            state[i] = (float)(random() % 1000);
    }

    __device__ static void step(value *state, uint32_t round)
    {
        diffuse(state, gridDim.x * blockDim.x, blockIdx.x * blockDim.x + threadIdx.x, round);
    }

    static void reference(value *state, uint32_t round, uint32_t blocks, uint32_t threads)
    {
        for (uint32_t cell = 0; cell < blocks * threads; cell++)
            diffuse(state, blocks * threads, cell, round);
    }

    // The GPU fuses multiplications with additions, and so rounds differently.
    static bool agrees(value found, value expected) { return fabsf(found - expected) < 0.01F; }
};
