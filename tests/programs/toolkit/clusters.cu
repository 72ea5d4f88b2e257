// Clusters and distributed shared memory. Each comment names the section of the PTX ISA with the
// rule.
#include "hopper.cuh"

#include <cooperative_groups.h>

namespace cg = cooperative_groups;

constexpr int threads = 32, bytes = threads * sizeof(int);

#define IN_PAIRS __global__ void __cluster_dims__(2, 1, 1)
#define TILE                                                                                       \
    __shared__ alignas(128) int tile[threads];                                                     \
    [[maybe_unused]] __shared__ uint64_t full;                                                     \
    [[maybe_unused]] const int own = threadIdx.x, peer = cg::this_cluster().block_rank() ^ 1;      \
    [[maybe_unused]] int *theirs = cg::this_cluster().map_shared_rank(tile, peer)

// "Cluster of Cooperative Thread Arrays": the peer must exist when its memory is reached.
IN_PAIRS before_peer_starts(int *)
{
    TILE;
    if (mended)
        cluster_sync();
    theirs[own] = own;
    cluster_sync();
    assert(tile[own] == own);
}

// A relaxed barrier is enough to keep it alive.
IN_PAIRS after_peer_ends(int *)
{
    TILE;
    tile[own] = own;
    cluster_sync();
    assert(theirs[own] == own);
    if (mended)
        PTX("barrier.cluster.arrive.relaxed; barrier.cluster.wait;");
}

// "barrier.cluster"
IN_PAIRS relaxed_barrier(int *)
{
    TILE;
    tile[own] = own;
    if (mended)
        PTX("fence.acq_rel.cluster;");
    PTX("barrier.cluster.arrive.relaxed; barrier.cluster.wait;");
    assert(theirs[own] == own);
    cluster_sync();
}

IN_PAIRS barrier_skipped(int *)
{
    TILE;
    if (mended || own != 0 || peer)
        cluster_sync();
    __syncthreads();
}

// "mapa"
IN_PAIRS rank_too_high(int *)
{
    TILE;
    cluster_sync();
    cg::this_cluster().map_shared_rank(tile, mended ? peer : 2)[own] = own;
    cluster_sync();
}

// "Scope": .cluster holds the blocks of one cluster.
IN_PAIRS scope_too_narrow(int *data)
{
    const unsigned reader = mended ? 1 : 2;
    if (threadIdx.x == 0 && blockIdx.x == 0) {
        data[1] = -1;
        PTX("st.release.cluster.b32 [%0], 0;", "l"(data));
    } else if (threadIdx.x == 0 && blockIdx.x == reader) {
        PTX("{ .reg .b32 flag; .reg .pred up; again: ld.acquire.cluster.b32 flag, [%0];"
            "setp.ne.b32 up, flag, 0; @up bra again; }",
            "l"(data));
        assert(data[1] == -1);
    }
}

// "mbarrier.arrive": its scope is .cta unless it says otherwise.
IN_PAIRS remote_arrival(int *)
{
    TILE;
    init(&full, threads);
    cluster_sync();
    theirs[own] = own;
    if (mended)
        PTX("mbarrier.arrive.release.cluster.shared::cluster.b64 _, [%0];",
            "r"(in_rank(&full, peer)));
    else
        PTX("mbarrier.arrive.shared::cluster.b64 _, [%0];", "r"(in_rank(&full, peer)));
    WAIT(".acquire.cluster", &full, 0);
    assert(tile[own] == own);
}

// "st.async" and "red.async"
IN_PAIRS remote_store_not_awaited(int *)
{
    TILE;
    tile[own] = 100;
    init(&full, 1);
    cluster_sync();
    const unsigned to = in_rank(&tile[own], peer), mbarrier = in_rank(&full, peer);
    if (own % 2)
        PTX("st.async.shared::cluster.mbarrier::complete_tx::bytes.b32 [%0], %1, [%2];", "r"(to),
            "r"(own + 100), "r"(mbarrier));
    else
        PTX("red.async.relaxed.cluster.shared::cluster.mbarrier::complete_tx::bytes.add.u32 [%0], "
            "%1, [%2];",
            "r"(to), "r"(own), "r"(mbarrier));
    if (own == 0)
        arrive_expecting(&full, bytes);
    cluster_sync();
    if (mended)
        wait(&full, 0);
    assert(tile[own] == own + 100);
}

