#include "base/members.h"
#include "base/names.h"
#include "report/exports.h"
#include "report/markup.h"
#include "report/summary.h"
#include "results/outcome.h"
#include "results/several_gpus.h"

#include <string.h>

// NULL for a pass.
static const char *element_for(enum verdict outcome)
{
    return verdict_is_finding(outcome)       ? "failure"
           : outcome == VERDICT_INCONCLUSIVE ? "error"
           : outcome == VERDICT_SKIPPED      ? "skipped"
                                             : NULL;
}

static size_t count_of(const struct section *section, const char *element)
{
    size_t count = 0;
    for (size_t i = 0; i < section->count; i++) {
        const char *own = element_for(case_outcome(section->rows[i].result));
        count += own && strcmp(own, element) == 0;
    }
    return count;
}

static void write_case(FILE *out, const char *suite, const struct section *section,
                       const struct row *row)
{
    AUTO_FREE char *name = row_title(section, row);
    if (member_text(row->result, "tool"))
        text_append(&name, " ", "under %s", member_text(row->result, "tool"));
    write_escaped(out, "  <testcase classname=\"", suite, "\"");
    write_escaped(out, " name=\"", name, "\"");
    const enum verdict outcome = case_outcome(row->result);
    const char *element = element_for(outcome);
    if (!element) {
        fputs("/>\n", out);
        return;
    }
    const char *fate = member_text(row->result, "control");
    const char *message =
        fate ? fate : member_text_or(row->result, "message", verdict_name(outcome));
    AUTO_FREE char *first_line = text_format("%.*s", (int)strcspn(message, "\n"), message);
    AUTO_FREE char *details = summary_finding(section, row);
    fprintf(out, ">\n   <%s", element);
    if (outcome != VERDICT_SKIPPED)
        fprintf(out, " type=\"%s\"", verdict_name(outcome));
    write_escaped(out, " message=\"", first_line, "\">");
    write_escaped(out, "", details ? details : "", "");
    fprintf(out, "</%s>\n  </testcase>\n", element);
}

static void write_suite(FILE *out, const struct section *section, const char *gpu)
{
    AUTO_FREE char *name = text_format("gpusync.%s", section->scenario);
    if (gpu)
        text_append(&name, " ", "on %s", gpu);
    write_escaped(out, " <testsuite name=\"", name, "\"");
    fprintf(out, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\">\n",
            section->count, count_of(section, "failure"), count_of(section, "error"),
            count_of(section, "skipped"));
    for (size_t i = 0; i < section->count; i++)
        write_case(out, name, section, &section->rows[i]);
    fputs(" </testsuite>\n", out);
}

// Or a CI system would show only the cases that did pass.
static void write_gap(FILE *out, const char *message)
{
    fprintf(out,
            " <testsuite name=\"gpusync\" tests=\"1\" failures=\"0\" errors=\"1\" skipped=\"0\">\n"
            "  <testcase classname=\"gpusync\" name=\"the whole run\">\n"
            "   <error type=\"inconclusive\" message=\"%s\"/>\n  </testcase>\n </testsuite>\n",
            message);
}

void export_junit(const json_t *runs, FILE *out)
{
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"gpusync\">\n", out);
    bool is_complete = true;
    size_t ran = 0;
    size_t index = 0;
    json_t *results = NULL;
    json_array_foreach (runs, index, results) {
        AUTO_FREE char *gpu = json_array_size(runs) > 1 ? gpu_title(results) : NULL;
        struct sections sections = sections_of(results);
        for (size_t i = 0; i < sections.count; i++) {
            write_suite(out, &sections.items[i], gpu);
            ran += sections.items[i].count - count_of(&sections.items[i], "skipped");
        }
        sections_free(&sections);
        is_complete &= results_are_complete(results);
    }
    if (!is_complete || !ran)
        write_gap(out, is_complete ? "no case ran" : "the run is incomplete");
    fputs("</testsuites>\n", out);
}
