// The way in: two unchanged kernels and a cuBLAS call, each wrapped as a stage that only enqueues.
// The strategies that launch from the host can run it.
//
//     gpusync run pipeline --workload as_written.cu -l cublas
#include "model.cuh"

#include <cublas_v2.h>

__global__ void calibrate_kernel(const int16_t *frame, const float *gains, float *calibrated)
{
    uint32_t i = blockIdx.x * blockDim.x + threadIdx.x;
    calibrated[i] = gains[i] * (float)frame[i];
}

__global__ void power_kernel(const float *sums, float *powers)
{
    powers[threadIdx.x] = sums[threadIdx.x] * sums[threadIdx.x];
}

struct calibrate {
    const float *gains;

    void enqueue(const int16_t *frame, float *calibrated, cudaStream_t stream) const
    {
        calibrate_kernel<<<samples / 128, 128, 0, stream>>>(frame, gains, calibrated);
    }
};

struct steer {
    cublasHandle_t cublas;
    const float *weights;

    cublasStatus_t enqueue(const float *calibrated, float *sums, cudaStream_t stream) const
    {
        const float one = 1;
        const float zero = 0;
        cublasSetStream(cublas, stream);
        // With none, cuBLAS allocates nothing in a graph, which a WHILE node would not allow.
        cublasSetWorkspace(cublas, nullptr, 0);
        return cublasSgemv(cublas, CUBLAS_OP_T, samples, beams, &one, weights, samples, calibrated,
                           1, &zero, sums, 1);
    }
};

struct power {
    static void enqueue(const float *sums, float *powers, cudaStream_t stream)
    {
        power_kernel<<<1, beams, 0, stream>>>(sums, powers);
    }
};

struct workload : beamformer {
    using stages = gpusync::stages<calibrate, steer, power>;

    struct data : beamformer::data {
        cublasHandle_t cublas;
    };

    static data setup(gpusync::setup_memory &memory)
    {
        cublasHandle_t cublas = nullptr;
        if (cublasCreate(&cublas) != CUBLAS_STATUS_SUCCESS)
            gpusync::fail_setup(GPUSYNC_CUDA_FAILED, "cuBLAS did not start");
        memory.at_end([=] { cublasDestroy(cublas); });
        return {beamformer::setup(memory), cublas};
    }

    static void describe(const data &made, stages &chain)
    {
        chain.input_bytes = sizeof(input[samples]);
        chain.add(calibrate{made.gains},
                  {.output_bytes = sizeof(float[samples]), .reads_once = true});
        chain.add(steer{made.cublas, made.weights}, {.output_bytes = sizeof(float[beams])});
        chain.add(power{}, {.output_bytes = sizeof(float[beams])});
    }
};
