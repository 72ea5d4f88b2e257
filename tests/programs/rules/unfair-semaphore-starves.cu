// Fault: workers keep retaking an unfair spin lock until one particular thread gets
// in to stop them. Nothing says that it ever will, so the kernel may never end.
#include <cstdio>
#include <cuda/atomic>
#include <cuda_runtime.h>

constexpr int THREADS = 64;
using Word = cuda::atomic_ref<unsigned, cuda::thread_scope_device>;

struct State {
    unsigned taken, next_ticket, serving;
    unsigned stop, total, visits[THREADS];
};

#ifdef FIXED
__device__ void enter(State *s)
{
    unsigned ticket = Word(s->next_ticket).fetch_add(1, cuda::memory_order_relaxed);
    while (Word(s->serving).load(cuda::memory_order_acquire) != ticket) {
    }
}
__device__ void leave(State *s)
{
    Word(s->serving).fetch_add(1, cuda::memory_order_release);
}
#else
__device__ void enter(State *s)
{
    // Backing off favours the thread that has just left, which retries at once.
    while (Word(s->taken).exchange(1, cuda::memory_order_acquire) != 0)
        __nanosleep(200);
}
__device__ void leave(State *s)
{
    Word(s->taken).store(0, cuda::memory_order_release);
}
#endif

__global__ void work_until_stopped(State *s)
{
    unsigned visits = 0;
    for (bool done = false; !done; ++visits) {
        enter(s);
        if (threadIdx.x == THREADS - 1)
            s->stop = 1;
        s->total += 1;
        done = s->stop != 0;
        leave(s);
    }
    s->visits[threadIdx.x] = visits;
}

int main()
{
    State *device, host;
    cudaMalloc(&device, sizeof(State));
    cudaMemset(device, 0, sizeof(State));
    work_until_stopped<<<1, THREADS>>>(device);
    if (cudaMemcpy(&host, device, sizeof(State), cudaMemcpyDeviceToHost) != cudaSuccess)
        return 1;
    unsigned sum = 0;
    for (unsigned v : host.visits)
        sum += v;
    printf("%u visits, %u counted under the lock\n", sum, host.total);
    return host.stop == 1 && sum == host.total ? 0 : 1;
}
