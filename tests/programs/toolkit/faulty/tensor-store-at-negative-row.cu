// A tensor load may start at a negative coordinate, but a tensor store may not. FIXED starts at 0.
#include <cudaTypedefs.h>

__global__ void store(const __grid_constant__ CUtensorMap map, int row)
{
    __shared__ __align__(128) int tile[8];
    for (int &word : tile)
        word = 7;
    asm volatile("fence.proxy.async;"
                 "cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%0, {%1, %2}], [%3];"
                 "cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;" ::"l"(&map),
                 "r"(0), "r"(row), "r"((unsigned)__cvta_generic_to_shared(tile))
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
#ifdef FIXED
    store<<<1, 1>>>(map, 0);
#else
    store<<<1, 1>>>(map, -1);
#endif
    cudaMemcpy(&got, rows, sizeof got, cudaMemcpyDeviceToHost);
    return got != 7;
}
