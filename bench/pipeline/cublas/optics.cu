// optics with cuBLAS for its matrix, as a yardstick.
//
//     gpusync run pipeline/graph --workload optics.cu -l cublas
#include "pipeline/cublas/library.cuh"
#include "pipeline/optics.cuh"

using built_in = optics::workload<64, 128>;

struct product {
    cublas_library cublas;
    const float *matrix;

    cublasStatus_t enqueue(const float *slopes, float *changes, cudaStream_t stream) const
    {
        const float one = 1;
        const float zero = 0;
        return cublasSgemv(cublas.in(stream), CUBLAS_OP_T, built_in::slopes, built_in::commands,
                           &one, matrix, built_in::slopes, slopes, 1, &zero, changes, 1);
    }
};

struct integration {
    static constexpr uint32_t threads = 128;
    float *integrator;

    __device__ void run(const float *changes, float *commands, gpusync::stage_block block) const
    {
        uint32_t i = block.index * threads + threadIdx.x;
        commands[threadIdx.x] = integrator[i] = optics::leak * integrator[i] + changes[i];
    }
};

struct workload : built_in {
    using stages = gpusync::stages<optics::centroids, product, integration>;

    struct data : optics::reconstruction {
        cublas_library cublas;
    };

    static data setup(gpusync::setup_memory &memory)
    {
        return {built_in::setup(memory), cublas_library::open(memory)};
    }

    static void describe(const data &made, stages &chain)
    {
        built_in::stages ours;
        built_in::describe(made, ours);
        chain.input_bytes = ours.input_bytes;
        chain.add(optics::centroids{}, ours.added[0].shape);
        chain.add(product{made.cublas, reinterpret_cast<const float *>(made.matrix)},
                  {.output_bytes = sizeof(float[commands])});
        chain.add(integration{made.integrator},
                  {.blocks = commands / integration::threads,
                   .slice_bytes = sizeof(float[integration::threads])});
    }
};
