#include "pipeline/session.h"

#include "feeding/feeds.h"
#include "pipeline/rules.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

static bool went_well(struct pipeline_session *session, enum gpusync_status status)
{
    return pipeline_check(session->fed.watch.trial, status, session->pipeline.message);
}

// A whole number of laps of the frames, so that each buffer always holds the same one.
static bool fill_buffers(struct trial *trial, struct gpusync_pipeline_options *options,
                         const struct expected_outputs *expected)
{
    options->buffer_count = (2 * options->depth / PIPELINE_CONTENTS + 1) * PIPELINE_CONTENTS;
    options->buffer_stride = howmany(expected->input_bytes, 128) * 128;
    char *buffers =
        device_allocate_mapped(trial, options->buffer_count * options->buffer_stride, "the frames");
    for (uint32_t i = 0; buffers && i < options->buffer_count; i++)
        memcpy(buffers + i * options->buffer_stride, expected_frame(expected, i),
               expected->input_bytes);
    options->buffers = buffers;
    return buffers;
}

static bool start(struct session *fed, uint32_t frames)
{
    struct pipeline_session *session = (struct pipeline_session *)fed;
    struct trial *trial = fed->watch.trial;
    struct gpusync_pipeline_options *options = &session->job.options;
    options->stream = fed->watch.stream;
    options->multiprocessors = fed->multiprocessors;
    options->patience_seconds = 1e-9 * (double)trial_patience_ns(trial);
    options->idle_seconds = 1e-9 * (double)fed->watch.watchdog.patience_ns;
    session->expected = expected_outputs(trial, &session->job, frames);
    if (!session->expected || (session->pinned && !fill_buffers(trial, options, session->expected)))
        return false;
    trial_allow_seconds(trial, SETUP_SECONDS);
    pipeline_name_rules(trial, session->strategy, session->expected);
    if (!went_well(session, session->strategy->start(&session->job, &session->pipeline)))
        return false;
    pipeline_end_capture_rule(trial);
    fed->watch.watchdog.alarm = session->pipeline.alarm;
    fed->watch.is_refilled = session->strategy->waits_on_device && !isinf(options->lease_seconds);
    options->transport = session->pipeline.transport;
    // CUDA does not promise to run a copy beside a kernel.
    if (options->transport == GPUSYNC_COPY && session->strategy->waits_on_device)
        trial_forgo_guarantee(trial);
    return (session->pipeline.input_bytes == session->expected->input_bytes &&
            session->pipeline.output_bytes == session->expected->output_bytes) ||
           trial_fail(trial, VERDICT_ERROR,
                      "the workload's sizes changed from one set-up to the next");
}

static bool has_room(struct session *fed)
{
    return gpusync_next_buffer(&((struct pipeline_session *)fed)->pipeline);
}

static bool submit(struct session *fed, uint32_t number)
{
    struct pipeline_session *session = (struct pipeline_session *)fed;
    const void *frame = session->pinned ? gpusync_next_buffer(&session->pipeline)
                                        : expected_frame(session->expected, number);
    return went_well(session, gpusync_submit(&session->pipeline, frame));
}

static bool poll_output(struct session *fed)
{
    struct pipeline_session *session = (struct pipeline_session *)fed;
    return gpusync_poll(&session->pipeline, &session->output) == GPUSYNC_OK;
}

static bool check_output(struct session *fed)
{
    const struct pipeline_session *session = (struct pipeline_session *)fed;
    const struct pipeline_workload_host *host = session->expected->host;
    const char *expected = expected_output(session->expected, fed->answered - 1);
    size_t values = session->expected->output_bytes / host->value_bytes;
    size_t wrong = host->first_wrong(session->output, expected, values);
    if (wrong == values)
        return true;
    uint64_t bits[2] = {0};
    memcpy(&bits[0], expected + wrong * host->value_bytes, MIN(host->value_bytes, sizeof *bits));
    memcpy(&bits[1], (const char *)session->output + wrong * host->value_bytes,
           MIN(host->value_bytes, sizeof *bits));
    return trial_fail(fed->watch.trial, VERDICT_WRONG,
                      "frame %" PRIu32 ", value %zu: expected 0x%" PRIx64 ", got 0x%" PRIx64
                      "; the expected output is %s",
                      fed->answered - 1, wrong, bits[0], bits[1], host->authority);
}

static bool stop(struct session *fed)
{
    struct pipeline_session *session = (struct pipeline_session *)fed;
    trial_remark(fed->watch.trial, "every output matched %s", session->expected->host->authority);
    return went_well(session, gpusync_stop(&session->pipeline));
}

static uint64_t count_handovers(struct session *fed)
{
    return gpusync_handovers(&((struct pipeline_session *)fed)->pipeline);
}

struct pipeline_session pipeline_session_for(const struct pipeline_strategy *strategy,
                                             struct pipeline_job job, bool pinned)
{
    static const struct session_steps steps = {.open = start,
                                               .has_room = has_room,
                                               .send = submit,
                                               .poll = poll_output,
                                               .check = check_output,
                                               .finish = stop,
                                               .handovers = count_handovers};
    return (struct pipeline_session){{&steps, "the output of frame", "a free buffer for frame",
                                      .depth = job.options.depth,
                                      .hands_over = strategy->waits_on_device},
                                     strategy,
                                     job,
                                     pinned};
}

bool pipeline_record_timeline(struct pipeline_session *session)
{
    struct session *fed = &session->fed;
    struct trial *trial = fed->watch.trial;
    fed->sent = fed->answered = 0;
    session->job.options.records_timeline = true;
    // The last frame is the one that is kept, and by then every buffer has been used.
    uint32_t frames = 2 * (fed->depth + PIPELINE_CONTENTS);
    if (!start(fed, frames))
        return false;
    while (fed->sent < frames)
        if (!feed_until(fed, fed->sent + 1) || !session_drain(fed))
            return false;
    uint32_t count = session->pipeline.stage_count;
    struct gpusync_stage_times *times = trial_allocate(trial, count * sizeof *times);
    struct stage_span *spans = trial_allocate(trial, count * sizeof *spans);
    for (uint32_t i = 0; i < count; i++) // the names end with the pipeline
        snprintf(spans[i].name, sizeof spans[i].name, "%s", session->pipeline.stage_names[i]);
    if (!went_well(session, gpusync_stop_with_timeline(&session->pipeline, times)))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        spans[i].first_begin = times[i].first_begin;
        spans[i].last_begin = times[i].last_begin;
        spans[i].first_end = times[i].first_end;
        spans[i].last_end = times[i].last_end;
    }
    trial_record_timeline(trial, spans, count);
    return true;
}
