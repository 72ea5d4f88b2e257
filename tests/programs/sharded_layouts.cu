// The layouts of large grids, on grids small enough to simulate: some columns uneven, some empty.
#include <gpusync/sharded_barrier.cuh>

__device__ uint32_t words[2][64];

__global__ void exchange(gpusync::sharded_barrier barrier, gpusync_watchdog watchdog)
{
    for (uint32_t round = 0; round < 4; round++) {
        if (threadIdx.x == 31)
            words[round % 2][blockIdx.x] = round + 1;
        barrier.sync(round, watchdog);
        assert(words[round % 2][(blockIdx.x + threadIdx.x) % gridDim.x] == round + 1);
    }
}

int main()
{
    const uint32_t shapes[][2] = {{600, 3}, {600, 11}, {1000, 5}, {1000, 37}};
    for (auto [laid_out_for, blocks] : shapes) {
        auto barrier = gpusync::sharded_barrier::laid_out_for(laid_out_for, 0);
        uint32_t *gave_up = nullptr;
        cudaMallocHost(&gave_up, sizeof *gave_up);
        cudaMallocHost(&barrier.counters.words, barrier.words() * sizeof(uint32_t));
        *gave_up = 0;
        for (size_t i = 0; i < barrier.words(); i += gpusync::sharded_barrier::words_apart)
            barrier.counters.words[i] = barrier.counters.origin = UINT32_MAX - 2;
        exchange<<<blocks, 32>>>(barrier, {UINT64_MAX, gave_up, nullptr});
    }
    return cudaDeviceSynchronize();
}
