#include "supervisor/sweep.h"

#include "base/base.h"
#include "base/members.h"
#include "base/names.h"
#include "base/process.h"
#include "results/excerpts.h"
#include "results/findings.h"
#include "results/results_file.h"
#include "supervisor/progress.h"
#include "supervisor/sanitizer_log.h"

// A bounded wait gives up well before the supervisor does, since it can say what it waited for.
static const double patience_share = 0.2;
static const double save_interval_seconds = 0.5;

enum { PATIENCE_WHEN_SHARED = 10 };

void sweep_begin(struct sweep *sweep, struct backend *backend, const struct plan *plan,
                 struct sweep_settings settings)
{
    size_t tools = 1;
    while (settings.tools && settings.tools[tools])
        tools++;
    *sweep = (struct sweep){.backend = backend,
                            .settings = settings,
                            .records = allocate(plan->count * tools, sizeof *sweep->records),
                            .timed = settings.times && !backend->simulated};
    AUTO_FREE bool *is_ours = shard_cases(settings.shard, plan, sweep->timed);
    for (size_t i = 0; i < plan->count * tools; i++) {
        if (!is_ours[i / tools])
            continue;
        struct record *record = &sweep->records[sweep->count++];
        *record = (struct record){.planned = plan->cases[i / tools],
                                  .number = i + 1,
                                  .tool = settings.tools ? settings.tools[i % tools] : NULL,
                                  .stressed = backend->stressed,
                                  .pinned = plan->pinned};
        const struct strategy_entry *strategy = record->planned.strategy;
        AUTO_FREE char *obstacle = backend_obstacle(backend, strategy);
        if (obstacle)
            record_overrule(record, VERDICT_SKIPPED, obstacle);
        // Any worker that has the scenario can measure its floor; the first is the plainest.
        struct record *floor = &sweep->floors[strategy->scenario - backend->catalog.scenarios];
        if (!floor->planned.strategy || strategy->worker < floor->planned.strategy->worker)
            floor->planned.strategy = strategy;
    }
    sweep_save_now_and_then(sweep); // or a kill would leave the results that it was to overwrite
}

static json_t *environment_to_json(const struct sweep *sweep)
{
    const struct backend *backend = sweep->backend;
    AUTO_FREE char *untimed = NULL;
    if (backend->instead_of_gpu)
        untimed = text_format("%s", backend->instead_of_gpu);
    if (backend->simulated)
        text_append(&untimed, ", and ", "the simulator gives verdicts and counts, never times");
    return json_pack("{s:s*, s:s*, s:s, s:s, s:s, s:s, s:O}", "inputs",
                     sweep->settings.inputs.publishable, "untimed", untimed, "gpu",
                     member_text(backend->device, "name"), "driver",
                     member_text_or(backend->description, "driver", "none"), "toolkit",
                     member_text_or(backend->description, "toolkit", "none"), "command",
                     sweep->settings.command, "device", backend->device);
}

static json_t *case_to_json(const struct sweep *sweep, const struct record *record,
                            const char *inputs)
{
    const struct sweep_settings *settings = &sweep->settings;
    json_t *result = record_to_json(record, sweep->backend->name, inputs);
    if (settings->judges_controls)
        json_object_set_new(result, "control", json_string(record_fate(record)));
    if (settings->shard.count)
        json_object_set_new(result, "number", json_integer((json_int_t)record->number));
    if (verdict_is_finding(record->verdict) && record->tool)
        json_object_set_new(
            result, "excerpts",
            excerpts_for_sanitizer(member_text_or(result, "message", ""), settings->inputs.places));
    else if (verdict_is_finding(record->verdict))
        case_set_findings(result, json_object_get(record->reply, "findings"),
                          settings->inputs.places);
    return result;
}

static json_t *sweep_to_json(const struct sweep *sweep, const char *user_inputs)
{
    AUTO_FREE char *inputs = user_inputs ? text_format("%s", user_inputs) : NULL;
    if (sweep->backend->front_end)
        text_append(&inputs, " ", "--front-end %s", sweep->backend->front_end);
    if (sweep->backend->device_index)
        text_append(&inputs, " ", "--device %d", sweep->backend->device_index);
    json_t *results = results_new(environment_to_json(sweep));
    if (sweep->settings.accepted_misses)
        results_accept_misses(results, *sweep->settings.accepted_misses);
    json_object_set_new(results, "shard",
                        shard_to_json(sweep->settings.shard, sweep->settings.plan));
    for (size_t i = 0; i < MOST_SCENARIOS; i++)
        if (sweep->floors[i].planned.strategy)
            results_add_scenario(results, &sweep->floors[i]);
    for (size_t i = 0; i < sweep->count; i++)
        if (record_has_verdict(&sweep->records[i]))
            results_add_case(results, &sweep->records[i],
                             case_to_json(sweep, &sweep->records[i], inputs));
    return results;
}

