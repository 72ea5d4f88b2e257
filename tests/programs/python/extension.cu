// The kernels of a PyTorch extension. Each fault is on the line that carries its name.
#include <cuda_pipeline.h>

constexpr int threads = 256;

__global__ void add_one(float *out, const float *in, bool waits)
{
    cudaTriggerProgrammaticLaunchCompletion();
    if (waits)
        cudaGridDependencySynchronize();
    const unsigned cell = blockIdx.x * threads + threadIdx.x;
    out[cell] = in[cell] + 1; // FAULT extension-without-wait
}

__global__ void reverse_tiles(float *out, const float *in, bool waits)
{
    __shared__ float tile[threads];
    const unsigned cell = blockIdx.x * threads + threadIdx.x;
    __pipeline_memcpy_async(&tile[threadIdx.x], &in[cell], sizeof(float));
    __pipeline_commit();
    if (waits)
        __pipeline_wait_prior(0);
    __syncthreads();
    out[cell] = tile[threads - 1 - threadIdx.x]; // FAULT copy-not-awaited
}

__global__ void scan_warps(float *out, const float *in, bool syncs)
{
    __shared__ float sums[threads];
    const unsigned cell = blockIdx.x * threads + threadIdx.x;
    float sum = in[cell];
    for (int distance = 1; distance < 32; distance *= 2) {
        sums[threadIdx.x] = sum; // FAULT no-syncwarp
        __syncwarp();
        sum += threadIdx.x % 32 >= distance ? sums[threadIdx.x - distance] : 0;
        if (syncs)
            __syncwarp();
    }
    out[cell] = sum;
}

void launch(int kernel, float *out, const float *in, unsigned cells, bool is_mended,
            cudaStream_t stream)
{
    void (*const kernels[])(float *, const float *, bool) = {add_one, reverse_tiles, scan_warps};
    cudaLaunchAttribute early = {cudaLaunchAttributeProgrammaticStreamSerialization};
    early.val.programmaticStreamSerializationAllowed = kernels[kernel] == add_one;
    const cudaLaunchConfig_t config = {cells / threads, threads, 0, stream, &early, 1};
    cudaLaunchKernelEx(&config, kernels[kernel], out, in, is_mended);
}
