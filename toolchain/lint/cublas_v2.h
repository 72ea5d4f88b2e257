// The little of cuBLAS that this project calls, for clang-tidy, which cannot parse the real header.
#pragma once

#include <cuda_runtime.h>

using cublasHandle_t = struct cublasContext *;
enum cublasStatus_t { CUBLAS_STATUS_SUCCESS };
enum { CUBLAS_OP_N, CUBLAS_OP_T, CUDA_R_16BF, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT };

cublasStatus_t cublasCreate(cublasHandle_t *);
cublasStatus_t cublasDestroy(cublasHandle_t);
cublasStatus_t cublasSetStream(cublasHandle_t, cudaStream_t);
cublasStatus_t cublasSetWorkspace(cublasHandle_t, void *, size_t);
cublasStatus_t cublasSgemv(cublasHandle_t, ...);
cublasStatus_t cublasGemmEx(cublasHandle_t, ...);
