// A worker answers the supervisor's requests, one at a time, until its channel closes.
#include "base/base.h"
#include "base/channel.h"
#include "base/members.h"
#include "base/names.h"
#include "base/process.h"
#include "worker/backend.h"
#include "worker/registry.h"

#include <assert.h>
#include <math.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>

static void read_axes(struct trial *trial, const struct axis *axes, const json_t *request)
{
    FOR_EACH_AXIS (axis, axes) {
        assert(trial->axis_count < MOST_AXES);
        trial->axes[trial->axis_count++] =
            (struct trial_axis){axis, member_integer(json_object_get(request, "axes"), axis->name),
                                member_is_true(json_object_get(request, "pinned"), axis->name)};
    }
}

// It is the same for every request, and stays mapped.
static struct trace map_trace(const json_t *shared)
{
    static struct trace trace;
    if (shared && !trace.count) {
        trace.count = (size_t)member_integer(shared, "count");
        trace.arrivals =
            mmap(NULL, trace.count * sizeof *trace.arrivals, PROT_READ, MAP_PRIVATE | MAP_POPULATE,
                 (int)member_integer(shared, "descriptor"), 0);
        assert(trace.arrivals != MAP_FAILED);
    }
    return trace;
}

static void read_trial(struct trial *trial, const json_t *request)
{
    trial->scenario = registry_scenario(member_text(request, "scenario"));
    const char *strategy = member_text(request, "strategy");
    if (strategy) {
        trial->strategy = registry_strategy(trial->scenario, strategy);
        read_axes(trial, trial->scenario->axes, request);
        read_axes(trial, trial->strategy->axes, request);
    }
    trial->trace = map_trace(json_object_get(request, "trace"));
    trial->seed = (uint64_t)member_integer(request, "seed");
    trial->patience_ns = (uint64_t)(member_number(request, "patience_seconds") * 1e9);
    trial->stressed = member_is_true(request, "stressed");
    trial->sanitized = member_is_true(request, "sanitized");
    trial->tool_mishandles_loops = member_is_true(request, "mishandles_loops");
    trial->timed = member_is_true(request, "timed");
}

static json_t *timeline_to_json(const struct trial *trial)
{
    json_t *timeline = trial->span_count ? json_array() : NULL;
    for (const struct stage_span *at = trial->timeline; at < trial->timeline + trial->span_count;
         at++)
        json_array_append_new(timeline,
                              isnan(at->first_begin)
                                  ? json_null()
                                  : json_pack("[f, f, f, f]", at->first_begin, at->last_begin,
                                              at->first_end, at->last_end));
    return timeline;
}

static json_t *stage_names_to_json(const struct trial *trial)
{
    json_t *names = trial->span_count ? json_array() : NULL;
    for (size_t i = 0; i < trial->span_count; i++)
        json_array_append_new(names, json_text(trial->timeline[i].name));
    return names;
}

static json_t *floor_to_json(struct job_floor floor)
{
    return floor.trips ? json_pack("{s:i, s:I, s:f, s:b}", "trips", (int)floor.trips, "bus_bytes",
                                   (json_int_t)floor.bus_bytes, "memory_us", 1e-3 * floor.memory_ns,
                                   "is_limit", floor.is_limit)
                       : NULL;
}

static json_t *lines_to_json(const char *text)
{
    json_t *lines = *text ? json_array() : NULL;
    for (size_t bytes = 0; *text; text += bytes + (text[bytes] == '\n'))
        json_array_append_new(lines, json_stringn(text, bytes = strcspn(text, "\n")));
    return lines;
}

static void write_outcome(const struct trial *trial, json_t *reply)
{
    json_t *axes = json_object();
    for (const struct trial_axis *at = trial->axes; at < trial->axes + trial->axis_count; at++)
        json_object_set_new(axes, at->axis->name, axis_value_json(at->axis, at->value));
    json_object_update_new(reply,
                           json_pack("{s:I, s:s, s:o, s:I, s:b}", "seed", (json_int_t)trial->seed,
                                     "verdict", verdict_name(trial->verdict), "axes", axes,
                                     "checked", (json_int_t)trial->checked, "forgoes_guarantee",
                                     trial->forgoes_guarantee));
    if (*trial->message)
        json_object_set_new(reply, "message", json_text(trial->message));
    json_object_set_new(reply, "rule", json_string(trial->rules[trial->verdict]));
    json_object_set_new(reply, "unstated", json_string(trial->unstated));
    if (!trial->timed || !trial_ok(trial))
        return;

    json_object_set_new(reply, "timeline_us", timeline_to_json(trial));
    json_object_set_new(reply, "stage_names", stage_names_to_json(trial));
    json_object_set_new(reply, "job_floor", floor_to_json(trial->floor));
    if (trial->counts_handovers)
        json_object_set_new(reply, "handovers", json_integer((json_int_t)trial->handovers));
    json_object_set_new(reply, "take_home", lines_to_json(trial->take_home));
    json_t *meanings = json_object();
    for (size_t i = 0; i < trial->meaning_count; i++)
        json_object_set_new(meanings, trial->meanings[i][0], json_text(trial->meanings[i][1]));
    json_object_set_new(reply, "meanings", meanings);
    json_t *metrics = json_object();
    for (size_t i = 0; i < trial->metric_count; i++)
        json_object_set_new(metrics, trial->metrics[i].name, json_real(trial->metrics[i].value));
    json_object_update_new(
        reply, json_pack("{s:f, s:f, s:o, s:o, s:o*}", "us_per_datum", trial->us_per_datum,
                         "host_us_per_datum", trial->host_us_per_datum, "latencies",
                         histogram_to_json(&trial->latencies), "metrics", metrics, "deadline",
                         deadline_to_json(trial->deadline)));
}

static json_t *answer(const json_t *request)
{
    const char *kind = member_text(request, "request");
    if (strcmp(kind, "catalog") == 0)
        return registry_to_json();
    if (strcmp(kind, "devices") == 0)
        return backend_describe();

    AUTO_FREE struct trial *trial = allocate(1, sizeof *trial);
    json_t *reply = json_object();
    read_trial(trial, request);
    backend_run(trial, request, reply);
    if (trial->expects_no_data && trial->checked == 0)
        trial_fail(trial, VERDICT_SKIPPED, "it ended cleanly, but it had no data to check");
    write_outcome(trial, reply);
    return reply;
}

int main(void)
{
    // Nothing may stay on the GPU, even if the supervisor is killed outright.
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    // A worker is not in the terminal's foreground group, and must not be stopped for printing.
    signal(SIGTTOU, SIG_IGN);
    for (;;) {
        json_auto_t *request = channel_receive(WORKER_CHANNEL);
        if (!request)
            return 0;
        json_auto_t *reply = answer(request);
        if (!channel_send(WORKER_CHANNEL, reply))
            return 1;
    }
}
