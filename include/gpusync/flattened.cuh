// Indices and sizes that count through all three dimensions, in the order in which warps are
// formed.
#pragma once

#include <cuda_runtime.h>
#include <stdint.h>

namespace gpusync::flattened
{

__device__ __forceinline__ uint32_t thread_index()
{
    return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
}

__device__ __forceinline__ uint32_t lane()
{
    return thread_index() % 32;
}

__device__ __forceinline__ uint32_t block_size()
{
    return blockDim.x * blockDim.y * blockDim.z;
}

__device__ __forceinline__ uint32_t block_index()
{
    return blockIdx.x + gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z);
}

__device__ __forceinline__ uint32_t grid_size()
{
    return gridDim.x * gridDim.y * gridDim.z;
}

} // namespace gpusync::flattened
