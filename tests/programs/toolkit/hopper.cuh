// Hopper's instructions, as functions.
#pragma once

#include "mended.cuh"

#include <stdint.h>

#define PTX(text, ...) asm volatile(text ::__VA_ARGS__ : "memory")

__device__ inline unsigned shared(const void *pointer)
{
    return (unsigned)__cvta_generic_to_shared(pointer);
}

__device__ inline unsigned in_rank(const void *pointer, unsigned rank)
{
    unsigned address;
    asm("mapa.shared::cluster.u32 %0, %1, %2;" : "=r"(address) : "r"(shared(pointer)), "r"(rank));
    return address;
}

__device__ inline void fence_proxy()
{
    PTX("fence.proxy.async.shared::cta;");
}

__device__ inline void cluster_sync()
{
    PTX("barrier.cluster.arrive; barrier.cluster.wait;");
}

// For the whole block.
__device__ inline void init(uint64_t *mbarrier, unsigned count)
{
    if (threadIdx.x == 0)
        PTX("mbarrier.init.shared::cta.b64 [%0], %1;", "r"(shared(mbarrier)), "r"(count));
    fence_proxy();
    __syncthreads();
}

__device__ inline void arrive(uint64_t *mbarrier)
{
    PTX("mbarrier.arrive.shared::cta.b64 _, [%0];", "r"(shared(mbarrier)));
}

__device__ inline void arrive_expecting(uint64_t *mbarrier, unsigned bytes)
{
    PTX("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;", "r"(shared(mbarrier)),
        "r"(bytes));
}

#define WAIT(modifiers, mbarrier, parity)                                                          \
    PTX("{ .reg .pred done; again: mbarrier.try_wait.parity" modifiers                             \
        ".shared::cta.b64 done, [%0], %1; @!done bra again; }",                                    \
        "r"(shared(mbarrier)), "r"(parity))

__device__ inline void wait(uint64_t *mbarrier, unsigned parity)
{
    WAIT("", mbarrier, parity);
}

__device__ inline void bulk_load(void *to, const void *from, unsigned bytes, uint64_t *mbarrier)
{
    PTX("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];",
        "r"(shared(to)), "l"(from), "r"(bytes), "r"(shared(mbarrier)));
}

__device__ inline void bulk_store(void *to, const void *from, unsigned bytes)
{
    PTX("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2; cp.async.bulk.commit_group;",
        "l"(to), "r"(shared(from)), "r"(bytes));
}
