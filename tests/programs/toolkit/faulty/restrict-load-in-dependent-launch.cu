// Fault: a kernel that is launched early takes its predecessor's output as const __restrict__. Its
// loads become non-coherent ones, which ptxas moves above the wait for that predecessor. The PTX
// keeps them in order.
#include <cstdio>
#include <cuda_runtime.h>

constexpr int ROWS = 32, WIDTH = 128, STEPS = 3;
#ifdef FIXED
#define RESTRICT
#else
#define RESTRICT __restrict__
#endif

__global__ void find_lengths(int *lengths, int step)
{
    cudaTriggerProgrammaticLaunchCompletion();
    __nanosleep(20000); // stands for the scan of a mask
    if (threadIdx.x == 0)
        lengths[blockIdx.x] = 10 * step + blockIdx.x + 1;
}
__global__ void mask_rows(const int *RESTRICT lengths, int *RESTRICT out)
{
    __shared__ int columns[WIDTH]; // set-up, which needs nothing from the predecessor
    columns[WIDTH - 1 - threadIdx.x] = WIDTH - 1 - threadIdx.x;
    __syncthreads();
    cudaGridDependencySynchronize();
    out[blockIdx.x * WIDTH + threadIdx.x] = columns[threadIdx.x] < lengths[blockIdx.x];
}

int main()
{
    int *lengths, *out, bad = 0;
    static int host[STEPS][ROWS][WIDTH];
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    cudaMalloc(&lengths, ROWS * sizeof(int));
    cudaMalloc(&out, sizeof(host));
    cudaLaunchAttribute early{};
    early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    early.val.programmaticStreamSerializationAllowed = 1;
    cudaLaunchConfig_t config{dim3(ROWS), dim3(WIDTH), 0, stream, &early, 1};
    for (int step = 0; step < STEPS; ++step) {
        find_lengths<<<ROWS, 32, 0, stream>>>(lengths, step);
        cudaLaunchKernelEx(&config, mask_rows, lengths, out + step * ROWS * WIDTH);
    }
    if (cudaMemcpy(host, out, sizeof(host), cudaMemcpyDeviceToHost) != cudaSuccess)
        return 1;
    for (int step = 0; step < STEPS; ++step)
        for (int r = 0; r < ROWS; ++r)
            for (int c = 0; c < WIDTH; ++c)
                bad += host[step][r][c] != (c < 10 * step + r + 1);
    printf("%d wrong\n", bad);
    return bad != 0;
}
