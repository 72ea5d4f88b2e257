// A launch from device code. Build with -rdc=true and link cudadevrt.
#pragma once

#include <cuda_runtime.h>
#include <stdint.h>

namespace gpusync
{

// The status is kept for the launching thread alone, so it is fetched here.
template <auto Kernel, class... Arguments>
__device__ cudaError_t launch_from_device(uint32_t blocks, uint32_t threads, cudaStream_t stream,
                                          Arguments... arguments)
{
    Kernel<<<blocks, threads, 0, stream>>>(arguments...);
    return cudaGetLastError();
}

} // namespace gpusync
