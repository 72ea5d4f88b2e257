// Fault: a workspace counter is cleared on the default stream, while the kernel that
// counts in it runs on a non-blocking stream, which does not wait for the default one.
#include <cstdio>
#include <cuda_runtime.h>

constexpr int THREADS = 32, BLOCKS = 4, N = THREADS * BLOCKS;

__global__ void count_multiples(int divisor, unsigned *counter)
{
    unsigned i = blockIdx.x * THREADS + threadIdx.x;
    if (i % divisor == 0)
        atomicAdd(counter, 1u);
}

void enqueue_count(int divisor, unsigned *workspace, cudaStream_t stream)
{
#ifdef FIXED
    cudaMemsetAsync(workspace, 0, sizeof(unsigned), stream);
#else
    cudaMemsetAsync(workspace, 0, sizeof(unsigned));
#endif
    count_multiples<<<BLOCKS, THREADS, 0, stream>>>(divisor, workspace);
}

int main()
{
    unsigned *workspace, *count;
    cudaMalloc(&workspace, sizeof(unsigned));
    cudaMallocHost(&count, sizeof(unsigned));
    cudaStream_t stream;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    int bad = 0;
    for (int divisor = 1; divisor <= 4; ++divisor) {
        enqueue_count(divisor, workspace, stream);
        cudaMemcpyAsync(count, workspace, sizeof(unsigned), cudaMemcpyDeviceToHost, stream);
        if (cudaStreamSynchronize(stream) != cudaSuccess)
            return 1;
        bad += *count != unsigned((N + divisor - 1) / divisor);
    }
    printf("%d wrong\n", bad);
    return bad != 0;
}
