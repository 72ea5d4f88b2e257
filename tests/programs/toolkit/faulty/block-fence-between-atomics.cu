// Figure 4b of "Over-synchronization in GPU Programs" (Dat3M's MICRO24-Fig4b). Fences at block
// scope order nothing between blocks, so the consumer may read the count from before the producer's
// addition, though it has seen the flag. FIXED fences at device scope.
#ifdef FIXED
#define fence __threadfence
#else
#define fence __threadfence_block
#endif

__device__ int count, flag, ticket, seen;

__global__ void pass_on()
{
    if (blockIdx.x == 0) {
        int own = atomicAdd(&count, 1);
        fence();
        atomicExch(&flag, 1);
        ticket = own;
    } else {
        while (atomicCAS(&flag, 1, 0) != 1)
            continue;
        fence();
        seen = atomicAdd(&count, 0);
    }
}

int main()
{
    cudaLaunchCooperativeKernel((void *)pass_on, 2, 1, nullptr);
    int got = 0;
    cudaMemcpyFromSymbol(&got, seen, sizeof got);
    return got != 1;
}
