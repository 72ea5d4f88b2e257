// Fault: a tile written with ordinary stores goes out by a bulk copy with no proxy fence.
// The barrier orders the threads, but not the copy engine, which may read old bytes.
#include <cstdio>
#include <cuda_runtime.h>

constexpr int THREADS = 64, BLOCKS = 2, N = THREADS * BLOCKS;

__global__ void write_squares(int *out)
{
    __shared__ alignas(128) int tile[THREADS];
    int i = blockIdx.x * THREADS + threadIdx.x;
    tile[threadIdx.x] = i * i + 1;
#ifdef FIXED
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
#endif
    __syncthreads();
    if (threadIdx.x == 0) {
        size_t to = __cvta_generic_to_global(out + blockIdx.x * THREADS);
        unsigned from = static_cast<unsigned>(__cvta_generic_to_shared(tile));
        unsigned bytes = sizeof(tile);
        asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2;" ::"l"(to),
                     "r"(from), "r"(bytes)
                     : "memory");
        asm volatile("cp.async.bulk.commit_group;" ::: "memory");
        asm volatile("cp.async.bulk.wait_group 0;" ::: "memory");
    }
}

int main()
{
    int *out, host[N];
    cudaMalloc(&out, sizeof(host));
    write_squares<<<BLOCKS, THREADS>>>(out);
    if (cudaMemcpy(host, out, sizeof(host), cudaMemcpyDeviceToHost) != cudaSuccess)
        return 1;
    int bad = 0;
    for (int i = 0; i < N; ++i)
        bad += host[i] != i * i + 1;
    printf("%d wrong\n", bad);
    return bad != 0;
}
