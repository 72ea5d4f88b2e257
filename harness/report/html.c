#include "report/html.h"

#include "base/files.h"
#include "base/members.h"
#include "base/names.h"
#include "report/answer.h"
#include "report/missed_deadlines.h"
#include "report/plots.h"
#include "report/side_by_side.h"
#include "report/summary.h"
#include "report/take_home.h"

#include <ctype.h>
#include <string.h>

enum { MOST_SVG_BYTES = 16 << 20 };

static const char page_head[] =
    "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<title>gpusync report</title>\n<style>\n"
    "body { font: 15px/1.5 system-ui, sans-serif; color: #1c2128; background: #fff;\n"
    "       max-width: 78rem; margin: 2rem auto; padding: 0 1rem }\n"
    "h1 { font-size: 1.5rem; margin: 2rem 0 0 } h2 { margin: 2.5rem 0 0 }\n"
    ".aside { color: #59636e; margin: .3rem 0 } .scroll { overflow-x: auto; margin: 1rem 0 }\n"
    "table { border-collapse: collapse; font-variant-numeric: tabular-nums; white-space: nowrap }\n"
    "th, td { padding: .25rem .55rem; text-align: left; border-bottom: 1px solid #e3e6ea }\n"
    "th { white-space: normal; vertical-align: bottom }\n"
    ".number { text-align: right } .group td { border-top: 2px solid #8c959f }\n"
    ".best { font-weight: 600; background: #eef7ee } .finding { background: #fdeeee }\n"
    ".answer { background: #f3f7fb; border-left: 4px solid #0072b2; padding: .4rem .6rem }\n"
    ".missed { background: #fdf3ec; border-left: 4px solid #d55e00; padding: .4rem .6rem }\n"
    ".answer table { white-space: normal; width: 100% }\n"
    "pre { background: #f5f6f8; padding: .6rem; white-space: pre-wrap }\n"
    "img { max-width: 100%; display: block; margin: 1.5rem 0 }\n"
    "</style>\n";

static const char page_foot[] =
    "<p class=\"aside\">Times are in microseconds, and are given only for output that matched the "
    "reference. <b>=</b> marks a tie: the 95% intervals overlap. Progress is <i>guaranteed</i> "
    "where "
    "CUDA promises it, and <i>in practice</i> where it only happens to work. <i>host us</i> is the "
    "CPU time that a datum takes to hand over.</p>\n</html>\n";

static void write_text(FILE *out, const char *before, const char *text, const char *after)
{
    fputs(before, out);
    for (; *text; text++) {
        if (strchr("<>&\"'", *text))
            fprintf(out, "&#%d;", *text);
        else
            fputc(*text, out);
    }
    fputs(after, out);
}

// Takes over the table. `rows` says which lines stand out, and may be NULL.
static void write_table(FILE *out, const char *before, struct table table, const struct row *rows)
{
    if (table.row_count == 0) {
        table_free(&table);
        return;
    }
    fprintf(out, "%s<table>\n<tr>", before);
    for (const struct column *at = table.columns; at < table.columns + table.column_count; at++)
        write_text(out, at->alignment == ALIGN_RIGHT ? "<th class=\"number\">" : "<th>",
                   at->heading, "</th>");
    for (size_t i = 0; i < table.row_count; i++) {
        const struct row *row = rows ? &rows[i] : &(struct row){0};
        fprintf(out, "</tr>\n<tr class=\"%s%s%s\">", row->rank == 1 ? "best" : "",
                verdict_is_finding(row->verdict) ? "finding" : "",
                table.starts_group[i] ? " group" : "");
        for (size_t column = 0; column < table.column_count; column++)
            write_text(out,
                       table.columns[column].alignment == ALIGN_RIGHT ? "<td class=\"number\">"
                                                                      : "<td>",
                       table_cell(&table, i, column), "</td>");
    }
    fputs("</tr>\n</table></div>\n", out);
    table_free(&table);
}

// As an image, an SVG can run no script and its ids cannot collide with another's.
static void write_image(FILE *out, const char *folder, const char *name, const char *title)
{
    AUTO_FREE char *path = text_format("%s/%s.svg", folder, name);
    size_t bytes = 0;
    AUTO_FREE char *svg = read_file(path, MOST_SVG_BYTES, &bytes);
    write_text(out, "<img alt=\"", title, "\" src=\"data:image/svg+xml,");
    for (const unsigned char *at = (unsigned char *)svg; at && *at; at++)
        fprintf(out, isalnum(*at) || strchr(" .,:;=/()-", *at) ? "%c" : "%%%02X", *at);
    fputs("\">\n", out);
}

