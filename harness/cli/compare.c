#include "base/members.h"
#include "base/names.h"
#include "cli/commands.h"
#include "report/section.h"
#include "report/table.h"
#include "results/comparison.h"
#include "results/results_file.h"

#include <string.h>

static json_t *cases_by_name(const json_t *results)
{
    json_t *named = json_object();
    size_t index = 0;
    json_t *result = NULL;
    json_array_foreach (json_object_get(results, "cases"), index, result) {
        AUTO_FREE char *name = case_name(result);
        json_object_set(named, name, result);
    }
    return named;
}

// The strategy, with the axes that tell it from its other cases in the file.
static char *label_for(const json_t *result, struct sections sections)
{
    for (const struct section *section = sections.items; section < sections.items + sections.count;
         section++) {
        for (const struct row *row = section->rows; row < section->rows + section->count; row++) {
            if (row->result != result)
                continue;
            char *text = row_title(section, row);
            if (member_text(result, "tool"))
                text_append(&text, " ", "under %s", member_text(result, "tool"));
            return text;
        }
    }
    return NULL;
}

static bool has_interval(const struct row *row)
{
    return row->samples == 0 || row->samples >= FEWEST_SAMPLES_FOR_INTERVAL;
}

static bool judge_times(struct table *table, size_t line, struct interval before,
                        struct interval after, bool reliable, double threshold)
{
    static const char *const names[] = {"the same", "faster", "SLOWER", "too noisy to tell"};
    enum change change = reliable ? compare_times(before, after, threshold) : CHANGE_UNCLEAR;
    table_set(table, line, "result", ALIGN_LEFT, "%s", names[change]);
    table_set(table, line, "old us", ALIGN_RIGHT, "%.4g", before.median);
    table_set(table, line, "new us", ALIGN_RIGHT, "%.4g", after.median);
    table_set(table, line, "change", ALIGN_RIGHT, "%+.1f%%",
              100 * (after.median / before.median - 1));
    return change == CHANGE_SLOWER;
}

// Fills the line for a case that both files have, and adds one for its latency. True for a
// regression.
static bool judge(struct table *table, size_t line, struct row before, struct row after,
                  double threshold)
{
    if (before.verdict != after.verdict || !row_is_timed(&before) || !row_is_timed(&after)) {
        bool worse = verdict_is_finding(after.verdict)
                         ? !verdict_is_finding(before.verdict)
                         : before.verdict == VERDICT_PASS && after.verdict == VERDICT_INCONCLUSIVE;
        table_set(table, line, "result", ALIGN_LEFT, "%s%s, then %s", worse ? "WORSE: " : "",
                  verdict_name(before.verdict), verdict_name(after.verdict));
        return worse;
    }
    bool reliable = has_interval(&before) && has_interval(&after);
    bool slower = judge_times(table, line, before.time, after.time, reliable, threshold);
    if (before.latency_has_interval && after.latency_has_interval) {
        size_t below = table_add_row(table);
        table_set(table, below, "case", ALIGN_LEFT, "  its p50 latency");
        slower |= judge_times(table, below, before.latency, after.latency, reliable, threshold);
    }
    return slower;
}

static enum exit_code print_changes(const json_t *older, const json_t *newer, double threshold)
{
    json_auto_t *before = cases_by_name(older);
    json_auto_t *after = cases_by_name(newer);
    json_auto_t *all = json_copy(before);
    json_object_update(all, after);
    struct sections sections[] = {sections_of(older), sections_of(newer)};
    struct table table = table_new(0);
    size_t shared = 0;
    size_t regressions = 0;
    const char *name = NULL;
    json_t *result = NULL;
    json_object_foreach (all, name, result) {
        size_t line = table_add_row(&table);
        bool is_new = json_object_get(after, name);
        AUTO_FREE char *label = label_for(result, sections[is_new]);
        table_set(&table, line, "case", ALIGN_LEFT, "%s", label);
        if (is_new && json_object_get(before, name)) {
            shared++;
            regressions += judge(&table, line, row_of(json_object_get(before, name), 0),
                                 row_of(result, 0), threshold);
        } else {
            table_set(&table, line, "result", ALIGN_LEFT, "only in %s", is_new ? "NEW" : "OLD");
        }
    }
    table_print(&table, stdout);
    printf("\n%zu of %zu cases in both files regressed\n", regressions, shared);
    table_free(&table);
    sections_free(&sections[0]);
    sections_free(&sections[1]);
    if (regressions)
        return EXIT_FINDING;
    return shared ? EXIT_ALL_WELL : EXIT_NO_ANSWER;
}

static enum exit_code compare(const struct options *options)
{
    if (options->operands.count != 2) {
        complain("compare needs two results files or their folders: the old and the new");
        return EXIT_BAD_INPUT;
    }
    json_auto_t *older = results_load(options->operands.items[0]);
    json_auto_t *newer = older ? results_load(options->operands.items[1]) : NULL;
    if (!newer)
        return EXIT_BAD_INPUT;
    for (const char *const *key = (const char *[]){"gpu", "driver", "inputs", NULL}; *key; key++) {
        const char *was = member_text_or(json_object_get(older, "environment"), *key, "not given");
        const char *is = member_text_or(json_object_get(newer, "environment"), *key, "not given");
        if (strcmp(was, is) != 0)
            complain("warning: the %s differ%s: %s, then %s", *key,
                     strcmp(*key, "inputs") == 0 ? "" : "s", was, is);
    }
    return print_changes(older, newer, (double)options->threshold_percent / 100);
}

const struct command compare_command = {
    .name = "compare",
    .operands = "OLD NEW",
    .summary = "Show what changed between two results, and fail on a regression",
    .details = "A regression is a time for a datum, or a median latency, that is slower by more "
               "than the threshold, even "
               "at the near ends of both "
               "intervals, or a verdict that got worse.\n\n"
               "Example:\n"
               "  gpusync compare before after --threshold 5",
    .options = (const int[]){OPTION_THRESHOLD, 0},
    .run = compare,
};
