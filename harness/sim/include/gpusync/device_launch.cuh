// The simulator's twin of include/gpusync/device_launch.cuh.
#pragma once

#include <cuda_runtime.h>

namespace gpusync
{

template <auto Kernel, class... Arguments>
__forceinline__ cudaError_t launch_from_device(uint32_t blocks, uint32_t threads,
                                               cudaStream_t stream, Arguments... arguments)
{
    sim::start(sim::shape(blocks, threads, 0, stream), Kernel, arguments...);
    return cudaGetLastError();
}

} // namespace gpusync
