// Fault: on moving to the next group, the producer rewrites its tensor map in global memory
// while the last group's load may still have to read that map. Link with -lcuda.
#include <cstdint>
#include <cstdio>
#include <cuda.h>
#include <cuda_runtime.h>

constexpr int GROUPS = 8, BLOCKS = 6, ROWS = 8, COLS = 128, TILE = ROWS * COLS,
              GROUP = BLOCKS * TILE;
#define PTX(text, ...) asm volatile(text ::__VA_ARGS__ : "memory")
__device__ unsigned at(const void *p)
{
    return unsigned(__cvta_generic_to_shared(p));
}
__device__ void wait(uint64_t *bar)
{
    PTX("{ .reg .pred p; L: mbarrier.try_wait.parity.shared::cta.b64 p, [%0], 0; @!p bra L; }",
        "r"(at(bar)));
}

__global__ void sum_groups(const __grid_constant__ CUtensorMap first, CUtensorMap *maps,
                           const int *in, int *out)
{
#ifdef __CUDA_ARCH_FEAT_SM90_ALL // -arch=sm_90a also makes plain compute_90 PTX
    __shared__ alignas(128) int stage[GROUPS][TILE];
    __shared__ alignas(128) CUtensorMap draft;
    __shared__ uint64_t full[GROUPS];
    int t = threadIdx.x;
    if (t < GROUPS)
        PTX("mbarrier.init.shared::cta.b64 [%0], 1; fence.proxy.async;", "r"(at(&full[t])));
    __syncthreads();
    if (t == COLS) {
        CUtensorMap *map = maps + blockIdx.x;
        draft = first;
        for (int g = 0; g < GROUPS; ++g) {
            PTX("tensormap.replace.tile.global_address.shared::cta.b1024.b64 [%0], %1;",
                "r"(at(&draft)), "l"(in + g * GROUP));
#ifdef FIXED
            if (g)
                wait(&full[g - 1]);
#endif
            *map = draft;
            PTX("fence.proxy.tensormap::generic.release.gpu; "
                "fence.proxy.tensormap::generic.acquire.gpu [%0], 128;",
                "l"(map));
            PTX("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;", "r"(at(&full[g])),
                "r"(TILE * 4));
            PTX("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], "
                "[%1, {%2, %3}], [%4];",
                "r"(at(stage[g])), "l"(map), "r"(0), "r"(blockIdx.x * ROWS), "r"(at(&full[g])));
        }
    } else if (t < COLS) {
        for (int g = 0; g < GROUPS; ++g) {
            wait(&full[g]);
            for (int r = 0; r < ROWS; ++r)
                out[g * GROUP + blockIdx.x * TILE + r * COLS + t] = 2 * stage[g][r * COLS + t];
        }
    }
#endif
}

int main()
{
    static int host[GROUPS * GROUP];
    int *in, *out, bad = 0;
    CUtensorMap first, *maps;
    cudaMalloc(&in, sizeof(host));
    cudaMalloc(&out, sizeof(host));
    cudaMalloc(&maps, BLOCKS * sizeof(CUtensorMap));
    for (int i = 0; i < GROUPS * GROUP; ++i)
        host[i] = i;
    cudaMemcpy(in, host, sizeof(host), cudaMemcpyHostToDevice);
    cuuint64_t size[] = {COLS, BLOCKS * ROWS}, pitch[] = {COLS * 4};
    cuuint32_t box[] = {COLS, ROWS}, step[] = {1, 1};
    if (cuTensorMapEncodeTiled(&first, CU_TENSOR_MAP_DATA_TYPE_INT32, 2, in, size, pitch, box, step,
                               CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_NONE,
                               CU_TENSOR_MAP_L2_PROMOTION_NONE, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE))
        return 1;
    sum_groups<<<BLOCKS, COLS + 32>>>(first, maps, in, out);
    if (cudaMemcpy(host, out, sizeof(host), cudaMemcpyDeviceToHost) != cudaSuccess)
        return 1;
    for (int i = 0; i < GROUPS * GROUP; ++i)
        bad += host[i] != 2 * i;
    printf("%d wrong\n", bad);
    return bad != 0;
}
