// Holds a stream back until a word reaches a value, with no kernel: cuStreamWaitValue32.
#pragma once

#include <cudaTypedefs.h>
#include <cuda_runtime.h>
#include <stdint.h>

namespace gpusync
{

struct stream_gate {
    PFN_cuStreamWaitValue32_v11070 wait_value;

    // The runtime has no such call, and this way nothing has to link the driver.
    cudaError_t load()
    {
        void **entry = reinterpret_cast<void **>(&wait_value);
#if CUDART_VERSION >= 12050
        cudaGetDriverEntryPointByVersion("cuStreamWaitValue32", entry, 11070, cudaEnableDefault);
#else
        cudaGetDriverEntryPoint("cuStreamWaitValue32", entry, cudaEnableDefault);
#endif
        return wait_value ? cudaSuccess : cudaErrorNotSupported;
    }

    // `word` is mapped, and is compared as has_reached does. The two APIs share their error
    // numbers.
    cudaError_t hold(cudaStream_t stream, const uint32_t *word, uint32_t value) const
    {
        return static_cast<cudaError_t>(wait_value(stream, reinterpret_cast<CUdeviceptr>(word),
                                                   value, CU_STREAM_WAIT_VALUE_GEQ));
    }
};

} // namespace gpusync
