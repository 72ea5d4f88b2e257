// cuBLAS, set up for calls that a graph captures.
#pragma once

#include <cublas_v2.h>
#include <gpusync/setup_memory.cuh>

struct cublas_library {
    static constexpr size_t workspace_bytes = 32 << 20; // enough for its fastest kernels
    cublasHandle_t handle;
    char *workspace;

    static cublas_library open(gpusync::setup_memory &memory)
    {
        cublasHandle_t handle = nullptr;
        if (cublasCreate(&handle) != CUBLAS_STATUS_SUCCESS)
            gpusync::fail_setup(GPUSYNC_CUDA_FAILED, "cuBLAS did not start");
        memory.at_end([=] { cublasDestroy(handle); });
        return {handle, memory.on_device<char>(workspace_bytes)};
    }

    // Naming a stream makes cuBLAS forget its workspace.
    cublasHandle_t in(cudaStream_t stream) const
    {
        cublasSetStream(handle, stream);
        cublasSetWorkspace(handle, workspace, workspace_bytes);
        return handle;
    }
};
