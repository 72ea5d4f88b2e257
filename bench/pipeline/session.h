// A pipeline strategy as something to feed, through the very calls that a user's program makes.
#pragma once

#include "feeding/session.h"
#include "pipeline/expected.h"

struct pipeline_session {
    struct session fed;
    const struct pipeline_strategy *strategy;
    struct pipeline_job job;
    bool pinned; // frames come in the pipeline's buffers, and the host never moves them
    const struct expected_outputs *expected;
    struct gpusync_pipeline pipeline;
    const void *output; // the latest
};

struct pipeline_session pipeline_session_for(const struct pipeline_strategy *strategy,
                                             struct pipeline_job job, bool pinned);
// One more life, untimed, of a session that has been fed. It records the timeline of its last
// frame.
bool pipeline_record_timeline(struct pipeline_session *session);
