#include "report/changes.h"

#include "base/members.h"
#include "base/names.h"
#include "report/section.h"
#include "report/table.h"
#include "report/units.h"
#include "results/comparison.h"
#include "results/outcome.h"
#include "results/several_gpus.h"

struct judgement {
    struct table table;
    double threshold;
    size_t shared, regressions, new_findings;
    size_t unanswered; // cases of NEW that should have had an answer
    size_t answered;
};

static void add_case(json_t *named, const struct section *section, const struct row *row)
{
    AUTO_FREE char *name = case_name(row->result);
    AUTO_FREE char *title = row_title(section, row);
    if (member_text(row->result, "tool"))
        text_append(&title, " ", "under %s", member_text(row->result, "tool"));
    if (json_object_get(row->result, "device")) {
        text_append(&name, " ", "%lld", member_integer(row->result, "device"));
        text_append(&title, " ", "on device %lld", member_integer(row->result, "device"));
    }
    json_object_set_new(named, name, json_pack("{s:s, s:O}", "title", title, "case", row->result));
}

// Each one's "title" and "case", under its name, in the order of the file.
static json_t *cases_by_name(json_t *results)
{
    json_t *named = json_object();
    json_auto_t *runs = results_by_gpu(results);
    for (size_t run = 0; run < json_array_size(runs); run++) {
        struct sections sections = sections_of(json_array_get(runs, run));
        const size_t count = json_array_size(json_object_get(json_array_get(runs, run), "cases"));
        for (size_t order = 0; order < count; order++)
            for (const struct section *section = sections.items;
                 section < sections.items + sections.count; section++)
                for (const struct row *row = section->rows; row < section->rows + section->count;
                     row++)
                    if (row->order == order)
                        add_case(named, section, row);
        sections_free(&sections);
    }
    return named;
}

// Fills the last line, or a new one with this title.
static void set_change(struct table *table, const char *title, const char *result, double before,
                       double after, char *(*in_words)(double))
{
    const size_t line = title ? table_add_row(table) : table->row_count - 1;
    AUTO_FREE char *was = in_words(before);
    AUTO_FREE char *is = in_words(after);
    if (title)
        table_set(table, line, "case", ALIGN_LEFT, "  %s", title);
    table_set(table, line, "result", ALIGN_LEFT, "%s", result);
    table_set(table, line, "old", ALIGN_RIGHT, "%s", was);
    table_set(table, line, "new", ALIGN_RIGHT, "%s", is);
    if (before > 0)
        table_set(table, line, "change", ALIGN_RIGHT, "%+.1f%%", 100 * (after / before - 1));
}

static bool set_times(struct table *table, const char *title, enum change change, double before,
                      double after)
{
    static const char *const names[] = {"the same", "faster", "SLOWER", "too noisy to tell"};
    set_change(table, title, names[change], before, after, time_text);
    return change == CHANGE_SLOWER;
}

static char *share_text(double share)
{
    return text_format("%.3g%%", 100 * share);
}

static bool judge_misses(struct judgement *judgement, const json_t *before, const json_t *after)
{
    static const char *const names[] = {"the same", "fewer", "MORE", "too noisy to tell"};
    const enum change change = compare_misses(before, after, judgement->threshold);
    set_change(&judgement->table, "its deadline misses", names[change], share_missed(before).median,
               share_missed(after).median, share_text);
    return change == CHANGE_SLOWER;
}

static bool judge_figures(struct judgement *judgement, struct row before, struct row after)
{
    struct table *table = &judgement->table;
    const double threshold = judgement->threshold;
    const json_int_t samples = fewest_samples(&before, &after);
    bool worse = set_times(table, NULL, compare_times(before.time, after.time, threshold, samples),
                           before.time.median, after.time.median);
    if (before.latency.median > 0 && after.latency.median > 0) {
        const bool has_intervals = before.latency_has_interval && after.latency_has_interval;
        worse |= set_times(
            table, "its p50 latency",
            compare_times(before.latency, after.latency, threshold, has_intervals ? samples : 1),
            before.latency.median, after.latency.median);
    }
    if (before.p99 > 0 && after.p99 > 0)
        worse |= set_times(table, "its p99 latency",
                           compare_p99(json_object_get(before.result, "latency_us"),
                                       json_object_get(after.result, "latency_us"), threshold),
                           before.p99, after.p99);
    const json_t *deadlines[] = {json_object_get(before.result, "deadline"),
                                 json_object_get(after.result, "deadline")};
    if (member_number(deadlines[0], "count") > 0 && member_number(deadlines[1], "count") > 0)
        worse |= judge_misses(judgement, deadlines[0], deadlines[1]);
    return worse;
}

