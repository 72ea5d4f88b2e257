// decode's matrices with a cuBLAS call for each, as a yardstick. So that no kernel of ours slows
// it, its activations are bf16, and a product reads only the first outputs of the one before.
//
//     gpusync run pipeline/graph --workload decode.cu -l cublas [-DMODEL=small]
#include "pipeline/cublas/library.cuh"
#include "pipeline/decode.cuh"

#include <bit>

#ifndef MODEL
#define MODEL large
#endif

using bf16 = uint16_t;

static float widened(bf16 value)
{
    return std::bit_cast<float>((uint32_t)value << 16);
}

static bf16 narrowed(float value)
{
    return (bf16)(bf16_bits(value) >> 16);
}

static float scale_for(matrix_shape matrix)
{
    return sqrtf(3.0F / (float)matrix.columns);
}

struct product {
    cublas_library cublas;
    const bf16 *weights;
    matrix_shape matrix;

    cublasStatus_t enqueue(const bf16 *x, bf16 *y, cudaStream_t stream) const
    {
        const float scale = scale_for(matrix);
        const float zero = 0;
        const int rows = (int)matrix.rows;
        const int columns = (int)matrix.columns;
        return cublasGemmEx(cublas.in(stream), CUBLAS_OP_T, CUBLAS_OP_N, rows, 1, columns, &scale,
                            weights, CUDA_R_16BF, columns, x, CUDA_R_16BF, columns, &zero, y,
                            CUDA_R_16BF, rows, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
    }
};

struct workload {
    static constexpr uint32_t stage_count = 4 * decode::MODEL.layers;
    static constexpr uint32_t width = decode::MODEL.shapes[3].rows;

    using input = bf16;
    using output = bf16;
    using stages = gpusync::stages<product>;

    struct data {
        product products[stage_count];
    };

    static data setup(gpusync::setup_memory &memory)
    {
        cublas_library cublas = cublas_library::open(memory);
        data made = {};
        for (uint32_t stage = 0; stage < stage_count; stage++) {
            matrix_shape matrix = decode::MODEL.shapes[stage % 4];
            bf16 *weights = memory.on_device<bf16>((size_t)matrix.rows * matrix.columns);
            cudaLaunchConfig_t config = {matrix.rows, 256};
            cudaLaunchKernelEx(&config, fill_rows, reinterpret_cast<uint32_t *>(weights),
                               (size_t)matrix.columns / 2, stage, 1U, matrix.columns);
            made.products[stage] = {cublas, weights, matrix};
        }
        return made;
    }

    static void describe(const data &made, stages &chain)
    {
        chain.input_bytes = sizeof(input[width]);
        for (const product &each : made.products) {
            chain.add(each, {.output_bytes = each.matrix.rows * sizeof(bf16)});
            chain.bytes_read += sizeof(bf16) * each.matrix.rows * each.matrix.columns;
        }
    }

    static void generate(input *frame, size_t count, uint64_t seed)
    {
        for (size_t i = 0; i < count; i++)
            frame[i] = narrowed(seeded_weight(scramble((uint32_t)seed) + (uint32_t)i));
    }

    static void reference(const data &made, const input *frame, output *result)
    {
        std::vector<float> x(width);
        std::transform(frame, frame + width, x.begin(), widened);
        for (uint32_t stage = 0; stage < stage_count; stage++)
            x = product_on_cpu(stage, made.products[stage].matrix, x,
                               scale_for(made.products[stage].matrix));
        std::transform(x.begin(), x.end(), result, narrowed);
    }

    // An output is about 0.6, and 64 roundings to bf16 move it by about 0.01.
    static bool agrees(output found, output expected)
    {
        return fabsf(widened(found) - widened(expected)) < 0.08F;
    }
};
