// Fault: a butterfly barrier skips partners that do not exist. With six ranks, some then leave
// before others have come, and gather the wrong round's data. Ranks share GPUs if there are fewer
// than six.
#include <cstdio>
#include <cuda/atomic>
#include <cuda_runtime.h>

constexpr int RANKS = 6, WIDTH = 64, ROUNDS = 4;
struct Window {
    int heard[RANKS], data[WIDTH], wrong;
};
struct Peers {
    Window *of[RANKS];
};
using Flag = cuda::atomic_ref<int, cuda::thread_scope_system>;

__device__ void barrier(const Peers &peers, int rank, int epoch)
{
    __syncthreads();
    for (int gap = 1; threadIdx.x == 0 && gap < RANKS; gap *= 2) {
#ifdef FIXED
        int to = (rank + gap) % RANKS, from = (rank + RANKS - gap) % RANKS;
#else
        int to = rank ^ gap, from = to;
        if (to >= RANKS)
            continue;
#endif
        Flag(peers.of[to]->heard[rank]).store(epoch, cuda::memory_order_release);
        while (Flag(peers.of[rank]->heard[from]).load(cuda::memory_order_acquire) < epoch) {
        }
    }
    __syncthreads();
}

__global__ void all_gather(Peers peers, int rank)
{
    for (int round = 0; round < ROUNDS; ++round) {
        peers.of[rank]->data[threadIdx.x] = 100 * round + rank + 1;
        barrier(peers, rank, 2 * round + 1);
        for (int p = 0; p < RANKS; ++p)
            if (peers.of[p]->data[threadIdx.x] != 100 * round + p + 1)
                atomicAdd(&peers.of[rank]->wrong, 1);
        barrier(peers, rank, 2 * round + 2);
    }
}

int main()
{
    int gpus, bad = 0;
    if (cudaGetDeviceCount(&gpus) != cudaSuccess)
        return 1;
    Peers peers;
    cudaStream_t streams[RANKS];
    for (int r = 0; r < RANKS; ++r) {
        cudaSetDevice(r % gpus);
        for (int other = 0; r < gpus && other < gpus && other < RANKS; ++other)
            if (other != r)
                cudaDeviceEnablePeerAccess(other, 0);
        cudaStreamCreateWithFlags(&streams[r], cudaStreamNonBlocking);
        cudaMalloc(&peers.of[r], sizeof(Window));
        cudaMemset(peers.of[r], 0, sizeof(Window));
        cudaFuncAttributes loaded;
        cudaFuncGetAttributes(&loaded, all_gather);
        cudaDeviceSynchronize();
    }
    for (int r = 0; r < RANKS; ++r)
        cudaSetDevice(r % gpus), all_gather<<<1, WIDTH, 0, streams[r]>>>(peers, r);
    for (int r = 0; r < RANKS; ++r)
        if (cudaStreamSynchronize(streams[r]) != cudaSuccess)
            return 1;
    for (int r = 0, wrong; r < RANKS; ++r, bad += wrong)
        cudaMemcpy(&wrong, &peers.of[r]->wrong, sizeof(int), cudaMemcpyDefault);
    printf("%d wrong\n", bad);
    return bad != 0;
}
