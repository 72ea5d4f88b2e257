// Fences that order only some accesses or some proxies: "membar/fence" and "wgmma.fence" in the PTX
// ISA.
#include "hopper.cuh"

#include <cuda/atomic>

__managed__ int seen[128];
__device__ int beyond_shared;

// The mbarrier is published either way.
__global__ void __cluster_dims__(2) swap_after_init()
{
    __shared__ int word;
    __shared__ uint64_t full;
    word = 7;
    PTX("mbarrier.init.shared::cta.b64 [%0], 1; fence.mbarrier_init.release.cluster;",
        "r"(shared(&full)));
    PTX("barrier.cluster.arrive.relaxed; barrier.cluster.wait;");
    PTX("mbarrier.arrive.relaxed.cluster.shared::cluster.b64 _, [%0];",
        "r"(in_rank(&full, !blockIdx.x)));
    if (mended)
        cluster_sync();
    asm volatile("ld.shared::cluster.u32 %0, [%1];"
                 : "=r"(seen[blockIdx.x])
                 : "r"(in_rank(&word, !blockIdx.x)));
    cluster_sync();
}

// So is shared memory here.
__global__ void __cluster_dims__(2) pass_restricted()
{
    __shared__ int word;
    __shared__ uint64_t full;
    init(&full, 1);
    cluster_sync();
    if (blockIdx.x == 0) {
        word = beyond_shared = 7;
        PTX("fence.release.sync_restrict::shared::cta.cluster;");
        PTX("mbarrier.arrive.relaxed.cluster.shared::cluster.b64 _, [%0];", "r"(in_rank(&full, 1)));
    } else {
        WAIT(".relaxed.cluster", &full, 0);
        PTX("fence.acquire.sync_restrict::shared::cluster.cluster;");
        asm volatile("ld.shared::cluster.u32 %0, [%1];"
                     : "=r"(seen[0])
                     : "r"(in_rank(&word, 0))
                     : "memory");
        if (!mended)
            seen[1] = beyond_shared;
    }
    cluster_sync();
}

__device__ cuda::atomic<int, cuda::thread_scope_device> ready;

__global__ void write_or_copy(int *words, bool writes)
{
    __shared__ alignas(16) int tile[4];
    __shared__ uint64_t full;
    if (writes) {
        words[0] = 7;
        ready.store(1);
        return;
    }
    init(&full, 1);
    while (!ready.load())
        continue;
    if (mended)
        PTX("fence.proxy.async.global;");
    arrive_expecting(&full, sizeof tile);
    bulk_load(tile, words, sizeof tile, &full);
    wait(&full, 0);
}

void copy_beside_writer()
{
    int *words = zeroed_managed(4);
    write_or_copy<<<1, 1, 0, new_stream()>>>(words, true);
    write_or_copy<<<1, 1, 0, new_stream()>>>(words, false);
}

template <bool StraysFromMbarrier>
__global__ void __cluster_dims__(2) store_and_forward(int *words)
{
    __shared__ alignas(16) int tile[4];
    __shared__ uint64_t full;
    init(&full, 1);
    cluster_sync();
    if (blockIdx.x == 0) {
        PTX("st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.v4.b32 [%0], {%2, %2, %2, "
            "%2}, [%1];",
            "r"(in_rank(tile, 1)), "r"(in_rank(&full, mended || !StraysFromMbarrier)), "r"(7));
    } else {
        arrive_expecting(&full, sizeof tile);
        WAIT(".acquire.cluster", &full, 0);
        if (mended)
            fence_proxy();
        bulk_store(words, tile, sizeof tile);
        PTX("cp.async.bulk.wait_group 0;");
    }
    cluster_sync();
}

// Every lane makes the mbarrier and the store, which is no race.
__global__ void lanes_act_as_one(int *words)
{
    __shared__ alignas(16) int tile[32];
    __shared__ uint64_t full;
    if (threadIdx.x < 32)
        PTX("mbarrier.init.shared::cta.b64 [%0], 1;", "r"(shared(&full)));
    __syncthreads();
    if (threadIdx.x < 32) {
        tile[threadIdx.x] = 7;
        fence_proxy();
        if (mended)
            __syncwarp();
        if (threadIdx.x == 0)
            arrive(&full);
        return;
    }
    wait(&full, 0);
    seen[threadIdx.x] = tile[threadIdx.x % 32];
    bulk_store(words, tile, sizeof tile);
    PTX("cp.async.bulk.wait_group 0;");
}

enum class Map { not_fenced, rewritten, stores_before_start };

#define REPLACE(field, type, ...)                                                                  \
    PTX("tensormap.replace.tile." field ".shared::cta.b1024." type " [%0], " __VA_ARGS__ ";",      \
        "r"(shared(draft)))

