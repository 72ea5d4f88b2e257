// Graphs, stream-ordered allocation and host callbacks.
#include "mended.cuh"

__global__ void increment(int *word)
{
    ++*word;
}

__global__ void loop_until(int *word, int last, cudaGraphConditionalHandle goes_on)
{
    cudaGraphSetConditional(goes_on, *word < last);
}

void run(cudaGraph_t graph, int times = 1)
{
    cudaGraphExec_t instance;
    cudaGraphInstantiate(&instance, graph);
    cudaStream_t stream = new_stream();
    while (times--)
        cudaGraphLaunch(instance, stream);
    cudaStreamSynchronize(stream);
}

void order(cudaStream_t first, cudaStream_t second)
{
    cudaEvent_t event;
    cudaEventCreate(&event);
    cudaEventRecord(event, first);
    cudaStreamWaitEvent(second, event);
}

cudaGraphNode_t add_kernel(cudaGraph_t graph, const cudaGraphNode_t *after, void *kernel,
                           void **arguments)
{
    const cudaKernelNodeParams launch = {kernel, 1, 1, 0, arguments};
    cudaGraphNode_t node;
    cudaGraphAddKernelNode(&node, graph, after, after != nullptr, &launch);
    return node;
}

void captured_across_streams()
{
    int *word = zeroed_managed();
    cudaStream_t origin = new_stream(), branch = new_stream();
    cudaStreamBeginCapture(origin, cudaStreamCaptureModeGlobal);
    order(origin, branch);
    increment<<<1, 1, 0, branch>>>(word);
    if (mended)
        order(branch, origin);
    increment<<<1, 1, 0, origin>>>(word);
    order(branch, origin);
    cudaGraph_t graph;
    cudaStreamEndCapture(origin, &graph);
    run(graph, 2);
    assert(*word == 4);
}

void built_by_node()
{
    int *word = zeroed_managed();
    void *arguments[] = {&word};
    cudaGraph_t graph;
    cudaGraphCreate(&graph, 0);
    const cudaMemsetParams fill = {word, 0, 7, sizeof(int), 1, 1};
    cudaGraphNode_t filled;
    cudaGraphAddMemsetNode(&filled, graph, nullptr, 0, &fill);
    add_kernel(graph, mended ? &filled : nullptr, (void *)increment, arguments);
    run(graph);
    assert(*word == 8);
}

void while_node()
{
    int *word = zeroed_managed(), last = 5;
    cudaGraph_t graph;
    cudaGraphCreate(&graph, 0);
    cudaGraphNodeParams loop = {cudaGraphNodeTypeConditional};
    cudaGraphConditionalHandleCreate(&loop.conditional.handle, graph, 1,
                                     cudaGraphCondAssignDefault);
    loop.conditional.type = cudaGraphCondTypeWhile;
    loop.conditional.size = 1;
    cudaGraphNode_t node;
#if CUDART_VERSION >= 13000
    cudaGraphAddNode(&node, graph, nullptr, nullptr, 0, &loop);
#else
    cudaGraphAddNode(&node, graph, nullptr, 0, &loop);
#endif
    cudaGraph_t body = loop.conditional.phGraph_out[0];
    void *arguments[] = {&word, &last, &loop.conditional.handle};
    node = add_kernel(body, nullptr, (void *)increment, arguments);
    add_kernel(body, mended ? &node : nullptr, (void *)loop_until, arguments);
    run(graph);
    assert(*word == last);
}

__global__ void pass_on()
{
    if (mended)
        cudaGridDependencySynchronize();
    cudaTriggerProgrammaticLaunchCompletion();
}

// The third kernel never waits, as in CUB's radix sort, but the second has waited for it.
void dependent_launches()
{
    int *word = zeroed_managed();
    cudaLaunchAttribute early = {cudaLaunchAttributeProgrammaticStreamSerialization};
    early.val.programmaticStreamSerializationAllowed = true;
    const cudaLaunchConfig_t config = {1, 1, 0, new_stream(), &early, 1};
    cudaLaunchKernelEx(&config, increment, word);
    cudaLaunchKernelEx(&config, pass_on);
    cudaLaunchKernelEx(&config, increment, word);
    cudaStreamSynchronize(config.stream);
    assert(*word == 2);
}

template <bool awaits_allocation, bool awaits_use>
void allocated_in_stream()
{
    cudaStream_t owner = new_stream(), user = new_stream();
    int *word;
    cudaMallocAsync(&word, sizeof *word, owner);
    if (awaits_allocation || mended)
        order(owner, user);
    increment<<<1, 1, 0, user>>>(word);
    if (awaits_use || mended)
        order(user, owner);
    cudaFreeAsync(word, owner);
}

void callback()
{
    int *word;
    cudaMallocHost(&word, sizeof *word);
    *word = 0;
    cudaStream_t stream = new_stream();
    cudaLaunchHostFunc(
        mended ? stream : new_stream(), [](void *at) { *(int *)at += 10; }, word);
    increment<<<1, 1, 0, stream>>>(word);
    cudaDeviceSynchronize();
    assert(*word == 11);
}

int main(int argc, char **argv)
{
    return run_faulty_or_mended(argc, argv,
                                {
                                    {"captured-across-streams", captured_across_streams},
                                    {"built-by-node", built_by_node},
                                    {"while-node", while_node},
                                    {"used-before-allocation", allocated_in_stream<false, true>},
                                    {"freed-before-use", allocated_in_stream<true, false>},
                                    {"callback", callback},
                                    {"dependent-launches", dependent_launches},
                                });
}
