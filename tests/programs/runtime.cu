// Streams, launches and memory. The argument names one situation.
#include <cooperative_groups.h>
#include <cuda/semaphore>
#include <map>
#include <memory>
#include <string>
#include <thread>
#include <unistd.h>

__device__ volatile int flag;
__device__ cuda::binary_semaphore<cuda::thread_scope_device> semaphore(1);
static int *word;
static cudaStream_t blocking, apart, also_apart;

__global__ void increment(int *at)
{
    ++*at;
}
__global__ void meet()
{
    cooperative_groups::this_grid().sync();
}
__global__ void raise_flag()
{
    flag = 1;
}

__global__ void await_flag(long long patience)
{
    for (long long start = clock64(); !flag && (!patience || clock64() - start < patience);)
        __nanosleep(100);
}

__global__ void launch_children(int *at, cudaStream_t first, cudaStream_t second)
{
    ++*at;
    increment<<<1, 1, 0, first>>>(at);
    increment<<<1, 1, 0, second>>>(at);
}

__global__ void flood()
{
    for (int i = 0; i < 5; i++)
        raise_flag<<<1, 1, 0, cudaStreamTailLaunch>>>();
    assert(cudaGetLastError() == cudaErrorLaunchPendingCountExceeded);
}

__global__ void swap_lanes(bool sync)
{
    __shared__ int slots[32];
    slots[threadIdx.x] = (int)threadIdx.x;
    assert(__shfl_xor_sync(~0U, threadIdx.x, 1) == (threadIdx.x ^ 1) &&
           __ballot_sync(~0U, threadIdx.x < 4) == 15);
    if (sync)
        __syncwarp();
    assert(slots[threadIdx.x ^ 1] == (int)(threadIdx.x ^ 1));
}

__global__ void increment_in_turn(int *at)
{
    semaphore.acquire();
    ++*at;
    semaphore.release();
}

__global__ void increment_dependent(int *at, bool wait)
{
    cudaTriggerProgrammaticLaunchCompletion();
    if (wait)
        cudaGridDependencySynchronize();
    ++*at;
}

static void expect(int value)
{
    int found = 0;
    cudaDeviceSynchronize();
    cudaMemcpy(&found, word, sizeof found, cudaMemcpyDeviceToHost);
    assert(found == value);
}

static void two_streams(cudaStream_t first, cudaStream_t second, bool with_event = false)
{
    cudaEvent_t event = nullptr;
    cudaEventCreate(&event);
    increment<<<1, 1, 0, first>>>(word);
    cudaEventRecord(event, first);
    if (with_event)
        cudaStreamWaitEvent(second, event);
    increment<<<1, 1, 0, second>>>(word);
    expect(2);
}

static void dependent_launches(bool wait)
{
    cudaLaunchAttribute early = {cudaLaunchAttributeProgrammaticStreamSerialization, {1}};
    cudaLaunchConfig_t config = {1, 1, 0, apart, &early, 1};
    for (int i = 0; i < 3; i++)
        cudaLaunchKernelEx(&config, increment_dependent, word, wait);
    expect(3);
}

static void replay_graph()
{
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t ready = nullptr;
    cudaStreamBeginCapture(apart, cudaStreamCaptureModeGlobal);
    increment<<<1, 1, 0, apart>>>(word);
    cudaStreamEndCapture(apart, &graph);
    cudaGraphInstantiate(&ready, graph, nullptr, nullptr, 0);
    for (int i = 0; i < 3; i++)
        cudaGraphLaunch(ready, apart);
    expect(3);
}

// The second stream branches off before or after the first one's kernel.
static void replay_branches(bool in_order, bool joined = true)
{
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t ready = nullptr;
    cudaEvent_t event = nullptr;
    cudaEventCreate(&event);
    cudaStreamBeginCapture(apart, cudaStreamCaptureModeGlobal);
    cudaEventRecord(event, apart);
    increment<<<1, 1, 0, apart>>>(word);
    if (in_order)
        cudaEventRecord(event, apart);
    cudaStreamWaitEvent(also_apart, event);
    increment<<<1, 1, 0, also_apart>>>(word);
    cudaEventRecord(event, also_apart);
    if (!joined)
        exit(cudaStreamEndCapture(apart, &graph) != cudaErrorStreamCaptureUnjoined);
    cudaStreamWaitEvent(apart, event);
    cudaStreamEndCapture(apart, &graph);
    cudaGraphInstantiate(&ready, graph, nullptr, nullptr, 0);
    for (int i = 0; i < 2; i++)
        cudaGraphLaunch(ready, apart);
    expect(4);
}

