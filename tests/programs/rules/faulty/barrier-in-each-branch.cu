// Fault: each arm of a branch that splits a warp has its own __syncthreads(),
// so the block's threads never all reach the same barrier.
#include <cstdio>
#include <cuda_runtime.h>

constexpr int THREADS = 64;
constexpr int LIVE = 40; // ends in the middle of the second warp

__global__ void reverse_padded(const int *in, int *out, int live)
{
    __shared__ int row[THREADS];
    int t = (int)threadIdx.x;
#ifdef FIXED
    row[t] = t < live ? in[t] : 0;
    __syncthreads();
    out[t] = t < live ? row[THREADS - 1 - t] + in[t] : -row[THREADS - 1 - t];
#else
    if (t < live) {
        row[t] = in[t];
        __syncthreads();
        out[t] = row[THREADS - 1 - t] + in[t];
    } else {
        row[t] = 0;
        __syncthreads();
        out[t] = -row[THREADS - 1 - t];
    }
#endif
}

int main()
{
    int *in, *out;
    cudaMallocManaged(&in, LIVE * sizeof(int));
    cudaMallocManaged(&out, THREADS * sizeof(int));
    for (int i = 0; i < LIVE; ++i)
        in[i] = i + 1;
    reverse_padded<<<1, THREADS>>>(in, out, LIVE);
    if (cudaDeviceSynchronize() != cudaSuccess)
        return 1;
    int bad = 0;
    for (int t = 0; t < THREADS; ++t) {
        int mirror = THREADS - 1 - t < LIVE ? in[THREADS - 1 - t] : 0;
        bad += out[t] != (t < LIVE ? mirror + in[t] : -mirror);
    }
    printf("%d wrong\n", bad);
    return bad != 0;
}
