// Fault: predicated cp.async copies skip the rows past a short sequence's end, and leave that
// shared memory as it was. Those rows get a weight of zero, but zero times a leftover NaN is NaN.
// With any argument, an earlier kernel leaves NaNs.
#include <cstdio>
#include <cuda_fp16.h>
#include <cuda_runtime.h>

constexpr int HEADS = 20, LENGTH = 9, ROWS = 64, DIM = 128;

__global__ void average(const __half *values, const float *weights, float *out, int length)
{
    __shared__ alignas(16) __half tile[ROWS * DIM];
    for (int i = threadIdx.x * 8; i < ROWS * DIM; i += DIM * 8) {
        bool inside = i / DIM < length;
        unsigned to = unsigned(__cvta_generic_to_shared(tile + i));
        size_t from =
            __cvta_generic_to_global(values + blockIdx.x * length * DIM + (inside ? i : 0));
#ifdef FIXED
        asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(to), "l"(from),
                     "r"(inside ? 16 : 0)
                     : "memory");
#else
        if (inside)
            asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(to), "l"(from)
                         : "memory");
#endif
    }
    asm volatile("cp.async.wait_all;" ::: "memory");
    __syncthreads();
    float sum = 0;
    for (int r = 0; r < ROWS; ++r)
        sum += weights[r] * float(tile[r * DIM + threadIdx.x]);
    out[blockIdx.x * DIM + threadIdx.x] = sum;
}

__global__ void leave_nans()
{
    __shared__ volatile unsigned scratch[12288];
    for (int i = threadIdx.x; i < 12288; i += blockDim.x)
        scratch[i] = ~0u;
}

int main(int argc, char **)
{
    __half *values;
    float *weights, *out;
    cudaMallocManaged(&values, HEADS * LENGTH * DIM * sizeof(__half));
    cudaMallocManaged(&weights, ROWS * sizeof(float));
    cudaMallocManaged(&out, HEADS * DIM * sizeof(float));
    for (int i = 0; i < HEADS * LENGTH * DIM; ++i)
        values[i] = float(i % DIM);
    for (int r = 0; r < ROWS; ++r)
        weights[r] = r < LENGTH ? 0.125f : 0.f;
    if (argc > 1)
        leave_nans<<<528, 128>>>();
    average<<<HEADS, DIM>>>(values, weights, out, LENGTH);
    if (cudaDeviceSynchronize() != cudaSuccess)
        return 1;
    int bad = 0;
    for (int i = 0; i < HEADS * DIM; ++i)
        bad += out[i] != 0.125f * LENGTH * (i % DIM);
    printf("%d wrong\n", bad);
    return bad != 0;
}
