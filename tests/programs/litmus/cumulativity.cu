// One thread's fence publishes its whole block, but only through a block barrier on each side.
// Argument: sound, all-fence (every thread fences, before the barrier), no-gather or no-scatter.
__device__ int data[64];
__device__ volatile int flag;
__managed__ int sum;

__global__ void publish(bool all_fence, bool gather, bool scatter)
{
    if (blockIdx.x == 0) {
        data[threadIdx.x] = 1;
        if (all_fence)
            __threadfence();
        if (gather)
            __syncthreads();
        if (threadIdx.x == 0 && !all_fence)
            __threadfence();
        if (threadIdx.x == 0)
            flag = 1;
        return;
    }
    if (threadIdx.x == 0) {
        while (!flag)
            continue;
        __threadfence();
    }
    if (scatter)
        __syncthreads();
    atomicAdd(&sum, data[63 - threadIdx.x]);
}

int main(int, char **argv)
{
    publish<<<2, 64>>>(!strcmp(argv[1], "all-fence"), strcmp(argv[1], "no-gather") != 0,
                       strcmp(argv[1], "no-scatter") != 0);
    cudaDeviceSynchronize();
    assert(sum == 64);
    return 0;
}
