// A launch from device code. Build with -rdc=true and link cudadevrt.
#pragma once

#include <cuda_runtime.h>
#include <stdint.h>

namespace gpusync
{

// The status is kept for the launching thread alone, so it is fetched here.
template <auto Kernel, class... Arguments>
__device__ cudaError_t launch_from_device_sharing(uint32_t blocks, uint32_t threads,
                                                  uint32_t shared_bytes, cudaStream_t stream,
                                                  Arguments... arguments)
{
    Kernel<<<blocks, threads, shared_bytes, stream>>>(arguments...);
    return cudaGetLastError();
}

template <auto Kernel, class... Arguments>
__device__ cudaError_t launch_from_device(uint32_t blocks, uint32_t threads, cudaStream_t stream,
                                          Arguments... arguments)
{
    return launch_from_device_sharing<Kernel>(blocks, threads, 0, stream, arguments...);
}

} // namespace gpusync
