// Fault: a helper launches on the default stream while a non-blocking stream is being captured.
// No call fails: its kernel runs once, there and then, and every replay uses that first result.
#include <cstdio>
#include <cuda_runtime.h>

constexpr int N = 4096, ROUNDS = 5;

__global__ void start(int *x, int *r)
{
    int i = blockIdx.x * 256 + threadIdx.x;
    x[i] = 0, r[i] = 1024;
}
__global__ void halve(const int *r, int *z)
{
    int i = blockIdx.x * 256 + threadIdx.x;
    z[i] = r[i] / 2;
}
__global__ void advance(int *x, int *r, const int *z)
{
    int i = blockIdx.x * 256 + threadIdx.x;
    x[i] += z[i], r[i] -= z[i];
}

void precondition(const int *r, int *z, cudaStream_t stream)
{
#ifdef FIXED
    halve<<<N / 256, 256, 0, stream>>>(r, z);
#else
    halve<<<N / 256, 256>>>(r, z);
#endif
}

int main()
{
    int *x, *r, *z, host[N], bad = 0;
    cudaMalloc(&x, sizeof(host));
    cudaMalloc(&r, sizeof(host));
    cudaMalloc(&z, sizeof(host));
    start<<<N / 256, 256>>>(x, r);
    cudaDeviceSynchronize();
    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphExec_t round;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    precondition(r, z, stream);
    advance<<<N / 256, 256, 0, stream>>>(x, r, z);
    if (cudaStreamEndCapture(stream, &graph) != cudaSuccess ||
        cudaGraphInstantiate(&round, graph) != cudaSuccess)
        return 1;
    cudaDeviceSynchronize();
    for (int k = 0; k < ROUNDS; ++k)
        cudaGraphLaunch(round, stream);
    if (cudaStreamSynchronize(stream) != cudaSuccess)
        return 1;
    cudaMemcpy(host, x, sizeof(host), cudaMemcpyDeviceToHost);
    for (int value : host)
        bad += value != 1024 - (1024 >> ROUNDS);
    printf("%d wrong\n", bad);
    return bad != 0;
}
