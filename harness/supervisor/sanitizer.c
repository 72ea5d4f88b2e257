#include "supervisor/sanitizer.h"

#include "base/base.h"
#include "base/files.h"
#include "base/members.h"
#include "base/names.h"
#include "base/process.h"
#include "supervisor/progress.h"

#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { FINDING_STATUS = 99, MOST_LOG_BYTES = 16 << 20, LINES_QUOTED = 4 };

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
    AUTO_FREE char *log_option = text_format("--log-file=%s", log);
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
    for (size_t i = 0; i < count && !interrupted(); i++) {
        progress_show("%s: %s", records[i]->tool, records[i]->planned.strategy->path);
        sweep_run_trial(sweep, records[i]);
        if (!worker->process)
            break;
    }
    int status = worker->process ? worker_stop(worker) : -1;
    worker->launcher = NULL;
    return status;
}

// The start of the log's first report, which names the kernel and the source line; or NULL.
static char *first_report(const char *log)
{
    size_t bytes = 0;
    AUTO_FREE char *text = access(log, F_OK) == 0 ? read_file(log, MOST_LOG_BYTES, &bytes) : NULL;
    char *report = NULL;
    int lines = 0;
    for (char *rest = text; rest && lines < LINES_QUOTED;) {
        char *line = strsep(&rest, "\n");
        line += strspn(line, "= ");
        if (report && !*line)
            break;
        if (*line && !strstr(line, "COMPUTE-SANITIZER") && !strstr(line, " SUMMARY") &&
            !strstr(line, "rocess didn't terminate") && !strstr(line, "Target application")) {
            text_append(&report, "\n  ", "%s", line);
            lines++;
        }
    }
    return report;
}

// A CUDA call that fails as "not supported" is reported as something that the program hit.
static bool is_the_tools_refusal(const char *report)
{
    return strstr(report, "not supported") && !strstr(report, "Program hit");
}

static void run_alone(struct sweep *sweep, struct record *record)
{
    AUTO_FREE char *name =
        text_format("%s-%zu.log", record->tool, (size_t)(record - sweep->records) + 1);
    AUTO_FREE char *log = text_format("%s/%s", sweep->settings.folder, name);
    int status = run_together(sweep, &record, 1, log);
    AUTO_FREE char *report = first_report(log);
    if (interrupted()) {
        record_forget(record);
    } else if (report && is_the_tools_refusal(report)) {
        record_overrule(record, VERDICT_SKIPPED, report);
    } else if (report) {
        text_append(&report, "\n  ", "log: %s", name);
        record_overrule(
            record, strcmp(record->tool, "racecheck") == 0 ? VERDICT_RACE : VERDICT_ERROR, report);
    } else if (status != 0 && record->verdict == VERDICT_PASS) {
        AUTO_FREE char *end = process_describe_end(status);
        AUTO_FREE char *message = text_format("compute-sanitizer %s; log: %s", end, name);
        record_overrule(record, VERDICT_INCONCLUSIVE, message);
    } else {
        unlink(log);
    }
}

// False if the report comes again for none of them, and so all stay under suspicion.
static bool find_culprit(struct sweep *sweep, struct record **batch, size_t count,
                         const char *report, const char *log_name)
{
    bool found = is_the_tools_refusal(report);
    for (size_t i = 0; i < count && !interrupted(); i++) {
        run_alone(sweep, batch[i]);
        found |= verdict_is_finding(batch[i]->verdict);
    }
    if (found || interrupted())
        return true;
    AUTO_FREE char *message = text_format(
        "%s objected to one of %zu cases in one process, but to none alone:\n  %s\n  log: %s",
        batch[0]->tool, count, report, log_name);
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
    AUTO_FREE char *name =
        text_format("%s-from-%zu.log", tool, (size_t)(batch[0] - sweep->records) + 1);
    AUTO_FREE char *log = text_format("%s/%s", sweep->settings.folder, name);
    bool clean = run_together(sweep, batch, count, log) == 0 && !interrupted();
    AUTO_FREE char *report = clean ? NULL : first_report(log);
    // Where the tool has nothing to add, a case's own finding stands: it may not come again.
    for (size_t i = 0; i < count && !clean; i++)
        if (report || !verdict_is_finding(batch[i]->verdict))
            record_forget(batch[i]);
    if (!report || find_culprit(sweep, batch, count, report, name))
        unlink(log);
}

// NULL if the tool can check it.
static const char *why_unsupported(const struct strategy *strategy, const char *tool)
{
    if (strategy->needs & FEATURE_DYNAMIC_PARALLELISM && strcmp(tool, "memcheck") != 0)
        return "only memcheck supports dynamic parallelism";
    if (strategy->loops_over_shapes &&
        (strcmp(tool, "racecheck") == 0 || strcmp(tool, "synccheck") == 0))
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
