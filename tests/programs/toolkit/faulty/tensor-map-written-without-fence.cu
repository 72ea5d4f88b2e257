// A kernel writes a tensor map in global memory and uses it. The copy reads maps through a proxy of
// its own, so that takes a fence.proxy.tensormap on each side, which FIXED has.
#include <cudaTypedefs.h>

__device__ CUtensorMap current;

__global__ void store(const __grid_constant__ CUtensorMap map)
{
    __shared__ __align__(128) int tile[8];
    for (int &word : tile)
        word = 7;
    current = map;
#ifdef FIXED
    asm volatile("fence.proxy.tensormap::generic.release.gpu;"
                 "fence.proxy.tensormap::generic.acquire.gpu [%0], 128;" ::"l"(&current)
                 : "memory");
#endif
    asm volatile("fence.proxy.async.shared::cta;"
                 "cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%0, {%1, %1}], [%2];"
                 "cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;" ::"l"(&current),
                 "r"(0), "r"((unsigned)__cvta_generic_to_shared(tile))
                 : "memory");
}

int main()
{
    PFN_cuTensorMapEncodeTiled_v12000 encode;
    cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", (void **)&encode, 12000, 0);
    int *rows = nullptr, got = 0;
    cudaMalloc(&rows, 64);
    cuuint64_t sizes[] = {4, 4}, strides[] = {16};
    cuuint32_t box[] = {4, 2}, steps[] = {1, 1};
    CUtensorMap map;
    encode(&map, CU_TENSOR_MAP_DATA_TYPE_INT32, 2, rows, sizes, strides, box, steps, {}, {}, {},
           {});
    store<<<1, 1>>>(map);
    cudaMemcpy(&got, rows, sizeof got, cudaMemcpyDeviceToHost);
    return got != 7;
}
