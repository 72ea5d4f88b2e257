// The waits that came with compute capability 9.0: mbarriers, clusters and asynchronous copies. In
// code that is built for an older GPU, each of them traps.
#pragma once

#include <gpusync/wait.cuh>

#if __CUDA_ARCH__ >= 900
#define GPUSYNC_HOPPER(...) asm volatile(__VA_ARGS__ : "memory")
#else
#define GPUSYNC_HOPPER(...) __trap()
#endif

namespace gpusync
{

// Something in the shared memory of any block of this cluster.
struct cluster_address {
    uint32_t bits;

    // For plain loads and stores.
    template <class T>
    __device__ __forceinline__ T *pointer() const
    {
        T *generic = nullptr;
        GPUSYNC_HOPPER("cvta.shared::cluster.u64 %0, %1;" : "=l"(generic) : "l"((uint64_t)bits));
        return generic;
    }
};

__device__ __forceinline__ uint32_t shared_address(const void *shared)
{
    return (uint32_t)__cvta_generic_to_shared(shared);
}

// The same variable in the block of this rank.
__device__ __forceinline__ cluster_address in_block(uint32_t rank, const void *shared)
{
    cluster_address address = {};
    GPUSYNC_HOPPER("mapa.shared::cluster.u32 %0, %1, %2;"
                   : "=r"(address.bits)
                   : "r"(shared_address(shared)), "r"(rank));
    return address;
}

__device__ __forceinline__ uint32_t rank_in_cluster()
{
    uint32_t rank = 0;
    GPUSYNC_HOPPER("mov.u32 %0, %%cluster_ctarank;" : "=r"(rank) :);
    return rank;
}

// Along x.
__device__ __forceinline__ uint32_t cluster_index()
{
    uint32_t index = 0;
    GPUSYNC_HOPPER("mov.u32 %0, %%clusterid.x;" : "=r"(index) :);
    return index;
}

// Every thread of the cluster that has not ended. It releases and acquires at cluster scope.
__device__ __forceinline__ void cluster_sync()
{
    GPUSYNC_SYNC_POINT();
    GPUSYNC_HOPPER("barrier.cluster.arrive; barrier.cluster.wait;" ::);
}

// It only acquires, so whoever has writes to pass on calls fence_cluster first.
__device__ __forceinline__ void cluster_sync_without_release()
{
    GPUSYNC_SYNC_POINT();
    GPUSYNC_HOPPER("barrier.cluster.arrive.relaxed; barrier.cluster.wait;" ::);
}

__device__ __forceinline__ void fence_cluster()
{
    GPUSYNC_HOPPER("fence.acq_rel.cluster;" ::);
}

// A barrier in shared memory. A phase ends once all of its arrivals have come, and all of the bytes
// that it has been told to expect; the next then begins.
struct mbarrier {
    uint64_t state;

    // For one thread, before a barrier among all who will use it.
    __device__ __forceinline__ void init(uint32_t arrivals)
    {
        GPUSYNC_HOPPER("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(shared_address(this)),
                       "r"(arrivals));
    }