static void save(struct sweep *sweep, bool complete)
{
    json_auto_t *results = sweep_to_json(sweep, sweep->settings.inputs.publishable);
    json_object_set_new(results, "complete", json_boolean(complete));
    if (sweep->settings.folder)
        sweep->save_failed = !results_save(results, sweep->settings.folder);
    sweep->last_saved = monotonic_seconds();
}

// Our own idle workers hold contexts on the GPU too.
static void judge_sharing(const struct backend *backend, json_t *reply)
{
    json_int_t ours = 0;
    for (size_t i = 0; i < backend->worker_count; i++)
        ours += backend->workers[i].holds_device + backend->graph_workers[i].holds_device;
    if (json_object_get(reply, "processes"))
        json_object_set_new(reply, "shared",
                            json_boolean(member_integer(reply, "processes") > ours));
}

static struct worker *worker_for(const struct sweep *sweep, const struct record *record)
{
    const struct strategy_entry *strategy = record->planned.strategy;
    bool apart = sweep->timed && strategy->about.uses_graphs && record->planned.values;
    return &(apart ? sweep->backend->graph_workers : sweep->backend->workers)[strategy->worker];
}

static void ask_for_trial(struct sweep *sweep, struct record *record, double timeout_seconds)
{
    const struct sweep_settings *settings = &sweep->settings;
    const struct strategy_entry *strategy = record->planned.strategy;
    json_auto_t *request = json_pack(
        "{s:I, s:O*, s:b, s:O*, s:s, s:s, s:s*, s:O*, s:I, s:i, s:f, s:b, s:I, s:f}", "jobs",
        (json_int_t)settings->jobs, "trace", settings->trace, "stressed", record->stressed,
        "pinned", record->pinned, "request", "trial", "scenario", strategy->scenario->name,
        "strategy", record->planned.values ? strategy->about.name : NULL, "axes",
        record->planned.values, "seed", (json_int_t)settings->seed + record->trials, "device",
        sweep->backend->device_index, "patience_seconds", timeout_seconds * patience_share, "timed",
        sweep->timed, "schedules", (json_int_t)settings->schedules, "seconds",
        settings->duration_seconds);
    json_object_set_new(request, "sanitized", json_boolean(record->tool));
    json_object_set_new(request, "mishandles_loops",
                        json_boolean(tool_mishandles_loops(record->tool)));

    struct worker *worker = worker_for(sweep, record);
    double start = monotonic_seconds();
    json_auto_t *reply = worker_ask(worker, request, timeout_seconds);
    if (!reply)
        return;
    json_object_update_missing_new(reply,
                                   json_pack("{s:O}", "seed", json_object_get(request, "seed")));
    json_object_set_new(reply, "process", json_integer(worker->process));
    worker->holds_device = worker->process;
    judge_sharing(sweep->backend, reply);
    record_add_reply(record, reply);
    record->seconds += monotonic_seconds() - start;
    // Its kernel may still be running, or its context may be ruined. A schedule has its own
    // process.
    if (verdict_is_finding(record->verdict) && !sweep->backend->simulated)
        worker_kill(worker);
}

// Processes take turns on a GPU, so a sound wait can outlast its patience. A deadlock outlasts any.
static void confirm_hang(struct sweep *sweep, struct record *record)
{
    AUTO_FREE char *doubt = text_format(
        "%s, but another process had the GPU too, and with %d times the patience that trial "
        "did not hang. Run it again with the GPU to itself, or with a longer --timeout",
        member_text_or(record->reply, "message", "it hung"), PATIENCE_WHEN_SHARED);
    record->trials--; // for the same seed
    ask_for_trial(sweep, record, sweep->settings.timeout_seconds * PATIENCE_WHEN_SHARED);
    if (record->verdict == VERDICT_PASS || record->verdict == VERDICT_SKIPPED)
        record_overrule(record, VERDICT_INCONCLUSIVE, doubt);
    // Or a sanitizer would take this worker's clean exit for that of the one that hung.
    worker_kill(worker_for(sweep, record));
}

void sweep_run_trial(struct sweep *sweep, struct record *record)
{
    ask_for_trial(sweep, record, sweep->settings.timeout_seconds);
    if (record->verdict == VERDICT_HANG && member_is_true(record->reply, "shared") &&
        !strategy_is_control(record->planned.strategy))
        confirm_hang(sweep, record);
}

void sweep_save_now_and_then(struct sweep *sweep)
{
    if (!sweep->save_failed && monotonic_seconds() > sweep->last_saved + save_interval_seconds)
        save(sweep, false);
}

json_t *sweep_end(struct sweep *sweep)
{
    backend_stop_workers(sweep->backend);
    progress_clear();
    for (const struct record *floor = sweep->floors; floor < sweep->floors + MOST_SCENARIOS;
         floor++)
        if (floor->verdict != VERDICT_PASS)
            complain("the floor of %s could not be measured: %s",
                     floor->planned.strategy->scenario->name, member_text(floor->reply, "message"));
    save(sweep, !interrupted());
    json_auto_t *results = sweep_to_json(sweep, sweep->settings.inputs.as_typed);
    json_object_set_new(results, "complete", json_boolean(!interrupted()));
    return results_as_saved(results);
}
