// What kernels of every scenario share.
#pragma once

#include <gpusync/hooks.cuh>
#include <gpusync/ptx.cuh>

// The `work` axis: computing that takes a set time and touches no memory.
__device__ __forceinline__ void work_for(uint32_t ns)
{
    GPUSYNC_SYNC_POINT();
    if (ns == 0)
        return;
    uint64_t start = gpusync::global_time_ns();
    while (gpusync::global_time_ns() - start < ns)
        continue;
}

// With any more of an SM's 65536 registers, a grid could not fill its threads: 1024, 1536 or 2048.
// A user's workload gets what it needs, and its occupancy follows from that.
#ifdef GPUSYNC_USER_WORKLOAD
#define FULL_OCCUPANCY
#elif __CUDA_ARCH__ == 750
#define FULL_OCCUPANCY __maxnreg__(64)
#elif (__CUDA_ARCH__ >= 860 && __CUDA_ARCH__ < 900) || __CUDA_ARCH__ >= 1100
#define FULL_OCCUPANCY __maxnreg__(40)
#else
#define FULL_OCCUPANCY __maxnreg__(32)
#endif
