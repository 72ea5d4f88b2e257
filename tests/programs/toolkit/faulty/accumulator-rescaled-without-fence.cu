// wgmma.fence is needed whenever other code has touched the accumulators, not only before the first
// wgmma. Here they are rescaled between two products, as in attention. FIXED fences each time.
__device__ float out[128];

__global__ void multiply()
{
    __shared__ __align__(128) unsigned short ones[64 * 16];
    for (unsigned i = threadIdx.x; i < 64 * 16; i += 128)
        ones[i] = 0x3c00;
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
    __syncthreads();
    unsigned long long factor = __cvta_generic_to_shared(ones) >> 4 | 8ULL << 16 | 16ULL << 32;
    float d[4] = {};
    for (int step = 0; step < 2; step++) {
#ifndef FIXED
        if (step == 0)
#endif
            asm volatile("wgmma.fence.sync.aligned;"
                         : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])::"memory");
        asm volatile("wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16"
                     " {%0, %1, %2, %3}, %4, %4, 1, 1, 1, 0, 0;"
                     "wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;"
                     : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
                     : "l"(factor)
                     : "memory");
        for (float &each : d)
            each *= 0.5f;
    }
    out[threadIdx.x] = d[0];
}

int main()
{
    multiply<<<1, 128>>>();
    float got = 0;
    cudaMemcpyFromSymbol(&got, out, sizeof got);
    return got != 12;
}
