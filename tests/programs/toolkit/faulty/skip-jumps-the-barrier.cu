// Fault: the `continue` that skips a fully masked tile also skips the barrier that keeps
// a fast warp from refilling the shared mask while a slow warp is still reading it.
#include <cstdio>
#include <cuda_fp16.h>
#include <cuda_runtime.h>

constexpr int THREADS = 64, TILES = 6;

__global__ void masked_sum(const half2 *mask, const half2 *values, float *out)
{
    __shared__ half2 tile[THREADS];
    int t = threadIdx.x;
    float sum = 0;
    for (int k = 0; k < TILES; ++k) {
        tile[t] = mask[k * THREADS + t];
        __syncthreads();
        bool blank = true; // each warp looks at the whole tile, so all warps agree
        for (int i = t % 32; i < THREADS; i += 32) {
            float2 m = __half22float2(tile[i]);
            blank = blank && m.x == 0 && m.y == 0;
        }
        if (__all_sync(0xffffffff, blank)) {
#ifdef FIXED
            __syncthreads();
#endif
            continue;
        }
        half2 product = __hmul2(tile[THREADS - 1 - t], values[k * THREADS + t]);
        sum += __low2float(product) + __high2float(product);
        __syncthreads();
    }
    out[t] = sum;
}

int main()
{
    half2 *mask, *values;
    float *out, want[THREADS] = {};
    cudaMallocManaged(&mask, TILES * THREADS * sizeof(half2));
    cudaMallocManaged(&values, TILES * THREADS * sizeof(half2));
    cudaMallocManaged(&out, THREADS * sizeof(float));
    for (int k = 0; k < TILES; ++k) {
        for (int t = 0; t < THREADS; ++t) {
            __half keep = __float2half(k % 2 ? 1.0f : 0.0f); // even tiles are masked out
            mask[k * THREADS + t] = __halves2half2(keep, keep);
            values[k * THREADS + t] = __floats2half2_rn(float(t), float(k));
            if (k % 2)
                want[t] += t + k;
        }
    }
    masked_sum<<<1, THREADS>>>(mask, values, out);
    if (cudaDeviceSynchronize() != cudaSuccess)
        return 1;
    int bad = 0;
    for (int t = 0; t < THREADS; ++t)
        bad += out[t] != want[t];
    printf("%d wrong\n", bad);
    return bad != 0;
}
