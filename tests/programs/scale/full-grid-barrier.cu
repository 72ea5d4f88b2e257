// Right: blocks exchange words through a spin barrier, before which every thread fences.
// The cooperative launch makes all the blocks resident.
constexpr unsigned blocks = 64 * TIMES, threads = 256, size = blocks * threads, rounds = 10;

__device__ unsigned arrivals, words[2][size];
__managed__ unsigned failures;

__device__ void barrier(unsigned everyone)
{
    __threadfence();
    __syncthreads();
    if (threadIdx.x == 0) {
        atomicAdd(&arrivals, 1);
        while (*(volatile unsigned *)&arrivals < everyone)
            continue;
        __threadfence();
    }
    __syncthreads();
}

__global__ void exchange()
{
    unsigned self = blockIdx.x * threads + threadIdx.x;
    for (unsigned round = 1; round <= rounds; round++) {
        words[round % 2][self] = round;
        barrier(round * blocks);
        if (words[round % 2][(self + threads) % size] != round)
            atomicAdd(&failures, 1);
    }
}

int main()
{
    if (cudaLaunchCooperativeKernel((void *)exchange, blocks, threads, nullptr) != cudaSuccess)
        return 1;
    return cudaDeviceSynchronize() != cudaSuccess || failures != 0;
}
