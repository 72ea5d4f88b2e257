// Right: kernels with different mixes of instructions, for the interpreter's speed.
#include "../situations.cuh"

constexpr int side = 128, tile = 16, count = 1 << 20;

__global__ void arithmetic(float *values)
{
    const unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned state = index;
    float sum = 0;
    for (int i = 0; i < 1000; i++) {
        state = state * 1664525 + 1013904223;
        sum = sum * 0.5F + (float)(state >> 20);
    }
    values[index] = sum;
}

__global__ void streaming(float *y, const float *x)
{
    for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
        y[i] += 2 * x[i];
}

__global__ void tiled_product(float *c, const float *a, const float *b)
{
    __shared__ float a_tile[tile][tile], b_tile[tile][tile];
    const unsigned x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * tile + y,
                   column = blockIdx.x * tile + x;
    float sum = 0;
    for (int first = 0; first < side; first += tile) {
        a_tile[y][x] = a[row * side + first + x];
        b_tile[y][x] = b[(first + y) * side + column];
        __syncthreads();
        for (int k = 0; k < tile; k++)
            sum += a_tile[y][k] * b_tile[k][x];
        __syncthreads();
    }
    c[row * side + column] = sum;
}

__global__ void reduction(float *total, const float *x)
{
    float sum = x[blockIdx.x * blockDim.x + threadIdx.x];
    for (int distance = 16; distance > 0; distance /= 2)
        sum += __shfl_down_sync(~0U, sum, distance);
    if (threadIdx.x % 32 == 0)
        atomicAdd(total, sum);
}

float *zeros()
{
    float *memory = nullptr;
    cudaMalloc(&memory, count * sizeof *memory);
    cudaMemset(memory, 0, count * sizeof *memory);
    return memory;
}

int main(int, char **argv)
{
    return run_situation(
        argv[1], {
                     {"arithmetic", [] { arithmetic<<<64, 256>>>(zeros()); }},
                     {"streaming", [] { streaming<<<count / 256, 256>>>(zeros(), zeros()); }},
                     {"tiled-product",
                      [] {
                          tiled_product<<<dim3(side / tile, side / tile), dim3(tile, tile)>>>(
                              zeros(), zeros(), zeros());
                      }},
                     {"reduction", [] { reduction<<<1024, 256>>>(zeros(), zeros()); }},
                 });
}
