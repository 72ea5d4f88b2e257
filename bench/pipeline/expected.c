#include "pipeline/expected.h"

#include "common/watch.h"

#include <gpusync/random.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { MOST_KEPT_BYTES = 256 << 20, MOST_KEPT_FRAMES = 100000 };

static uint32_t most_kept(size_t output_bytes)
{
    return (uint32_t)MIN(MOST_KEPT_FRAMES, MOST_KEPT_BYTES / output_bytes) / PIPELINE_CONTENTS *
           PIPELINE_CONTENTS;
}

// It stops early once a lap of the frames leaves the state as it found it, since all later laps are
// the same.
static void ask_reference(struct trial *trial, struct expected_outputs *expected,
                          struct pipeline_model model, uint32_t most)
{
    void *state = trial_allocate(trial, model.state_bytes);
    void *state_before = trial_allocate(trial, model.state_bytes);
    while (expected->count < most && !expected->repeats) {
        trial_allow_seconds(trial, SETUP_SECONDS);
        memcpy(state_before, state, model.state_bytes);
        for (int i = 0; i < PIPELINE_CONTENTS; i++, expected->count++)
            expected->host->reference(model.data, expected_frame(expected, expected->count),
                                      expected->outputs + expected->count * expected->output_bytes,
                                      state);
        expected->repeats = memcmp(state_before, state, model.state_bytes) == 0;
    }
}

// The kernels' state is out of sight, so their outputs count as repeating if the whole second half
// does.
static bool ask_plain_launches(struct trial *trial, struct expected_outputs *expected,
                               struct pipeline_job job, uint32_t most)
{
    struct gpusync_pipeline pipeline;
    job.options = (struct gpusync_pipeline_options){.depth = 1,
                                                    .transport = GPUSYNC_COPY,
                                                    .multiprocessors = job.options.multiprocessors,
                                                    .patience_seconds =
                                                        1e-9 * (double)trial_patience_ns(trial)};
    trial_allow_seconds(trial, SETUP_SECONDS);
    if (!pipeline_check(trial, expected->host->relaunch(&job, &pipeline), pipeline.message))
        return false;
    struct watch watch = watch_open(trial);
    watch.stream = pipeline.stream;
    for (; expected->count < most; expected->count++) {
        const void *output = NULL;
        struct host_wait wait = {.what = "the reference's frame", .number = expected->count};
        if (expected->count % 1024 == 0)
            trial_allow_seconds(trial, SETUP_SECONDS);
        while (!gpusync_next_buffer(&pipeline))
            if (!watch_keep_waiting(&watch, &wait))
                return false;
        if (!pipeline_check(trial,
                            gpusync_submit(&pipeline, expected_frame(expected, expected->count)),
                            pipeline.message))
            return false;
        for (wait.saw_idle = false; gpusync_poll(&pipeline, &output) != GPUSYNC_OK;)
            if (!watch_keep_waiting(&watch, &wait))
                return false;
        memcpy(expected->outputs + expected->count * expected->output_bytes, output,
               expected->output_bytes);
    }
    size_t values = expected->output_bytes / expected->host->value_bytes;
    expected->repeats = most == most_kept(expected->output_bytes);
    for (uint32_t number = most / 2; number < most && expected->repeats; number++)
        expected->repeats =
            expected->host->first_wrong(expected_output(expected, number),
                                        expected_output(expected, number + most), values) == values;
    return pipeline_check(trial, gpusync_stop(&pipeline), pipeline.message);
}

static bool work_out(struct trial *trial, const struct pipeline_job *job,
                     struct expected_outputs *expected, uint32_t frames)
{
    const struct pipeline_workload_host *host =
        &pipeline_user_workload ? &pipeline_user_workload : pipeline_built_in(job);
    struct pipeline_model model = {0};
    free(expected->frames);
    free(expected->outputs);
    *expected = (struct expected_outputs){0};
    if (!host->set_up(trial, job, &model))
        return false;
    uint32_t most =
        MIN(howmany(frames, PIPELINE_CONTENTS) * PIPELINE_CONTENTS, most_kept(model.output_bytes));
    *expected = (struct expected_outputs){host,
                                          model.input_bytes,
                                          model.output_bytes,
                                          model.bytes_read,
                                          model.passes_only_outputs,
                                          model.enqueues,
                                          model.has_loop};
    expected->frames = calloc(PIPELINE_CONTENTS, model.input_bytes);
    expected->outputs = calloc(most, model.output_bytes);
    uint64_t random = trial_seed(trial);
    for (size_t i = 0; i < PIPELINE_CONTENTS; i++)
        host->generate(expected->frames + i * model.input_bytes, model.input_bytes,
                       random_next(&random));
    if (host->reference)
        ask_reference(trial, expected, model, most);
    model.release(model.memory);
    return host->reference || ask_plain_launches(trial, expected, *job, most);
}

const struct expected_outputs *expected_outputs(struct trial *trial, const struct pipeline_job *job,
                                                uint32_t frames)
{
    static struct expected_outputs kept[PIPELINE_USER + 1][2];
    static uint32_t kept_multiprocessors[PIPELINE_USER + 1]
                                        [2]; // a user's output may depend on them
    struct expected_outputs *expected = &kept[job->workload][job->shrunk];
    uint32_t *multiprocessors = &kept_multiprocessors[job->workload][job->shrunk];
    bool serves =
        expected->count &&
        (job->workload != PIPELINE_USER || *multiprocessors == job->options.multiprocessors) &&
        (expected->repeats || expected->count >= MIN(frames, most_kept(expected->output_bytes)));
    *multiprocessors = job->options.multiprocessors;
    if (!serves && !work_out(trial, job, expected, frames)) {
        expected->count = 0;
        return NULL;
    }
    if (expected->repeats || expected->count >= frames)
        return expected;
    trial_fail(trial, VERDICT_SKIPPED,
               "its outputs had not begun to repeat after %" PRIu32
               " frames, and no more can be kept; lower `frames`",
               expected->count);
    return NULL;
}