// As Triton does, from zeros: four rows of eight ints, in boxes of one row.
__device__ void make_map(uint64_t *draft, int *rows)
{
    for (int i = 0; i < 16; i++)
        draft[i] = 0;
    PTX("tensormap.replace.tile.global_address.shared::cta.b1024.b64 [%0], %1;", "r"(shared(draft)),
        "l"(rows));
    REPLACE("rank", "b32", "1");
    REPLACE("box_dim", "b32", "0, 8");
    REPLACE("box_dim", "b32", "1, 1");
    REPLACE("global_dim", "b32", "0, 8");
    REPLACE("global_dim", "b32", "1, 4");
#if __CUDACC_VER_MAJOR__ == 12 && __CUDACC_VER_MINOR__ < 5
    REPLACE("global_stride", "b64", "0, 2");
#else
    REPLACE("global_stride", "b64", "0, 32");
#endif
    REPLACE("element_stride", "b32", "0, 1");
    REPLACE("element_stride", "b32", "1, 1");
    REPLACE("elemtype", "b32", "3");
    REPLACE("interleave_layout", "b32", "0");
    REPLACE("swizzle_mode", "b32", "0");
    REPLACE("fill_mode", "b32", "0");
}

template <Map Fault>
__global__ void copy_through_own_map(uint64_t *map, int *rows)
{
    __shared__ alignas(128) uint64_t draft[16];
    __shared__ alignas(128) int tile[8];
    __shared__ uint64_t full;
    if (threadIdx.x == 0)
        make_map(draft, rows);
    init(&full, 1);
    PTX("tensormap.cp_fenceproxy.global.shared::cta.tensormap::generic.release.gpu.sync.aligned "
        "[%0], [%1], 128;",
        "l"(map), "r"(shared(draft)));
    if (threadIdx.x != 0)
        return;
    if (mended || Fault != Map::not_fenced)
        PTX("fence.proxy.tensormap::generic.acquire.gpu [%0], 128;", "l"(map));
    arrive_expecting(&full, sizeof tile);
    PTX("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, "
        "{%2, %3}], [%4];",
        "r"(shared(tile)), "l"(map), "r"(0), "r"(2), "r"(shared(&full)));
    if (!mended && Fault == Map::rewritten)
        *map = 0;
    wait(&full, 0);
    assert(tile[1] == 18);
    PTX("cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%0, {%1, %2}], [%3];"
        "cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;",
        "l"(map), "r"(0), "r"(mended ? 0 : -1), "r"(shared(tile)));
}

template <Map Fault>
void use_own_map()
{
    uint64_t *map = nullptr;
    cudaMalloc(&map, 128);
    copy_through_own_map<Fault><<<1, 32>>>(map, counted(32));
}

#define SUMS "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])

// The loop stays rolled, so that each round has the same registers.
template <bool FencesEach, bool WaitsEach>
__global__ void multiply_rounds(int rounds, const int *copied)
{
    __shared__ alignas(128) uint16_t ones[8 * 16];
    if (copied && threadIdx.x < 64)
        PTX("cp.async.ca.shared.global [%0], [%1], 4; cp.async.wait_all;",
            "r"(shared(&ones[2 * threadIdx.x])), "l"(copied));
    if (!copied)
        ones[threadIdx.x] = 0x3c00;
    if (!copied || mended)
        fence_proxy();
    __syncthreads();
    const uint64_t b = shared(ones) >> 4 | 8ULL << 16 | 16ULL << 32;
    float sums[4] = {};
#pragma unroll 1
    for (int round = 0; round < rounds; round++) {
        unsigned a = ((volatile unsigned *)ones)[round];
        if (FencesEach || round == 0)
            asm volatile("wgmma.fence.sync.aligned;" : SUMS::"memory");
        asm volatile("wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {%0, %1, %2, %3}, {%4, %4, "
                     "%4, %4}, %5, 1, 1, 1, 0;"
                     "wgmma.commit_group.sync.aligned;"
                     : SUMS
                     : "r"(a), "l"(b)
                     : "memory");
        if (!WaitsEach)
            continue;
        asm volatile("wgmma.wait_group.sync.aligned 0;" : SUMS::"memory");
        for (float &sum : sums)
            sum *= 0.5F;
    }
    asm volatile("wgmma.wait_group.sync.aligned 0;" : SUMS::"memory");
    assert(sums[0] == 12);
}

template <bool FencesEach, bool WaitsEach>
void multiply()
{
    (mended ? multiply_rounds<true, true>
            : multiply_rounds<FencesEach, WaitsEach>)<<<1, 128>>>(2, nullptr);
}

void multiply_copied()
{
    int *ones = zeroed_managed(1);
    *ones = 0x3c003c00;
    multiply_rounds<true, true><<<1, 128>>>(2, ones);
}

int main(int argc, char **argv)
{
    return run_faulty_or_mended(
        argc, argv,
        {{"init-fence", [] { swap_after_init<<<2, 1>>>(); }},
         {"shared-only-fence", [] { pass_restricted<<<2, 1>>>(); }},
         {"other-kernels-write", copy_beside_writer},
         {"async-store-not-fenced", [] { store_and_forward<false><<<2, 1>>>(zeroed_managed(4)); }},
         {"async-store-astray", [] { store_and_forward<true><<<2, 1>>>(zeroed_managed(4)); }},
         {"one-lane-arrives", [] { lanes_act_as_one<<<1, 64>>>(zeroed_managed(32)); }},
         {"map-not-fenced", use_own_map<Map::not_fenced>},
         {"map-rewritten", use_own_map<Map::rewritten>},
         {"store-before-start", use_own_map<Map::stores_before_start>},
         {"copied-factor", multiply_copied},
         {"sums-rescaled", multiply<false, true>},
         {"factor-reloaded", multiply<true, false>}});
}
