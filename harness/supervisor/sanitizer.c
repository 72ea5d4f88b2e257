#include "supervisor/sanitizer.h"

#include "base/base.h"
#include "base/members.h"
#include "base/names.h"
#include "base/process.h"
#include "supervisor/progress.h"
#include "supervisor/sanitizer_log.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

enum { FINDING_STATUS = 99 };

static const double start_up_seconds = 20;

const char *const sanitizer_tools[] = {"memcheck", "racecheck", "synccheck", "initcheck", NULL};

bool sanitizer_is_installed(void)
{
    return program_answers("compute-sanitizer") ||
           complain("compute-sanitizer is not on the PATH; it is in the CUDA Toolkit's bin folder, "
                    "and in conda-forge's cuda-sanitizer-api");
}

// Runs the records in one process under their tool, and returns its wait status.
static int run_together(struct sweep *sweep, struct record **records, size_t count, const char *log)
{
    struct worker *worker = &sweep->backend->workers[records[0]->planned.strategy->worker];
    AUTO_FREE char *log_option = text_format("--log-file=");
    for (const char *at = log; *at; at++) // the tool expands %p and %q{NAME}
        text_append(&log_option, "", *at == '%' ? "%%%c" : "%c", *at);
    unlink(log);
    AUTO_FREE char *status_option = text_format("--error-exitcode=%d", FINDING_STATUS);
    worker->launcher = (const char *[]){"compute-sanitizer",
                                        "--tool",
                                        records[0]->tool,
                                        log_option,
                                        status_option,
                                        "--target-processes=all",
                                        "--show-backtrace=device",
                                        "--print-limit=20",
                                        NULL};
    json_auto_t *greeting = json_pack("{s:s}", "request", "catalog");
    json_decref(
        worker_ask(worker, greeting, MAX(sweep->settings.timeout_seconds, start_up_seconds)));
    for (size_t i = 0; i < count && worker->process && !interrupted(); i++) {
        progress_show("%s: %s", records[i]->tool, records[i]->planned.strategy->path);
        sweep_run_trial(sweep, records[i]);
    }
    int status = worker->process ? worker_stop(worker) : -1;
    worker->launcher = NULL;
    return status;
}

// What went wrong in a tool is no verdict on the case, even if it took the worker with it.
static void give_no_answer(struct record *record, const char *trouble, const char *log_name)
{
    AUTO_FREE char *message =
        text_format("compute-sanitizer failed: %s\n  log: %s", trouble, log_name);
    if (record->verdict != VERDICT_WRONG)
        record_overrule(record, VERDICT_INCONCLUSIVE, message);
}

// In CUDA 13.0 the tools fault in a sound WHILE node when another process has the GPU too. An
// illegal access of the case's own is one that memcheck names.
static bool faulted_in_graph(const struct record *record, struct sanitizer_report report)
{
    const char *said = report.text ? report.text : member_text_or(record->reply, "message", "");
    return record->planned.strategy->about.uses_graphs &&
           text_matches(said, "^(Program hit |[^\n]*\\()cudaErrorIllegalAddress");
}

static void run_alone(struct sweep *sweep, struct record *record)
{
    AUTO_FREE char *name = text_format("%s-%zu.log", record->tool, record->number);
    AUTO_FREE char *log = text_format("%s/%s", sweep->settings.folder, name);
    int status = run_together(sweep, &record, 1, log);
    struct sanitizer_report report = sanitizer_log_read(log);
    if (interrupted()) {
        record_forget(record);
    } else if (report.kind == REPORTS_UNSUPPORTED) {
        record_overrule(record, VERDICT_SKIPPED, report.text);
    } else if (report.kind == REPORTS_OWN_FAILURE) {
        give_no_answer(record, report.text, name);
    } else if (faulted_in_graph(record, report)) {
        give_no_answer(record,
                       "it met an illegal address in a graph, and names no access. It does that to "
                       "sound WHILE nodes on a shared GPU; run it again with the GPU to itself",
                       name);
    } else if (report.kind != REPORTS_NOTHING) {
        text_append(&report.text, "\n  ", "log: %s", name);
        record_overrule(record, report.kind == REPORTS_RACE ? VERDICT_RACE : VERDICT_ERROR,
                        report.text);
    } else if (!record_has_verdict(record)) {
        give_no_answer(record, "it did not start the worker", name);
    } else if (status != 0 && record->verdict == VERDICT_PASS) {
        AUTO_FREE char *end = process_describe_end(status);
        AUTO_FREE char *trouble = text_format("it %s", end);
        give_no_answer(record, trouble, name);
    } else {
        unlink(log);
    }
    free(report.text);
}

