// The inside of a trial, for the worker and its backend.
#pragma once

#include "base/deadline.h"
#include "base/histogram.h"

#include <gpusync/trial.h>

enum {
    MOST_AXES = 24,
    MOST_METRICS = 8,
    MESSAGE_BYTES = 4096,
    TAKE_HOME_BYTES = 2048,
    MOST_SPANS = 260
};

// It owns no memory but its deferred resources, so a backend can run it in a child process.
struct trial {
    const struct scenario *scenario;
    const struct strategy *strategy; // NULL measures the scenario's floor
    struct trial_axis {
        const struct axis *axis;
        int64_t value;
        bool pinned; // by the user
    } axes[MOST_AXES];
    size_t axis_count;
    struct trace trace;
    uint64_t seed;
    uint64_t patience_ns;
    bool timed;
    bool stressed;
    bool sanitized, tool_mishandles_loops;
    int further_instances;
    uint32_t own_multiprocessors; // of a partition; 0 for the whole GPU

    bool expects_no_data;
    bool has_ended; // or else the user's code left the process
    enum verdict verdict;
    char message[MESSAGE_BYTES];
    bool forgoes_guarantee;
    const char *rules[VERDICT_COUNT]; // to give with each verdict
    const char *unstated;
    struct job_floor floor;
    bool counts_handovers;
    uint64_t handovers;
    uint64_t checked;
    double us_per_datum;
    double host_us_per_datum;
    struct deadline_tally deadline;
    struct metric {
        const char *name;
        double value;
    } metrics[MOST_METRICS];
    size_t metric_count;
    const char *meanings[MOST_METRICS][2]; // after each one's name
    size_t meaning_count;
    struct deferred *deferred;
    struct histogram latencies;
    char take_home[TAKE_HOME_BYTES];
    struct stage_span timeline[MOST_SPANS];
    size_t span_count;
};

// Runs the scenario. Resources are released unless the device may still be using them.
void trial_run(struct trial *trial);