static void write_section(FILE *out, const struct section *section, struct gallery *gallery)
{
    AUTO_FREE char *conditions = summary_conditions(section);
    write_text(out, "<h2>", section->scenario, "</h2>\n");
    write_text(out, "<p>", member_text_or(section->about, "summary", ""), "</p>\n");
    write_text(out, "<p class=\"aside\">", conditions, "</p>\n");
    struct table table = summary_table(section);
    // A matrix of tools has fewer lines than the section has rows.
    write_table(out, "<div class=\"scroll\">", table,
                table.row_count == section->count ? section->rows : NULL);
    json_auto_t *notes = summary_notes(section);
    for (size_t i = 0; i < json_array_size(notes); i++)
        write_text(out, "<p class=\"aside\">", json_string_value(json_array_get(notes, i)),
                   "</p>\n");
    for (size_t i = 0; i < section->count; i++) {
        AUTO_FREE char *finding = summary_finding(section, &section->rows[i]);
        if (finding)
            write_text(out, "<pre>", finding, "</pre>\n");
    }
    if (!gallery)
        return;
    json_object_clear(gallery->drawn);
    plot_section(gallery, section);
    const char *name = NULL;
    json_t *title = NULL;
    json_object_foreach (gallery->drawn, name, title)
        write_image(out, gallery->folder, name, json_string_value(title));
}

static void write_take_home(FILE *out, struct take_home code)
{
    AUTO_FREE char *heading = code.heading;
    if (!heading)
        return;
    write_text(out, "<p>", heading, "</p>\n<pre>");
    for (size_t i = 0; take_home_line(code, i); i++)
        write_text(out, "", take_home_line(code, i), "\n");
    fputs("</pre>\n", out);
}

static void write_answer(FILE *out, const json_t *results)
{
    const json_t *environment = json_object_get(results, "environment");
    AUTO_FREE char *heading = summary_environment(results);
    write_text(out, "<h1>", heading, "</h1>\n");
    write_text(out, "<p class=\"aside\"><code>", member_text_or(environment, "command", ""),
               "</code>");
    write_text(out, " &middot; gpusync ", member_text_or(environment, "version", ""), "");
    write_text(out, " &middot; ", member_text_or(environment, "date", "undated"), "</p>\n");
    struct sections sections = sections_of(results);
    json_auto_t *missed = missed_deadlines(sections);
    for (size_t i = 0; i < json_array_size(missed); i++)
        write_text(out, "<p class=\"missed\">", json_string_value(json_array_get(missed, i)),
                   "</p>\n");
    write_table(out, "<div class=\"scroll answer\">", answer_table(sections), NULL);
    for (size_t i = 0; i < sections.count; i++)
        write_take_home(out, take_home_of(&sections.items[i]));
    sections_free(&sections);
}

static void write_details(FILE *out, const json_t *results, bool named, struct gallery *gallery)
{
    const char *gpu =
        member_text_or(json_object_get(results, "environment"), "gpu", "an unknown GPU");
    if (named)
        write_text(out, "<h1>In detail: ", gpu, "</h1>\n");
    if (gallery)
        gallery->gpu = gpu;
    struct sections sections = sections_of(results);
    for (size_t i = 0; i < sections.count; i++)
        write_section(out, &sections.items[i], gallery);
    sections_free(&sections);
}

bool html_report(const json_t *runs, const char *folder, bool with_plots)
{
    struct replacement page;
    if (!replacement_open(&page, folder, REPORT_NAME))
        return false;
    json_auto_t *drawn = json_object();
    json_auto_t *taken = json_object();
    struct gallery gallery = {.folder = folder, .drawn = drawn, .taken = taken};
    fputs(page_head, page.file);
    for (size_t i = 0; i < json_array_size(runs); i++)
        write_answer(page.file, json_array_get(runs, i));
    write_table(page.file, "<h1>" SIDE_BY_SIDE_TITLE "</h1>\n<div class=\"scroll\">",
                side_by_side_table(runs), NULL);
    for (size_t i = 0; i < json_array_size(runs); i++)
        write_details(page.file, json_array_get(runs, i), json_array_size(runs) > 1,
                      with_plots ? &gallery : NULL);
    fputs(page_foot, page.file);
    return replacement_commit(&page) && !gallery.failed;
}