// "cp.async.bulk": a multicast writes every block's memory, so all must be done with it.
IN_PAIRS multicast_too_soon(int *data)
{
    TILE;
    init(&full, 1);
    cluster_sync();
    for (int round = 0; round < 2; round++) {
        if (own == 0)
            arrive_expecting(&full, bytes);
        if (own == 0 && peer)
            PTX("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::"
                "cluster [%0], [%1], %2, [%3], %4;",
                "r"(shared(tile)), "l"(data + round * threads), "n"(bytes), "r"(shared(&full)),
                "h"(uint16_t{3}));
        wait(&full, round);
        assert(tile[own] == round * threads + own + 1);
        if (mended || round == 1)
            cluster_sync();
        __syncthreads();
    }
}

// The same section: a block's copy to a peer reads its memory until the peer's mbarrier says
// otherwise.
IN_PAIRS sender_ends(int *)
{
    TILE;
    if (peer)
        tile[own] = own;
    init(&full, 1);
    cluster_sync();
    if (own == 0 && peer)
        PTX("cp.async.bulk.shared::cluster.shared::cta.mbarrier::complete_tx::bytes [%0], [%1], "
            "%2, [%3];",
            "r"(in_rank(tile, peer)), "r"(shared(tile)), "n"(bytes), "r"(in_rank(&full, peer)));
    if (own == 0 && !peer)
        arrive_expecting(&full, bytes);
    if (!peer) {
        wait(&full, 0);
        assert(tile[own] == own);
    }
    if (mended)
        cluster_sync();
}

__global__ void know_their_places(int *)
{
    const cg::cluster_group cluster = cg::this_cluster();
    const dim3 within = cluster.block_index(), among = cg::this_grid().cluster_index();
    assert(blockIdx.x == among.x * 2 + within.x && blockIdx.y == among.y * 3 + within.y);
    assert(cluster.block_rank() == within.y * 2 + within.x && cluster.num_blocks() == 6);
    __shared__ unsigned sum;
    if (threadIdx.x == 0)
        sum = 0;
    cluster.sync();
    unsigned *first = cluster.map_shared_rank(&sum, 0);
    assert(cluster.query_shared_rank(first) == 0);
    atomicAdd(first, 1);
    cluster.sync();
    assert(sum == (cluster.block_rank() ? 0 : 6 * threads));
}

void grid_not_a_multiple()
{
    cudaLaunchAttribute cluster = {cudaLaunchAttributeClusterDimension};
    cluster.val.clusterDim = {2, 3, 1};
    const cudaLaunchConfig_t config = {dim3(4, mended ? 6 : 5), threads, 0, nullptr, &cluster, 1};
    const cudaError_t status = cudaLaunchKernelEx(&config, know_their_places, nullptr);
    assert(status == cudaSuccess);
}

template <void (*kernel)(int *)>
void in_two_pairs()
{
    kernel<<<4, threads>>>(counted(2 * threads));
}

int main(int argc, char **argv)
{
    return run_faulty_or_mended(
        argc, argv,
        {
            {"before-peer-starts", in_two_pairs<before_peer_starts>},
            {"after-peer-ends", in_two_pairs<after_peer_ends>},
            {"relaxed-barrier", in_two_pairs<relaxed_barrier>},
            {"barrier-skipped", in_two_pairs<barrier_skipped>},
            {"rank-too-high", in_two_pairs<rank_too_high>},
            {"scope-too-narrow", in_two_pairs<scope_too_narrow>},
            {"remote-arrival", in_two_pairs<remote_arrival>},
            {"remote-store-not-awaited", in_two_pairs<remote_store_not_awaited>},
            {"multicast-too-soon", in_two_pairs<multicast_too_soon>},
            {"sender-ends", in_two_pairs<sender_ends>},
            {"grid-not-a-multiple", grid_not_a_multiple},
        });
}
