// Fault: two ranks meet again and again by waiting for one counter to equal the round.
// A fast rank can store the next round before the slow one has seen this one.
#include <cstdio>
#include <cuda_runtime.h>

constexpr unsigned ROUNDS = 8;
#ifdef FIXED
constexpr unsigned COUNTERS = 2; // a rank is at most one round ahead, so two in turn are enough
#else
constexpr unsigned COUNTERS = 1;
#endif

struct Shared {
    unsigned inbox[2][COUNTERS];
    unsigned payload[2][ROUNDS];
    unsigned sum[2];
};

__device__ void store_release(unsigned *p, unsigned value)
{
    asm volatile("st.release.sys.u32 [%0], %1;" ::"l"(p), "r"(value) : "memory");
}
__device__ unsigned load_acquire(const unsigned *p)
{
    unsigned value;
    asm volatile("ld.acquire.sys.u32 %0, [%1];" : "=r"(value) : "l"(p) : "memory");
    return value;
}

__global__ void run_rank(Shared *s, int rank)
{
    int peer = 1 - rank;
    unsigned sum = 0;
    for (unsigned round = 1; round <= ROUNDS; ++round) {
        s->payload[rank][round - 1] = round * (rank + 1);
        store_release(&s->inbox[peer][round % COUNTERS], round);
        while (load_acquire(&s->inbox[rank][round % COUNTERS]) != round) {
        }
        sum += s->payload[peer][round - 1];
    }
    s->sum[rank] = sum;
}

int main()
{
    Shared *device, host;
    cudaMalloc(&device, sizeof(Shared));
    cudaMemset(device, 0, sizeof(Shared));
    cudaFuncAttributes attributes;
    cudaFuncGetAttributes(&attributes, run_rank); // load the kernel before anything spins
    cudaStream_t streams[2];
    for (cudaStream_t &s : streams)
        cudaStreamCreateWithFlags(&s, cudaStreamNonBlocking);
    cudaDeviceSynchronize();
    for (int rank = 0; rank < 2; ++rank)
        run_rank<<<1, 1, 0, streams[rank]>>>(device, rank);
    if (cudaDeviceSynchronize() != cudaSuccess)
        return 1;
    cudaMemcpy(&host, device, sizeof(Shared), cudaMemcpyDeviceToHost);
    unsigned series = ROUNDS * (ROUNDS + 1) / 2;
    printf("sums %u and %u\n", host.sum[0], host.sum[1]);
    return host.sum[0] == 2 * series && host.sum[1] == series ? 0 : 1;
}
