// A sum in one kernel: each block writes its part, and the last to finish adds the parts up.
// It has a bug that a GPU rarely shows. Build it with -DFIXED to mend that.
//
//     gpusync check last_block.cu

constexpr int blocks = 8;

__device__ int parts[blocks];
__device__ unsigned finished;

__global__ void sum(int *total)
{
    parts[blockIdx.x] = (int)blockIdx.x + 1;
#ifdef FIXED
    __threadfence();
#endif
    if (atomicAdd(&finished, 1) != blocks - 1)
        return;
    __threadfence();
    for (int block = 0; block < blocks; block++)
        *total += parts[block];
}

int main()
{
    int *total = nullptr;
    cudaMallocManaged(&total, sizeof *total);
    *total = 0;
    sum<<<blocks, 1>>>(total);
    cudaDeviceSynchronize();
    return *total == blocks * (blocks + 1) / 2 ? 0 : 1;
}
