// Fault: two host threads, each with a stream of its own, pass partial results
// from one kernel to the next through the same device workspace.
#include <cstdio>
#include <cuda_runtime.h>
#include <thread>

constexpr int N = 32, CALLS = 4;

__global__ void write_partials(int *workspace, int factor)
{
    workspace[threadIdx.x] = factor * (threadIdx.x + 1);
}

__global__ void add_partials(const int *workspace, int *result)
{
    int sum = 0;
    for (int i = 0; i < N; ++i)
        sum += workspace[i];
    *result = sum;
}

void worker(int id, int *workspace, int *results, bool *finished)
{
    cudaStream_t stream;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    for (int job = id * CALLS; job < (id + 1) * CALLS; ++job) {
        write_partials<<<1, N, 0, stream>>>(workspace, job + 1);
        add_partials<<<1, 1, 0, stream>>>(workspace, results + job);
    }
    *finished = cudaStreamSynchronize(stream) == cudaSuccess;
    cudaStreamDestroy(stream);
}

int main()
{
    int *workspace[2], *results, host[2 * CALLS];
    cudaMalloc(&results, sizeof(host));
    cudaMalloc(&workspace[0], N * sizeof(int));
#ifdef FIXED
    cudaMalloc(&workspace[1], N * sizeof(int));
#else
    workspace[1] = workspace[0];
#endif
    bool finished[2] = {};
    std::thread first(worker, 0, workspace[0], results, &finished[0]);
    std::thread second(worker, 1, workspace[1], results, &finished[1]);
    first.join();
    second.join();
    if (!finished[0] || !finished[1])
        return 1;
    cudaMemcpy(host, results, sizeof(host), cudaMemcpyDeviceToHost);
    int bad = 0;
    for (int job = 0; job < 2 * CALLS; ++job)
        bad += host[job] != (job + 1) * N * (N + 1) / 2;
    printf("%d wrong\n", bad);
    return bad != 0;
}
