#include "base/base.h"
#include "base/channel.h"
#include "base/names.h"
#include "base/process.h"
#include "worker/trial_state.h"

#include <assert.h>
#include <gpusync/random.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

struct deferred {
    void (*release)(void *);
    void *resource;
    struct deferred *earlier;
};

static size_t axis_index(const struct trial *trial, const char *name)
{
    for (size_t i = 0; i < trial->axis_count; i++)
        if (strcmp(trial->axes[i].axis->name, name) == 0)
            return i;
    complain("%s reads the axis '%s', which it does not declare", trial->scenario->name, name);
    abort();
}

int64_t trial_axis(const struct trial *trial, const char *name)
{
    return trial->axes[axis_index(trial, name)].value;
}

int64_t trial_settle_axis(struct trial *trial, const char *name, int64_t choice)
{
    int64_t *value = &trial->axes[axis_index(trial, name)].value;
    if (*value == AXIS_AUTOMATIC)
        *value = choice;
    return *value;
}

int64_t trial_prefer_axis(struct trial *trial, const char *name, int64_t choice)
{
    struct trial_axis *axis = &trial->axes[axis_index(trial, name)];
    if (!axis->pinned)
        axis->value =
            axis->axis->choices ? choice : MIN(MAX(choice, axis->axis->least), axis->axis->most);
    return axis->value;
}

struct trace trial_trace(const struct trial *trial)
{
    return trial->trace;
}

void trial_multiply(struct trial *trial, int instances)
{
    trial->further_instances = instances - 1;
}

bool trial_nest_instance(struct trial *trial)
{
    if (trial->further_instances == 0)
        return false;
    trial->further_instances--;
    trial->scenario->run(trial, trial->strategy);
    return true;
}

bool trial_is_sanitized(const struct trial *trial)
{
    return trial->sanitized;
}

bool trial_can_loop_in_graph(struct trial *trial)
{
    return !trial->tool_mishandles_loops ||
           trial_fail(trial, VERDICT_SKIPPED,
                      "this tool fails on a WHILE node whose kernels differ in shape; it checks "
                      "the same stages under relaunch");
}

bool trial_is_stressed(const struct trial *trial)
{
    return trial->stressed;
}

uint64_t trial_seed(const struct trial *trial)
{
    return trial->seed;
}

bool trial_is_timed(const struct trial *trial)
{
    return trial->timed;
}

uint64_t trial_patience_ns(const struct trial *trial)
{
    return trial->patience_ns;
}

bool trial_fail(struct trial *trial, enum verdict verdict, const char *format, ...)
{
    if (!trial_ok(trial) && (trial->verdict != VERDICT_WRONG || verdict != VERDICT_WRONG))
        return false;
    size_t length = trial_ok(trial) ? 0 : strlen(trial->message);
    if (length && length + 2 < sizeof trial->message)
        length += (size_t)snprintf(trial->message + length, 3, "; ");
    trial->verdict = verdict;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(trial->message + length, sizeof trial->message - length, format, arguments);
    va_end(arguments);
    return false;
}

bool trial_ok(const struct trial *trial)
{
    return trial->verdict == VERDICT_PASS;
}

void trial_allow_seconds(struct trial *trial, double seconds)
{
    (void)trial;
    json_auto_t *notice = json_pack("{s:f}", "allow_seconds", seconds);
    channel_send(WORKER_CHANNEL, notice);
}

void trial_forgo_guarantee(struct trial *trial)
{
    trial->forgoes_guarantee = true;
}