static void judge_shared(struct judgement *judgement, struct row before, struct row after)
{
    judgement->shared++;
    if (row_is_timed(&before) && row_is_timed(&after)) {
        judgement->regressions += judge_figures(judgement, before, after);
        return;
    }
    const enum verdict was = case_outcome(before.result);
    const enum verdict is = case_outcome(after.result);
    const bool worse = verdict_is_finding(is) ? !verdict_is_finding(was)
                                              : was == VERDICT_PASS && is == VERDICT_INCONCLUSIVE;
    const bool lost_its_time = row_is_timed(&before) && after.verdict == VERDICT_PASS;
    const bool was_dropped = was == VERDICT_PASS && after.verdict == VERDICT_SKIPPED;
    judgement->regressions += worse;
    judgement->unanswered += lost_its_time || was_dropped;
    table_set(&judgement->table, judgement->table.row_count - 1, "result", ALIGN_LEFT,
              "%s%s, then %s%s", worse ? "WORSE: " : "", verdict_name(before.verdict),
              verdict_name(after.verdict), lost_its_time ? " with no time" : "");
}

// Either may be NULL.
static void judge_case(struct judgement *judgement, const json_t *before, const json_t *after)
{
    struct table *table = &judgement->table;
    const size_t line = table_add_row(table);
    const json_t *result = json_object_get(after, "case");
    const enum verdict is = result ? case_outcome(result) : VERDICT_SKIPPED;
    table_set(table, line, "case", ALIGN_LEFT, "%s", member_text(after ? after : before, "title"));
    judgement->answered += is == VERDICT_PASS || verdict_is_finding(is);
    judgement->unanswered += is == VERDICT_INCONCLUSIVE;
    if (before && after) {
        judge_shared(judgement, row_of(json_object_get(before, "case"), 0), row_of(result, 0));
    } else if (after && (verdict_is_finding(is) || is == VERDICT_INCONCLUSIVE)) {
        judgement->new_findings += verdict_is_finding(is);
        table_set(table, line, "result", ALIGN_LEFT, "%sonly in NEW, and %s",
                  verdict_is_finding(is) ? "WORSE: " : "", verdict_name(is));
    } else {
        table_set(table, line, "result", ALIGN_LEFT, "only in %s", after ? "NEW" : "OLD");
    }
}

static const char *why_no_answer(const struct judgement *judgement, const json_t *newer)
{
    return !results_are_complete(newer) ? "NEW is incomplete"
           : !judgement->answered       ? "no case of NEW ran to a verdict"
           : !judgement->shared         ? "the files have no case in common"
           : judgement->unanswered ? "some cases of NEW are inconclusive, or no longer measured"
                                   : NULL;
}

enum exit_code print_changes(json_t *older, json_t *newer, double threshold, FILE *out)
{
    json_auto_t *before = cases_by_name(older);
    json_auto_t *after = cases_by_name(newer);
    json_auto_t *all = json_copy(before);
    json_object_update(all, after);
    struct judgement judgement = {table_new(0), threshold};
    const char *name = NULL;
    json_t *unused = NULL;
    json_object_foreach (all, name, unused)
        judge_case(&judgement, json_object_get(before, name), json_object_get(after, name));
    table_print(&judgement.table, out);
    table_free(&judgement.table);

    fprintf(out, "\n%zu of %zu cases in both files regressed\n", judgement.regressions,
            judgement.shared);
    if (judgement.new_findings)
        fprintf(out, "Findings in new cases: %zu\n", judgement.new_findings);
    if (judgement.regressions || judgement.new_findings)
        return EXIT_FINDING;
    const char *gap = why_no_answer(&judgement, newer);
    if (gap)
        fprintf(out, "No answer: %s\n", gap);
    return gap ? EXIT_NO_ANSWER : EXIT_ALL_WELL;
}
