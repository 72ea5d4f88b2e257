// The pipeline scenario's contract. A frame comes from the host, passes through a workload's chain
// of stages, and is done when its output is readable on the host.
#pragma once

#include <gpusync/device.h>
#include <gpusync/pipeline.h>

#ifdef __cplusplus
extern "C" {
#endif

enum pipeline_workload {
    PIPELINE_OPTICS,
    PIPELINE_DECODE,
    PIPELINE_DECODE_SMALL,
    PIPELINE_TRANSFORMER,
    PIPELINE_SOLVER,
    PIPELINE_USER
};

struct pipeline_job {
    enum pipeline_workload workload;
    bool shrunk; // for the checks that watch every access
    struct gpusync_pipeline_options options;
};

// A strategy is a struct of gpusync/pipeline/, and so is what users take home.
struct pipeline_strategy {
    struct strategy about;
    enum gpusync_status (*start)(const struct pipeline_job *job, struct gpusync_pipeline *pipeline);
    const char *take_home; // its name for GPUSYNC_PIPELINE, or NULL
    bool waits_on_device;
    // Sets the options that its own axes stand for. May be NULL.
    void (*read_axes)(struct trial *trial, struct gpusync_pipeline_options *options);
    bool orders_only_outputs; // and not all that a stage has written
    // A control is compiled for only one of the built-in workloads, since that takes long.
    bool has_one_built_in;
    enum pipeline_workload built_in;
};

extern const struct scenario pipeline_scenario;

// Sets the option that the axis `lease` stands for.
void pipeline_read_lease(struct trial *trial, struct gpusync_pipeline_options *options);

// Gives the trial the verdict that this status means.
bool pipeline_check(struct trial *trial, enum gpusync_status status, const char *message);

#ifdef __cplusplus
}
#endif
