// The simulator's twin of include/gpusync/graph_loop.cuh. A kernel stands in for the
// node: it tail-launches the body, and then itself.
#pragma once

#include <cuda_runtime.h>

namespace gpusync
{

struct graph_loop {
    bool *stopped;
    cudaGraph_t graph;

    cudaError_t begin_body(cudaStream_t stream)
    {
        cudaMallocManaged(&stopped, sizeof *stopped);
        *stopped = false;
        return cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed);
    }

    cudaError_t end_body(cudaStream_t stream)
    {
        cudaGraph_t captured = nullptr;
        cudaGraphExec_t body = nullptr;
        cudaStreamEndCapture(stream, &captured);
        cudaGraphInstantiateWithFlags(&body, captured);
        cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal);
        sim::start(sim::shape(1, 1, 0, stream), while_node, stopped, body);
        return cudaStreamEndCapture(stream, &graph);
    }

    __forceinline__ void stop() const { *stopped = true; }

    static void while_node(bool *stopped, cudaGraphExec_t body)
    {
        if (*stopped)
            return;
        cudaGraphLaunch(body, cudaStreamTailLaunch);
        sim::start(sim::shape(1, 1, 0, cudaStreamTailLaunch), while_node, stopped, body);
    }
};

} // namespace gpusync
