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

// With any more registers, a grid could not fill the 2048 threads of an SM.
// A user's workload gets what it needs, and its occupancy follows from that.
#ifdef GPUSYNC_USER_WORKLOAD
#define FULL_OCCUPANCY
#else
#define FULL_OCCUPANCY __maxnreg__(32)
#endif
