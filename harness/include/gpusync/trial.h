// A trial is one repetition of one case: what it was asked to do, and what came of it.
// A function that returns bool returns false once it has given the trial a verdict.
#pragma once

#include <gpusync/catalog.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { STAGE_NAME_BYTES = 48 };

struct arrival {
    uint64_t ns;    // after the first
    uint64_t bytes; // 0 if the trace does not say
};

struct trace {
    struct arrival *arrivals;
    size_t count;
};

int64_t trial_axis(const struct trial *trial, const char *name);
// The axis's value; `choice` becomes that value if the axis is still automatic.
int64_t trial_settle_axis(struct trial *trial, const char *name, int64_t choice);
// The axis's value; `choice`, kept within its range, becomes that value unless the user set it.
int64_t trial_prefer_axis(struct trial *trial, const char *name, int64_t choice);
// What --trace named; empty without one.
struct trace trial_trace(const struct trial *trial);
// Asks that this many instances of the job run at once.
void trial_multiply(struct trial *trial, int instances);
// If another instance is due, runs the scenario again from within this one, and returns true.
bool trial_nest_instance(struct trial *trial);
// Whether this is stress on a GPU.
bool trial_is_stressed(const struct trial *trial);
bool trial_is_sanitized(const struct trial *trial);
// False, with a verdict, under a tool that fails on a WHILE node whose kernels differ in shape.
bool trial_can_loop_in_graph(struct trial *trial);
uint64_t trial_seed(const struct trial *trial);
// False when the trial only searches for faults, so that inputs may be as awkward as they like.
bool trial_is_timed(const struct trial *trial);
// How long one wait may last before it is called a hang.
uint64_t trial_patience_ns(const struct trial *trial);
uint64_t trial_now_ns(void);

// Gives the trial its verdict. If it has one, only a second `wrong` adds to the message. Always
// false.
bool trial_fail(struct trial *trial, enum verdict verdict, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
bool trial_ok(const struct trial *trial);
// Puts off the supervisor's timeout before a step that is meant to take this long.
void trial_allow_seconds(struct trial *trial, double seconds);
// For axis values that take a strategy outside what CUDA guarantees.
void trial_forgo_guarantee(struct trial *trial);
// What this strategy asks of a workload, in sentences. A report gives it with any of these
// verdicts, a set of CAUGHT_AS_*. It must be a literal, or NULL to take it back.
void trial_name_rule(struct trial *trial, unsigned verdicts, const char *rule);
// A pass does not show that the strategy is right for this workload, so it is not recommended.
// `unstated` is a literal that ends the sentence "the workload must state ...".
void trial_withhold_advice(struct trial *trial, const char *unstated);

// Data that went through the strategy and matched the reference.
void trial_count_checked(struct trial *trial, uint64_t data);
void trial_record_elapsed(struct trial *trial, uint64_t elapsed_ns, uint64_t data);
void trial_record_latency(struct trial *trial, uint64_t latency_ns);
// The same for a datum that arrived this long after the first. It counts against any deadline.
void trial_record_arrival(struct trial *trial, uint64_t arrival_ns, uint64_t latency_ns);
void trial_set_deadline(struct trial *trial, uint64_t deadline_ns);
// How often a kernel that waits left the GPU for its successor while latency was measured.
void trial_record_handovers(struct trial *trial, uint64_t handovers);
// Follows trial_record_arrival, for a datum during which one did.
void trial_record_handover_latency(struct trial *trial, uint64_t latency_ns);
// How long the host's CPU was busy handing these data over, as against spinning for their end.
void trial_record_host_time(struct trial *trial, uint64_t busy_ns, uint64_t data);
// A further column of the table: the median over repetitions of the last value in each.
void trial_record_metric(struct trial *trial, const char *name, double value);

// What this job cannot do without, under any strategy.
struct job_floor {
    uint32_t trips; // how many times it takes the scenario's floor
    uint64_t bus_bytes;
    double memory_ns;
    bool is_limit; // it has no other work whose time is unknown
};

void trial_record_floor(struct trial *trial, struct job_floor floor);

// Microseconds in which a stage's blocks began and ended; NAN where that is unknown.
struct stage_span {
    float first_begin, last_begin, first_end, last_end;
    char name[STAGE_NAME_BYTES];
};

// For a job that is meant to be empty. It may fail, and otherwise counts as skipped.
void trial_expect_no_data(struct trial *trial);

// What a metric or a floor of this name means, for reports. Both texts must be literals.
void trial_explain(struct trial *trial, const char *name, const char *meaning);

void trial_record_timeline(struct trial *trial, const struct stage_span *stages, size_t count);
// The lines that put this case into a user's own program.
void trial_record_take_home(struct trial *trial, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
// Says what a pass has shown.
void trial_remark(struct trial *trial, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

// Zeroed host memory that lasts until the trial ends.
void *trial_allocate(struct trial *trial, size_t bytes);
// Calls `release` when the trial ends, last registered first.
void trial_defer(struct trial *trial, void (*release)(void *), void *resource);

#ifdef __cplusplus
}
#endif