// False if the report comes again for none of them, and so all stay under suspicion.
static bool find_culprit(struct sweep *sweep, struct record **batch, size_t count,
                         struct sanitizer_report report, const char *log_name)
{
    bool found = report.kind < REPORTS_ERROR;
    for (size_t i = 0; i < count && !interrupted(); i++) {
        run_alone(sweep, batch[i]);
        found |= verdict_is_finding(batch[i]->verdict);
    }
    if (found || interrupted())
        return true;
    AUTO_FREE char *message = text_format(
        "%s objected to one of %zu cases in one process, but to none alone:\n  %s\n  log: %s",
        batch[0]->tool, count, report.text, log_name);
    for (size_t i = 0; i < count; i++)
        if (batch[i]->verdict == VERDICT_PASS)
            record_overrule(batch[i], VERDICT_INCONCLUSIVE, message);
    return false;
}

static bool may_share_a_process(const struct strategy_entry *strategy)
{
    return !strategy_is_control(strategy) && !strategy->about.sanitized_alone;
}

// A tool gives its verdict only when its target ends, and takes a second to start. So the cases
// that should be clean share a process, and run one by one only if it has something to say.
static void run_batch(struct sweep *sweep, const char *tool, size_t worker)
{
    AUTO_FREE struct record **batch = allocate(sweep->count, sizeof(struct record *));
    size_t count = 0;
    for (struct record *record = sweep->records; record < sweep->records + sweep->count; record++)
        if (strcmp(record->tool, tool) == 0 && record->planned.strategy->worker == worker &&
            !record_has_verdict(record) && may_share_a_process(record->planned.strategy))
            batch[count++] = record;
    if (count < 2 || interrupted())
        return;
    AUTO_FREE char *name = text_format("%s-from-%zu.log", tool, batch[0]->number);
    AUTO_FREE char *log = text_format("%s/%s", sweep->settings.folder, name);
    bool clean = run_together(sweep, batch, count, log) == 0 && !interrupted();
    const struct sanitizer_report report = sanitizer_log_read(log);
    clean &= report.kind < REPORTS_ERROR;
    // Where the tool has nothing to add, a case's own finding stands: it may not come again.
    for (size_t i = 0; i < count && !clean; i++)
        if (report.text || !verdict_is_finding(batch[i]->verdict) ||
            faulted_in_graph(batch[i], report))
            record_forget(batch[i]);
    if (clean || !report.text || find_culprit(sweep, batch, count, report, name))
        unlink(log);
    free(report.text);
}

// NULL if the tool can check it.
static const char *why_unsupported(const struct strategy *strategy, const char *tool)
{
    if (strategy->needs & FEATURE_DYNAMIC_PARALLELISM && strcmp(tool, "memcheck") != 0)
        return "only memcheck supports dynamic parallelism";
    if (strategy->loops_over_shapes && tool_mishandles_loops(tool))
        return "this tool fails on a WHILE node whose kernels differ in shape; it checks the same "
               "stages under graph";
    return NULL;
}

void sweep_sanitize(struct sweep *sweep)
{
    backend_stop_workers(sweep->backend);
    for (struct record *record = sweep->records; record < sweep->records + sweep->count; record++) {
        const char *reason = why_unsupported(&record->planned.strategy->about, record->tool);
        if (reason)
            record_overrule(record, VERDICT_SKIPPED, reason);
    }
    for (const char *const *tool = sanitizer_tools; *tool; tool++) {
        for (size_t worker = 0; worker < sweep->backend->worker_count; worker++)
            run_batch(sweep, *tool, worker);
        sweep_save_now_and_then(sweep);
    }
    for (struct record *record = sweep->records;
         record < sweep->records + sweep->count && !interrupted(); record++) {
        if (!record_has_verdict(record))
            run_alone(sweep, record);
        sweep_save_now_and_then(sweep);
    }
}
