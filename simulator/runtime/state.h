// What stands behind the runtime's handles, and all of the runtime's state.
#pragma once

#include "simulator/machine/copies.h"
#include "simulator/runtime/api.h"
#include "simulator/runtime/api/launches.h"

enum work_kind { WORK_KERNEL, WORK_COPY, WORK_RECORD, WORK_AWAIT };

// One piece of a stream's work, which a graph can keep and enqueue again.
struct work {
    enum work_kind kind;
    uint32_t site;
    struct launch launch;
    bool must_load; // the kernel, lazily
    struct copy copy;
    cudaEvent_t event;   // in a graph, an edge between its branches
    cudaStream_t branch; // in a graph; NULL for the stream in which it is launched
};

struct CUgraph_st {
    struct work *work;
    size_t count;
    cudaStream_t *streams; // that are capturing it, from the one that began; none once it has ended
    size_t stream_count;
    bool is_relaxed;
    bool is_ruined;
    bool is_destroyed;
};

struct CUgraphExec_st {
    const struct CUgraph_st *graph;
    cudaStream_t last_stream;
    struct operation *last;
    bool is_destroyed;
};

struct CUevent_st {
    struct operation *recorded;
    uint64_t reached_ns;
    struct CUgraph_st *captured_in;
    cudaEvent_t edge; // which stands for it in that graph
    bool leads_to_end;
    bool is_timed;
    bool is_destroyed;
};

struct CUstream_st {
    uint32_t number;
    enum stream_kind kind;
    struct operation *last;
    struct grid *last_grid;
    struct CUgraph_st *capture;
    cudaStream_t branch; // which stands for it in that graph
    bool leads_to_end;
    bool is_destroyed;
};

// What a front end knows of a kernel that is launched with an array of pointers to its arguments.
struct kernel_code {
    const struct front_end *front_end;
    void (*run)(const struct launch *launch);
    const void *code;
    const char *name; // mangled
    const struct parameter *parameters;
    uint32_t parameter_count;
    uint32_t argument_bytes;
    uint32_t static_shared_bytes;
    uint32_t architecture;          // that its PTX is for, such as 80
    struct extent required_threads; // or zeros
};

struct kernel {
    const void *identity;
    bool is_loaded;
    uint32_t most_threads;
    size_t most_shared_bytes;       // static and dynamic together
    const struct kernel_code *code; // NULL for a native kernel, and for one with no PTX
};

// What stands between <<< and >>>, from then until the launch.
struct call_configuration {
    const struct thread *thread;
    cudaLaunchConfig_t config;
    bool is_popped;
    struct call_configuration *next;
};

struct host_buffer {
    uintptr_t start;
    size_t bytes;
    uint32_t site;
};

struct runtime {
    struct CUstream_st legacy, tail_launch, fire_and_forget;
    cudaStream_t per_thread;
    cudaStream_t *streams; // the host's, apart from the legacy stream
    uint32_t stream_count;
    uint32_t device_stream_count;
    cudaGraph_t *captures; // under way
    size_t capture_count;

    void *kernels;                             // a tree for tsearch
    struct call_configuration *configurations; // of all threads, the latest first
    size_t most_shared_asked;                  // for any kernel
    const struct failed_call *just_refused;

    size_t limits[cudaLimitPersistingL2CacheSize + 1]; // but for machine.settings.pending_launches
    unsigned device_flags;
    enum cudaFuncCache cache_preference;

    void *heap_buffers;          // a tree for tsearch
    struct host_buffer named[2]; // in the arguments of the copy that is about to be made
};

extern struct runtime runtime;