void trial_name_rule(struct trial *trial, unsigned verdicts, const char *rule)
{
    for (enum verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        if (verdicts >> verdict & 1)
            trial->rules[verdict] = rule;
}

void trial_withhold_advice(struct trial *trial, const char *unstated)
{
    trial->unstated = unstated;
}

void trial_expect_no_data(struct trial *trial)
{
    trial->expects_no_data = true;
}

void trial_count_checked(struct trial *trial, uint64_t data)
{
    trial->checked += data;
}

void trial_record_elapsed(struct trial *trial, uint64_t elapsed_ns, uint64_t data)
{
    if (data)
        trial->us_per_datum = (double)elapsed_ns * 1e-3 / (double)data;
}

void trial_record_latency(struct trial *trial, uint64_t latency_ns)
{
    histogram_add(&trial->latencies, latency_ns);
}

void trial_record_arrival(struct trial *trial, uint64_t arrival_ns, uint64_t latency_ns)
{
    trial_record_latency(trial, latency_ns);
    if (trial->deadline.deadline_ns)
        deadline_add(&trial->deadline, arrival_ns, latency_ns);
}

void trial_set_deadline(struct trial *trial, uint64_t deadline_ns)
{
    trial->deadline.deadline_ns = deadline_ns;
}

void trial_record_handovers(struct trial *trial, uint64_t handovers)
{
    trial->counts_handovers = true;
    trial->handovers += handovers;
}

void trial_record_handover_latency(struct trial *trial, uint64_t latency_ns)
{
    trial->deadline.handover_misses += latency_ns > trial->deadline.deadline_ns;
}

void trial_record_floor(struct trial *trial, struct job_floor floor)
{
    trial->floor = floor;
}

void trial_record_host_time(struct trial *trial, uint64_t busy_ns, uint64_t data)
{
    if (data)
        trial->host_us_per_datum = (double)busy_ns * 1e-3 / (double)data;
}

void trial_record_metric(struct trial *trial, const char *name, double value)
{
    size_t index = 0;
    while (index < trial->metric_count && strcmp(trial->metrics[index].name, name) != 0)
        index++;
    assert(index < MOST_METRICS);
    trial->metrics[index] = (struct metric){name, value};
    trial->metric_count = MAX(trial->metric_count, index + 1);
}

void trial_explain(struct trial *trial, const char *name, const char *meaning)
{
    for (size_t i = 0; i < trial->meaning_count; i++)
        if (strcmp(trial->meanings[i][0], name) == 0)
            return;
    assert(trial->meaning_count < MOST_METRICS);
    trial->meanings[trial->meaning_count][0] = name;
    trial->meanings[trial->meaning_count++][1] = meaning;
}

void trial_record_timeline(struct trial *trial, const struct stage_span *stages, size_t count)
{
    trial->span_count = MIN(count, MOST_SPANS);
    memcpy(trial->timeline, stages, trial->span_count * sizeof *stages);
}

void trial_record_take_home(struct trial *trial, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(trial->take_home, sizeof trial->take_home, format, arguments);
    va_end(arguments);
}

void trial_remark(struct trial *trial, const char *format, ...)
{
    if (!trial_ok(trial))
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(trial->message, sizeof trial->message, format, arguments);
    va_end(arguments);
}

void *trial_allocate(struct trial *trial, size_t bytes)
{
    void *memory = allocate(bytes, 1);
    trial_defer(trial, free, memory);
    return memory;
}

void trial_defer(struct trial *trial, void (*release)(void *), void *resource)
{
    struct deferred *deferred = allocate(1, sizeof *deferred);
    *deferred = (struct deferred){release, resource, trial->deferred};
    trial->deferred = deferred;
}

static void draw_shape(struct trial *trial)
{
    uint64_t random = trial->seed;
    FOR_EACH_AXIS (axis, trial->strategy->axes) {
        uint32_t count = 0;
        while (axis->choices && axis->choices[count])
            count++;
        if (count)
            trial_prefer_axis(trial, axis->name, random_below(&random, count));
    }
    if (trial->scenario->draw_shape)
        trial->scenario->draw_shape(trial, &random);
}

void trial_run(struct trial *trial)
{
    if (trial->stressed)
        draw_shape(trial);
    bool finished = trial->strategy ? trial->scenario->run(trial, trial->strategy)
                                    : trial->scenario->floor.measure(trial);
    if (!finished)
        trial_fail(trial, VERDICT_ERROR, "the strategy gave up without saying why");
    if (trial->strategy && trial->checked == 0 && !trial->expects_no_data)
        trial_fail(trial, VERDICT_INCONCLUSIVE, "it ended with no data checked");
    trial->has_ended = true;
    // After a finding a kernel may still be spinning, and freeing would wait for it for ever.
    while (trial->deferred && !verdict_is_finding(trial->verdict)) {
        struct deferred *last = trial->deferred;
        trial->deferred = last->earlier;
        last->release(last->resource);
        free(last);
    }
}
