// Smooths a ring of values for several rounds in one kernel, with a barrier between the rounds.
// It works until the data need more blocks than the GPU holds at once. The manual's guide from a
// hang to its fix starts here.
#include <algorithm>
#include <cuda/atomic>
#include <stdlib.h>

constexpr unsigned threads = 32, rounds = 3;

__device__ unsigned arrivals;

__device__ void wait_for_grid(unsigned round)
{
    __syncthreads();
    if (threadIdx.x == 0) {
        cuda::atomic_ref<unsigned, cuda::thread_scope_device> count(arrivals);
        count.fetch_add(1, cuda::memory_order_release);
        while (count.load(cuda::memory_order_acquire) < (round + 1) * gridDim.x)
            continue;
    }
    __syncthreads();
}

__global__ void smooth(float *values, unsigned count)
{
    for (unsigned round = 0; round < rounds; round++) {
        const float *from = round % 2 ? values + count : values;
        float *to = round % 2 ? values : values + count;
        for (unsigned i = blockIdx.x * threads + threadIdx.x; i < count; i += gridDim.x * threads)
            to[i] = (from[i] + from[(i + 1) % count]) / 2;
        wait_for_grid(round);
    }
}

int main(int argc, char **argv)
{
    unsigned count = argc > 1 ? (unsigned)strtoul(argv[1], nullptr, 10) : 128;
    float *values = nullptr;
    cudaMallocManaged(&values, sizeof(float[2]) * count);
    std::fill(values, values + count, 1.0F);

    int blocks = (int)((count + threads - 1) / threads);
    smooth<<<blocks, threads>>>(values, count);
    return cudaDeviceSynchronize() == cudaSuccess && values[count] == 1 ? 0 : 1;
}
