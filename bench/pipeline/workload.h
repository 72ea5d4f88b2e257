// The host's half of a pipeline workload: its inputs, and what counts as the right output.
#pragma once

#include "pipeline/pipeline.h"

#ifdef __cplusplus
extern "C" {
#endif

// A workload that has been set up.
struct pipeline_model {
    size_t input_bytes;
    size_t output_bytes;
    size_t bytes_read;
    size_t state_bytes; // of its reference; 0 if an output depends on its frame alone
    const void *data;
    void *memory;
    void (*release)(void *memory);
    bool passes_only_outputs;
    bool enqueues; // some stage only enqueues
    bool has_loop;
};

struct pipeline_workload_host {
    const char *authority; // whose results count as right, such as "the CPU's"
    bool (*set_up)(struct trial *trial, const struct pipeline_job *job,
                   struct pipeline_model *model);
    void (*generate)(void *frame, size_t bytes, uint64_t seed);
    // NULL if plain launches are the reference, which `relaunch` then starts.
    void (*reference)(const void *data, const void *frame, void *output, void *state);
    enum gpusync_status (*relaunch)(const struct pipeline_job *job,
                                    struct gpusync_pipeline *pipeline);
    size_t value_bytes;
    // The first value that does not agree, or else `count`.
    size_t (*first_wrong)(const void *found, const void *expected, size_t count);
};

const struct pipeline_workload_host *pipeline_built_in(const struct pipeline_job *job);
// Only a worker that was built for --workload has it.
extern const struct pipeline_workload_host pipeline_user_workload __attribute__((weak));

// How long it takes merely to read so many bytes of GPU memory.
double ns_a_plain_read(struct trial *trial, size_t bytes);

#ifdef __cplusplus
}
#endif
