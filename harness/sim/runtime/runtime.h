// What the parts of the simulated CUDA runtime share.
#pragma once

#include "sim/machine/entry.h"
#include "sim/machine/grids.h"

#include <cuda_runtime_api.h>

// One piece of a stream's work, which a graph can keep and enqueue again.
struct work {
    struct sim_launch launch;        // if it has a kernel
    void (*transfer)(void *context); // otherwise, for the copy engine
    void *context;
    cudaEvent_t records; // or, in a graph, one end of an edge between its branches
    cudaEvent_t awaits;
    cudaStream_t branch; // NULL for the stream in which the graph is launched
};

struct CUgraph_st {
    struct work *work;
    size_t count;
    cudaStream_t *streams; // that are capturing it, from the one that began; none once it has ended
    size_t stream_count;
};

struct CUevent_st {
    struct operation *recorded;
    uint64_t reached_ns;
    struct CUgraph_st *captured_in;
    cudaEvent_t edge; // which stands for it in that graph
    bool leads_to_end;
};

struct CUstream_st {
    bool non_blocking;
    bool listed;
    struct operation *last;
    struct grid *last_grid;
    struct CUgraph_st *capture;
    cudaStream_t branch; // which stands for it in that graph
    bool leads_to_end;
};

extern uint32_t pending_launch_limit;

// Keeps an error for cudaGetLastError, and returns it.
cudaError_t runtime_status(cudaError_t status);
// For calls that have nothing to do here but refuse a null handle.
cudaError_t check_handle(const void *handle);
// These three are for a stream that is capturing, or that the event draws into a capture.
void capture_work(cudaStream_t stream, struct work work);
void capture_record(cudaStream_t stream, cudaEvent_t event);
cudaError_t capture_wait(cudaStream_t stream, cudaEvent_t event);
// Appends the work to the stream, or to the graph that the stream is capturing.
void stream_enqueue(cudaStream_t stream, struct work work);
