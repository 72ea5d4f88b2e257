// Fault: every lane of a loading warp stores to shared memory, but one elected lane arrives on the
// mbarrier. That releases its own stores only: neither the proxy fence nor the election orders the
// other lanes.
#include <cstdint>
#include <cstdio>
#include <cuda_runtime.h>

constexpr int BLOCKS = 4, WEIGHTS = 512, READERS = 128;
#define PTX(text, ...) asm volatile(text ::__VA_ARGS__ : "memory")

__device__ bool elected()
{
    unsigned yes;
    asm volatile("{ .reg .pred p; elect.sync _|p, 0xffffffff; selp.u32 %0, 1, 0, p; }" : "=r"(yes));
    return yes;
}

__global__ void weigh(const int *in, int *out)
{
    __shared__ int weights[WEIGHTS];
    __shared__ uint64_t loaded;
    unsigned bar = unsigned(__cvta_generic_to_shared(&loaded));
    int t = threadIdx.x;
    if (t == 0)
        PTX("mbarrier.init.shared::cta.b64 [%0], 1;", "r"(bar));
    __syncthreads();
    if (t >= READERS) {
        for (int i = t % 32; i < WEIGHTS; i += 32)
            weights[i] = in[blockIdx.x * WEIGHTS + i];
        PTX("fence.proxy.async.shared::cta;");
#ifdef FIXED
        __syncwarp();
#endif
        if (elected())
            PTX("mbarrier.arrive.shared::cta.b64 _, [%0];", "r"(bar));
    } else {
        PTX("{ .reg .pred p; L: mbarrier.try_wait.parity.shared::cta.b64 p, [%0], 0; @!p bra L; }",
            "r"(bar));
        for (int i = t; i < WEIGHTS; i += READERS)
            out[blockIdx.x * WEIGHTS + i] = 3 * weights[i];
    }
}

int main()
{
    int *in, *out, host[BLOCKS * WEIGHTS], bad = 0;
    for (int i = 0; i < BLOCKS * WEIGHTS; ++i)
        host[i] = i + 1;
    cudaMalloc(&in, sizeof(host));
    cudaMalloc(&out, sizeof(host));
    cudaMemcpy(in, host, sizeof(host), cudaMemcpyHostToDevice);
    weigh<<<BLOCKS, READERS + 32>>>(in, out);
    if (cudaMemcpy(host, out, sizeof(host), cudaMemcpyDeviceToHost) != cudaSuccess)
        return 1;
    for (int i = 0; i < BLOCKS * WEIGHTS; ++i)
        bad += host[i] != 3 * (i + 1);
    printf("%d wrong\n", bad);
    return bad != 0;
}
