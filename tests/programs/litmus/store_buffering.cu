// Each block sets its own flag and reads the other's. Only sequentially consistent fences in both
// keep them from both reading 0. Arguments: each block's fence (none, acq_rel, block, device).
#include <cuda/atomic>

__device__ volatile int flags[2];
__managed__ int seen[2];

__global__ void cross(char first, char second)
{
    char fence = blockIdx.x ? second : first;
    flags[blockIdx.x] = 1;
    if (fence == 'a')
        cuda::atomic_thread_fence(cuda::memory_order_acq_rel, cuda::thread_scope_device);
    if (fence == 'b')
        __threadfence_block();
    if (fence == 'd')
        __threadfence();
    seen[blockIdx.x] = flags[1 - blockIdx.x];
}

int main(int, char **argv)
{
    cross<<<2, 1>>>(*argv[1], *argv[2]);
    cudaDeviceSynchronize();
    assert(seen[0] || seen[1]);
    return 0;
}
