// The producer runs beside the consumer, so no kernel boundary lies between its ordinary write and
// the bulk copy that reads it. That takes a proxy fence, which FIXED has.
#include <cuda/atomic>

__device__ __align__(16) int words[4];
__device__ cuda::atomic<int, cuda::thread_scope_device> ready;
__device__ int seen;

__global__ void produce()
{
    words[0] = 7;
    ready.store(1, cuda::memory_order_release);
}

__global__ void consume()
{
    __shared__ __align__(16) int tile[4];
    __shared__ unsigned long long full;
    unsigned to = __cvta_generic_to_shared(tile), bar = __cvta_generic_to_shared(&full);
    asm volatile("mbarrier.init.shared.b64 [%0], 1; fence.proxy.async;" ::"r"(bar) : "memory");
    while (!ready.load(cuda::memory_order_acquire))
        continue;
#ifdef FIXED
    asm volatile("fence.proxy.async.global;" ::: "memory");
#endif
    asm volatile(
        "{ .reg .pred p; mbarrier.arrive.expect_tx.shared.b64 _, [%1], 16;"
        "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes"
        " [%0], [%2], 16, [%1];"
        "AGAIN: mbarrier.try_wait.parity.shared.b64 p, [%1], 0; @!p bra AGAIN; }" ::"r"(to),
        "r"(bar), "l"(__cvta_generic_to_global(words))
        : "memory");
    seen = tile[0];
}

int main()
{
    cudaStream_t one, other;
    cudaStreamCreate(&one);
    cudaStreamCreate(&other);
    produce<<<1, 1, 0, one>>>();
    consume<<<1, 1, 0, other>>>();
    int got = 0;
    cudaMemcpyFromSymbol(&got, seen, sizeof got);
    return got != 7;
}
