// How a call went.
#pragma once

enum gpusync_status {
    GPUSYNC_OK,
    GPUSYNC_NOT_READY,   // nothing is wrong; ask again later
    GPUSYNC_TIMED_OUT,   // the host's wait ran out; it may be tried again
    GPUSYNC_GAVE_UP,     // a wait on the device ran out, and the kernels have stopped
    GPUSYNC_UNSUPPORTED, // the workload does not fit this strategy or this GPU
    GPUSYNC_INVALID,     // a call or a workload is outside the contract
    GPUSYNC_CUDA_FAILED,
};
