#include "report/terminal.h"

#include "report/answer.h"
#include "report/missed_deadlines.h"
#include "report/side_by_side.h"
#include "report/summary.h"
#include "report/take_home.h"

#include <stdlib.h>
#include <string.h>

// Takes over `text`, none of whose control characters may reach the terminal.
static void print_line(char *text, FILE *out)
{
    text_flatten(text);
    fprintf(out, "%s\n", text);
    free(text);
}

// Takes over the array.
static void print_lines(json_t *lines, FILE *out)
{
    for (size_t i = 0; i < json_array_size(lines); i++) {
        fputs(i ? "" : "\n", out);
        print_line(text_format("%s", json_string_value(json_array_get(lines, i))), out);
    }
    json_decref(lines);
}

// Takes over the table.
static void print_table(struct table table, FILE *out)
{
    fputs(table.row_count ? "\n" : "", out);
    table_print(&table, out);
    table_free(&table);
}

static void print_take_home(struct take_home code, FILE *out)
{
    if (!code.heading)
        return;
    fputc('\n', out);
    print_line(code.heading, out);
    for (size_t i = 0; take_home_line(code, i); i++)
        print_line(text_format("    %s", take_home_line(code, i)), out);
}

static void print_section(const struct section *section, FILE *out)
{
    AUTO_FREE char *conditions = summary_conditions(section);
    fputc('\n', out);
    print_line(text_format("%s%s%s", section->scenario, *conditions ? ": " : "", conditions), out);
    print_table(summary_table(section), out);
    print_lines(summary_notes(section), out);
    for (size_t i = 0; i < section->count; i++) {
        AUTO_FREE char *finding = summary_finding(section, &section->rows[i]);
        fputs(finding ? "\n" : "", out);
        for (char *rest = finding; rest;)
            print_line(text_format("%s", strsep(&rest, "\n")), out);
    }
}

void terminal_report(const json_t *results, FILE *out)
{
    print_line(summary_environment(results), out);
    struct sections sections = sections_of(results);
    print_lines(missed_deadlines(sections), out);
    print_table(answer_table(sections), out);
    for (size_t i = 0; i < sections.count; i++)
        print_take_home(take_home_of(&sections.items[i]), out);
    for (size_t i = 0; i < sections.count; i++)
        print_section(&sections.items[i], out);
    sections_free(&sections);
    fflush(out);
}

void terminal_side_by_side(const json_t *runs, FILE *out)
{
    struct table table = side_by_side_table(runs);
    fputs(table.row_count ? "\n" SIDE_BY_SIDE_TITLE "\n" : "", out);
    print_table(table, out);
}
