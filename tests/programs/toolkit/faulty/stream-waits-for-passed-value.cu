// Fault: streams meet by writing a round number and waiting for the other's to EQUAL it. A fast
// stream can write the next number before the slow one has looked, and both then wait for ever.
// Link with -lcuda.
#include <cstdint>
#include <cstdio>
#include <cuda.h>
#include <cuda_runtime.h>

constexpr int RANKS = 2, ROUNDS = 16, WIDTH = 64;
#ifdef FIXED
constexpr unsigned TEST = CU_STREAM_WAIT_VALUE_GEQ;
#else
constexpr unsigned TEST = CU_STREAM_WAIT_VALUE_EQ;
#endif

__global__ void exchange(int *history, int rank, int round)
{ // one more than the peer had in the last round
    int t = threadIdx.x, seen = round ? history[((round - 1) * RANKS + 1 - rank) * WIDTH + t] : t;
    history[(round * RANKS + rank) * WIDTH + t] = seen + 1;
}

int main()
{
    static int host[ROUNDS * RANKS * WIDTH];
    int *history, bad = 0;
    uint64_t *signals;
    cudaStream_t streams[RANKS];
    cudaMalloc(&history, sizeof(host));
    cudaMalloc(&signals, RANKS * sizeof(uint64_t));
    cudaMemset(signals, 0, RANKS * sizeof(uint64_t));
    for (auto &stream : streams)
        cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    cudaDeviceSynchronize();
    for (int round = 0; round < ROUNDS; ++round) {
        for (int r = 0; r < RANKS; ++r)
            exchange<<<1, WIDTH, 0, streams[r]>>>(history, r, round);
        for (int r = 0; r < RANKS; ++r)
            if (cuStreamWriteValue64(streams[r], CUdeviceptr(signals + r), round + 1, 0))
                return 1;
        for (int r = 0; r < RANKS; ++r)
            if (cuStreamWaitValue64(streams[r], CUdeviceptr(signals + 1 - r), round + 1, TEST))
                return 1;
    }
    if (cudaDeviceSynchronize() != cudaSuccess)
        return 1;
    cudaMemcpy(host, history, sizeof(host), cudaMemcpyDeviceToHost);
    for (int i = 0; i < ROUNDS * RANKS * WIDTH; ++i)
        bad += host[i] != i % WIDTH + i / (RANKS * WIDTH) + 1;
    printf("%d wrong\n", bad);
    return bad != 0;
}
