// A CUDA graph that repeats its body until a kernel in it says to stop: a conditional WHILE node.
#pragma once

#include <cuda_runtime.h>

namespace gpusync
{

struct graph_loop {
    cudaGraphConditionalHandle again;
    cudaGraph_t graph;

    // What goes into `stream` between these two is the body. Then instantiate `graph`.
    cudaError_t begin_body(cudaStream_t stream)
    {
        cudaGraphNodeParams loop = {.type = cudaGraphNodeTypeConditional};
        cudaGraphNode_t node = nullptr;
        cudaGraphCreate(&graph, 0);
        cudaGraphConditionalHandleCreate(&again, graph, true, cudaGraphCondAssignDefault);
        loop.conditional = {.handle = again, .type = cudaGraphCondTypeWhile, .size = 1};
#if CUDART_VERSION >= 13000
        cudaGraphAddNode(&node, graph, nullptr, nullptr, 0, &loop);
#else
        cudaGraphAddNode(&node, graph, nullptr, 0, &loop);
#endif
        if (node)
            cudaStreamBeginCaptureToGraph(stream, loop.conditional.phGraph_out[0], nullptr, nullptr,
                                          0, cudaStreamCaptureModeThreadLocal);
        return cudaGetLastError();
    }

    static cudaError_t end_body(cudaStream_t stream)
    {
        return cudaStreamEndCapture(stream, nullptr);
    }

    // The rest of this pass still runs.
    __device__ __forceinline__ void stop() const
    {
        cudaGraphSetConditional(again, false);
    }
};

} // namespace gpusync