    // It releases to this block.
    __device__ __forceinline__ void arrive()
    {
        GPUSYNC_HOPPER("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(shared_address(this)));
    }

    // On the same mbarrier in another block. It releases to the cluster.
    __device__ __forceinline__ void arrive_in(uint32_t rank)
    {
        GPUSYNC_HOPPER("mbarrier.arrive.release.cluster.shared::cluster.b64 _, [%0];" ::"r"(
            in_block(rank, this).bits));
    }

    // The phase then needs so many more bytes of bulk copies too.
    __device__ __forceinline__ void expect(uint32_t bytes)
    {
        GPUSYNC_HOPPER("mbarrier.expect_tx.shared::cta.b64 [%0], %1;" ::"r"(shared_address(this)),
                       "r"(bytes));
    }

    __device__ __forceinline__ void arrive_expecting(uint32_t bytes)
    {
        GPUSYNC_HOPPER(
            "mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(shared_address(this)),
            "r"(bytes));
    }

    // Only the parity of `phase` reaches the hardware, so it must be the current phase or the one
    // before. It acquires from this block, or from the whole cluster.
    template <bool FromCluster>
    __device__ __forceinline__ bool has_ended(uint32_t phase) const
    {
        uint32_t ended = 0;
#define GPUSYNC_TRY_WAIT(scope)                                                                    \
    GPUSYNC_HOPPER("{ .reg .pred p; mbarrier.try_wait.parity.acquire." scope                       \
                   ".shared::cta.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }"                         \
                   : "=r"(ended)                                                                   \
                   : "r"(shared_address(this)), "r"(phase % 2))
        if constexpr (FromCluster)
            GPUSYNC_TRY_WAIT("cluster");
        else
            GPUSYNC_TRY_WAIT("cta");
#undef GPUSYNC_TRY_WAIT
        return ended;
    }

    // It never sleeps, so a poll can watch something else too.
    __device__ __forceinline__ bool has_already_ended(uint32_t phase) const
    {
        uint32_t ended = 0;
        GPUSYNC_HOPPER("{ .reg .pred p; mbarrier.test_wait.parity.shared::cta.b64 p, [%1], %2; "
                       "selp.u32 %0, 1, 0, p; }"
                       : "=r"(ended)
                       : "r"(shared_address(this)), "r"(phase % 2));
        return ended;
    }

    // For a whole warp. False if it gave up.
    template <bool FromCluster = false>
    __device__ __forceinline__ bool wait(uint32_t phase, const gpusync_watchdog &watchdog,
                                         const char *what) const
    {
        return __all_sync(
            ~0U, wait_until(watchdog, what, phase, [&] { return has_ended<FromCluster>(phase); }));
    }
};

// Each of these counts its bytes on `full`, an mbarrier in the block that it writes to. Whoever
// waits for that phase sees them, and the sender needs no fence.
__device__ __forceinline__ void store_async(cluster_address to, uint32_t value,
                                            cluster_address full)
{
    GPUSYNC_HOPPER(
        "st.async.shared::cluster.mbarrier::complete_tx::bytes.b32 [%0], %1, [%2];" ::"r"(to.bits),
        "r"(value), "r"(full.bits));
}

__device__ __forceinline__ void store_async(cluster_address to, uint4 value, cluster_address full)
{
    GPUSYNC_HOPPER("st.async.shared::cluster.mbarrier::complete_tx::bytes.v4.b32 [%0], {%1, %2, "
                   "%3, %4}, [%5];" ::"r"(to.bits),
                   "r"(value.x), "r"(value.y), "r"(value.z), "r"(value.w), "r"(full.bits));
}

// It works in the async proxy, so its source needs a fence_async_proxy after it was written.
__device__ __forceinline__ void bulk_copy(cluster_address to, const void *shared, uint32_t bytes,
                                          cluster_address full)
{
    GPUSYNC_HOPPER("cp.async.bulk.shared::cluster.shared::cta.mbarrier::complete_tx::bytes [%0], "
                   "[%1], %2, [%3];" ::"r"(to.bits),
                   "r"(shared_address(shared)), "r"(bytes), "r"(full.bits));
}

// From GPU memory that nobody reads again soon, so L2 drops it first.
__device__ __forceinline__ void bulk_load_once(void *shared, const void *global, uint32_t bytes,
                                               mbarrier *full)
{
    GPUSYNC_HOPPER(
        "{ .reg .b64 policy; createpolicy.fractional.L2::evict_first.b64 policy; "
        "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes.L2::cache_hint "
        "[%0], [%1], %2, [%3], policy; }" ::"r"(shared_address(shared)),
        "l"(__cvta_generic_to_global(global)), "r"(bytes), "r"(shared_address(full)));
}

__device__ __forceinline__ void fence_async_proxy()
{
    GPUSYNC_HOPPER("fence.proxy.async.shared::cta;" ::);
}

} // namespace gpusync

#undef GPUSYNC_HOPPER
