// Fault: a block scan's temporary storage is used again on the next trip round a loop
// with no barrier between, so a fast warp overwrites totals that a slow one still needs.
#include <cstdio>
#include <cub/block/block_scan.cuh>
#include <cuda_runtime.h>

constexpr int THREADS = 128, CHUNKS = 4, N = THREADS * CHUNKS;

__global__ void offsets_from_sizes(const int *sizes, int *offsets)
{
    using Scan = cub::BlockScan<int, THREADS, cub::BLOCK_SCAN_WARP_SCANS>;
    __shared__ Scan::TempStorage storage;
    int carry = 0;
    for (int i = threadIdx.x; i < N; i += THREADS) {
        int before, total;
        Scan(storage).ExclusiveSum(sizes[i], before, total);
        offsets[i] = carry + before;
        carry += total;
#ifdef FIXED
        __syncthreads();
#endif
    }
}

int main()
{
    int *sizes, *offsets;
    cudaMallocManaged(&sizes, N * sizeof(int));
    cudaMallocManaged(&offsets, N * sizeof(int));
    for (int i = 0; i < N; ++i)
        sizes[i] = i % 7 + i / THREADS;
    offsets_from_sizes<<<1, THREADS>>>(sizes, offsets);
    if (cudaDeviceSynchronize() != cudaSuccess)
        return 1;
    int bad = 0, running = 0;
    for (int i = 0; i < N; ++i) {
        bad += offsets[i] != running;
        running += sizes[i];
    }
    printf("%d wrong\n", bad);
    return bad != 0;
}
