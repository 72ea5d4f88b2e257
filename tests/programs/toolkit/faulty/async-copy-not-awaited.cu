// Fault: a double buffer filled by asynchronous copies lets two batches stay pending,
// and the older of the two is the tile that is about to be read.
#include <cstdio>
#include <cuda_pipeline.h>
#include <cuda_runtime.h>

constexpr int THREADS = 64, TILES = 5;
#ifdef FIXED
constexpr int MAY_BE_PENDING = 1;
#else
constexpr int MAY_BE_PENDING = 2;
#endif

__global__ void sum_tiles(const int *in, int *out)
{
    __shared__ int buffer[2][THREADS];
    int t = threadIdx.x, sum = 0;
    __pipeline_memcpy_async(&buffer[0][t], &in[t], sizeof(int));
    __pipeline_commit();
    for (int k = 0; k < TILES; ++k) {
        if (k + 1 < TILES)
            __pipeline_memcpy_async(&buffer[(k + 1) % 2][t], &in[(k + 1) * THREADS + t],
                                    sizeof(int));
        __pipeline_commit(); // the last batch is empty, which keeps the count the same
        __pipeline_wait_prior(MAY_BE_PENDING);
        __syncthreads();
        sum += (k + 1) * buffer[k % 2][THREADS - 1 - t];
        __syncthreads();
    }
    __pipeline_wait_prior(0);
    out[t] = sum;
}

int main()
{
    int *in, *out;
    cudaMallocManaged(&in, TILES * THREADS * sizeof(int));
    cudaMallocManaged(&out, THREADS * sizeof(int));
    for (int i = 0; i < TILES * THREADS; ++i)
        in[i] = i + 1;
    sum_tiles<<<1, THREADS>>>(in, out);
    if (cudaDeviceSynchronize() != cudaSuccess)
        return 1;
    int bad = 0;
    for (int t = 0; t < THREADS; ++t) {
        int want = 0;
        for (int k = 0; k < TILES; ++k)
            want += (k + 1) * in[k * THREADS + THREADS - 1 - t];
        bad += out[t] != want;
    }
    printf("%d wrong\n", bad);
    return bad != 0;
}
