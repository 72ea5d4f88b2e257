// What a wait relies on, why it may never end, and how a program ends.
#include "situations.cuh"

#include <unistd.h>

__device__ volatile int flag;
__device__ volatile int done[8];
__device__ int lock, tickets;

__global__ void await_flag()
{
    while (!flag)
        continue;
}

__global__ void raise_flag()
{
    flag = 1;
}

__global__ void ask_and_await()
{
    flag = 2;
    while (flag == 2)
        continue;
}

__global__ void raise_mapped(volatile int *mapped, int value)
{
    *mapped = value;
}

__global__ void await_block(unsigned other)
{
    if (blockIdx.x == other)
        flag = 1;
    while (!flag)
        continue;
}

__global__ void look_back(bool by_ticket)
{
    const int rank = by_ticket ? atomicAdd(&tickets, 1) : (int)blockIdx.x;
    while (rank > 0 && !done[rank - 1])
        continue;
    done[rank] = 1;
}

__global__ void take_lock()
{
    while (atomicCAS(&lock, 0, 1) != 0)
        __nanosleep(100);
    atomicExch(&lock, 0);
}

__global__ void await_child()
{
    raise_flag<<<1, 1>>>();
    while (!flag)
        continue;
}

__global__ void flood()
{
    for (int i = 0; i < 3000; i++)
        raise_flag<<<1, 1, 0, cudaStreamTailLaunch>>>();
}

// CUDA may be called before main, too.
static const struct early {
    int *word = zeroed_managed();
} early;

static void wait_and_raise(
    cudaStream_t waiting, cudaStream_t raising, void (*between)() = [] {})
{
    cudaFuncAttributes attributes = {};
    cudaFuncGetAttributes(&attributes, raise_flag);
    await_flag<<<1, 1, 0, waiting>>>();
    between();
    raise_flag<<<1, 1, 0, raising>>>();
}

static void load_eagerly()
{
    setenv("CUDA_MODULE_LOADING", "EAGER", 1);
    await_flag<<<1, 1, 0, new_stream()>>>();
    raise_flag<<<1, 1, 0, new_stream()>>>();
}

static void spin_on_host(bool queries, int value)
{
    volatile int *mapped = nullptr;
    cudaHostAlloc((void **)&mapped, sizeof *mapped, cudaHostAllocMapped);
    *mapped = 0;
    raise_mapped<<<1, 1>>>(mapped, value);
    while (*mapped != 1)
        if (queries)
            cudaStreamQuery(nullptr);
}

static void ignore_cooperative_refusal()
{
    raise_flag<<<1, 1>>>();
    cudaLaunchCooperativeKernel((void *)raise_flag, 65, 1, nullptr);
}

int main(int, char **argv)
{
    return run_situation(
        argv[1],
        {
            {"blocks-together", [] { await_block<<<4, 1>>>(3); }},
            {"look-back", [] { look_back<<<8, 1>>>(false); }},
            {"look-back-by-ticket", [] { look_back<<<8, 1>>>(true); }},
            {"lock", [] { take_lock<<<8, 2>>>(); }},
            {"streams-together", [] { wait_and_raise(new_stream(), new_stream()); }},
            {"loaded-eagerly", load_eagerly},
            {"child", [] { await_child<<<1, 1>>>(); }},
            {"host-spins", [] { spin_on_host(false, 1); }},
            {"host-queries", [] { spin_on_host(true, 1); }},

            {"not-resident", [] { await_block<<<70, 1>>>(69); }},
            {"same-stream", [] { wait_and_raise(cudaStreamPerThread, cudaStreamPerThread); }},
            {"default-stream", [] { wait_and_raise(new_stream(cudaStreamDefault), nullptr); }},
            {"answer-queued", [] { ask_and_await<<<1, 1>>>(), raise_flag<<<1, 1>>>(); }},
            {"held-by-free",
             [] { wait_and_raise(new_stream(), new_stream(), [] { cudaFree(early.word); }); }},
            {"writer-ended", [] { spin_on_host(false, 2); }},

            {"before-main", [] { raise_mapped<<<1, 1>>>(early.word, 1); }},
            {"no-kernel", [] {}},
            {"quick-exit", [] { await_flag<<<1, 1>>>(), _exit(0); }},
            {"refusal-ignored", ignore_cooperative_refusal},
            {"refusal-ignored-on-device", [] { flood<<<1, 1>>>(); }},
        });
}
