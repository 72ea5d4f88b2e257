// A few frames that come round and round, and the output that each frame of the run should have.
#pragma once

#include "pipeline/workload.h"

// It has no factor in common with most depths, so that a buffer seldom gets what it held before.
enum { PIPELINE_CONTENTS = 3 };

struct expected_outputs {
    const struct pipeline_workload_host *host;
    size_t input_bytes;
    size_t output_bytes;
    size_t bytes_read;
    bool passes_only_outputs;
    bool enqueues;
    bool has_loop;
    char *frames;  // PIPELINE_CONTENTS of them
    char *outputs; // `count` of them
    uint32_t count;
    bool repeats; // beyond those, as the last PIPELINE_CONTENTS do
};

// For at least so many frames; NULL with a verdict. The reference can take far longer than the GPU,
// so they last as long as the process, and every strategy gets the same.
const struct expected_outputs *expected_outputs(struct trial *trial, const struct pipeline_job *job,
                                                uint32_t frames);

static inline const char *expected_frame(const struct expected_outputs *expected, uint32_t number)
{
    return expected->frames + number % PIPELINE_CONTENTS * expected->input_bytes;
}

static inline const char *expected_output(const struct expected_outputs *expected, uint32_t number)
{
    uint32_t last_lap = expected->count - PIPELINE_CONTENTS;
    uint32_t index =
        number < expected->count ? number : last_lap + (number - last_lap) % PIPELINE_CONTENTS;
    return expected->outputs + index * expected->output_bytes;
}