static void rewrite_during_copy()
{
    int *pinned = nullptr;
    cudaMallocHost(&pinned, sizeof *pinned);
    cudaMemcpyAsync(word, pinned, sizeof *word, cudaMemcpyHostToDevice, apart);
    *pinned = 1;
}

static void raise_flag_by_copy()
{
    const int one = 1;
    await_flag<<<1, 1, 0, apart>>>(0);
    cudaMemcpyToSymbolAsync(flag, &one, sizeof one, 0, cudaMemcpyHostToDevice, also_apart);
}

int main(int, char **argv)
{
    setenv("CUDA_MODULE_LOADING", "EAGER", 1);
    cudaStreamCreate(&blocking);
    cudaStreamCreateWithFlags(&apart, cudaStreamNonBlocking);
    cudaStreamCreateWithFlags(&also_apart, cudaStreamNonBlocking);
    cudaMalloc(&word, sizeof *word);
    cudaMemset(word, 0, sizeof *word);
    if (strcmp(argv[1], "memset-unawaited") != 0)
        cudaDeviceSynchronize();

    const std::map<std::string, void (*)()> situations = {
        {"legacy-blocking", [] { two_streams(nullptr, blocking); }},
        {"blocking-legacy", [] { two_streams(blocking, nullptr); }},
        {"legacy-apart", [] { two_streams(nullptr, apart); }},
        {"event", [] { two_streams(apart, also_apart, true); }},
        {"memset-unawaited", [] { increment<<<1, 1, 0, apart>>>(word); }},
        {"copy-unawaited", rewrite_during_copy},
        {"copy-raises-flag", raise_flag_by_copy},
        {"graph", replay_graph},
        {"graph-branches", [] { replay_branches(true); }},
        {"graph-branches-unordered", [] { replay_branches(false); }},
        {"graph-branch-unjoined", [] { replay_branches(true, false); }},
        {"dependent", [] { dependent_launches(true); }},
        {"dependent-unawaited", [] { dependent_launches(false); }},
        {"children-in-order", [] { launch_children<<<1, 1>>>(word, nullptr, nullptr), expect(3); }},
        {"children-tail",
         [] {
             launch_children<<<1, 1>>>(word, cudaStreamTailLaunch, cudaStreamFireAndForget),
                 expect(3);
         }},
        {"children-loose",
         [] { launch_children<<<1, 1>>>(word, cudaStreamFireAndForget, cudaStreamFireAndForget); }},
        {"children-too-many",
         [] { cudaDeviceSetLimit(cudaLimitDevRuntimePendingLaunchCount, 4), flood<<<1, 1>>>(); }},
        {"cooperative", [] { assert(!cudaLaunchCooperativeKernel((void *)meet, 64, 2, nullptr)); }},
        {"cooperative-too-large",
         [] {
             exit(cudaLaunchCooperativeKernel((void *)meet, 65, 2, nullptr) !=
                  cudaErrorCooperativeLaunchTooLarge);
         }},
        {"not-cooperative", [] { meet<<<2, 2>>>(); }},
        {"concurrent",
         [] { await_flag<<<1, 1, 0, apart>>>(0), usleep(5000000), raise_flag<<<1, 1>>>(); }},
        {"same-stream", [] { await_flag<<<1, 1, 0, blocking>>>(0), raise_flag<<<1, 1>>>(); }},
        {"free-waits",
         [] { await_flag<<<1, 1, 0, apart>>>(0), cudaFree(word), raise_flag<<<1, 1>>>(); }},
        {"timeout", [] { await_flag<<<2, 32>>>(10000000000); }},
        {"syncwarp", [] { swap_lanes<<<2, 32>>>(true); }},
        {"shuffle-only", [] { swap_lanes<<<1, 32>>>(false); }},
        {"semaphore", [] { increment_in_turn<<<4, 2>>>(word), expect(8); }},
        {"out-of-bounds", [] { increment<<<1, 1>>>(word + 1); }},
        {"freed", [] { cudaFree(word), increment<<<1, 1>>>(word); }},
        {"pageable",
         [] {
             static auto heap = std::make_unique<int>();
             increment<<<1, 1>>>(heap.get());
         }},
        {"host-on-device", [] { *word = 1; }},
        {"huge", [] { raise_flag<<<1 << 20, 256>>>(); }},
    };
    situations.at(argv[1])();
    return cudaDeviceSynchronize();
}
