// Fault: the consumer flips its barrier phase for an empty tile and the producer does not,
// so later waits are for the wrong parity: they end too soon, or never.
#include <cstdint>
#include <cstdio>
#include <cuda_runtime.h>

constexpr int TILES = 5;

__device__ unsigned address(uint64_t *bar)
{
    return unsigned(__cvta_generic_to_shared(bar));
}
__device__ void bar_init(uint64_t *bar, unsigned count)
{
    asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(address(bar)), "r"(count)
                 : "memory");
}
__device__ void bar_arrive(uint64_t *bar)
{
    asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(address(bar)) : "memory");
}
__device__ void bar_wait(uint64_t *bar, unsigned parity)
{
    unsigned done;
    do {
        asm volatile("{ .reg .pred p; mbarrier.try_wait.parity.shared::cta.b64 p, [%1], %2; "
                     "selp.u32 %0, 1, 0, p; }"
                     : "=r"(done)
                     : "r"(address(bar)), "r"(parity)
                     : "memory");
    } while (!done);
}

__global__ void sum_ragged(const int *lengths, int *out)
{
    __shared__ uint64_t full, empty;
    __shared__ int slot[32];
    if (threadIdx.x == 0) {
        bar_init(&full, 32);
        bar_init(&empty, 32);
    }
    __syncthreads();
    bool producer = threadIdx.x < 32;
    int lane = threadIdx.x % 32, sum = 0;
    unsigned phase = 0;
    for (int k = 0; k < TILES; ++k) {
        if (lengths[k] == 0) {
#ifndef FIXED
            if (!producer)
                phase ^= 1;
#endif
            continue;
        }
        if (producer) {
            slot[lane] = lane < lengths[k] ? 1 << k : 0;
            bar_arrive(&full);
            bar_wait(&empty, phase);
        } else {
            bar_wait(&full, phase);
            sum += slot[lane];
            bar_arrive(&empty);
        }
        phase ^= 1;
    }
    if (!producer)
        out[lane] = sum;
}

int main()
{
    int host_lengths[TILES] = {32, 20, 0, 32, 7}, host_out[32], *lengths, *out, bad = 0;
    cudaMalloc(&lengths, sizeof(host_lengths));
    cudaMalloc(&out, sizeof(host_out));
    cudaMemcpy(lengths, host_lengths, sizeof(host_lengths), cudaMemcpyHostToDevice);
    sum_ragged<<<1, 64>>>(lengths, out);
    if (cudaMemcpy(host_out, out, sizeof(host_out), cudaMemcpyDeviceToHost) != cudaSuccess)
        return 1;
    for (int lane = 0; lane < 32; ++lane) {
        int want = 0;
        for (int k = 0; k < TILES; ++k)
            want += lane < host_lengths[k] ? 1 << k : 0;
        bad += host_out[lane] != want;
    }
    printf("%d wrong\n", bad);
    return bad != 0;
}
