#include "report/side_by_side.h"

#include "base/members.h"
#include "report/section.h"
#include "report/units.h"
#include "results/comparison.h"
#include "results/several_gpus.h"

#include <string.h>

static char *heading_for(const json_t *runs, size_t run, const char *figure)
{
    char *heading = gpu_title(json_array_get(runs, run));
    for (size_t other = 0; other < json_array_size(runs); other++) {
        AUTO_FREE char *others = gpu_title(json_array_get(runs, other));
        if (other != run && strcmp(others, heading) == 0) {
            text_append(&heading, " ", "(file %zu)", run + 1);
            break;
        }
    }
    text_append(&heading, ": ", "%s", figure);
    return heading;
}

// Gives a line to each case that more than one run timed, and returns their numbers by name.
static json_t *add_lines(struct table *table, const json_t *runs)
{
    json_auto_t *seen = json_object();
    json_t *lines = json_object();
    for (size_t run = 0; run < json_array_size(runs); run++) {
        struct sections sections = sections_of(json_array_get(runs, run));
        for (const struct section *section = sections.items;
             section < sections.items + sections.count; section++) {
            for (const struct row *row = section->rows; row < section->rows + section->count;
                 row++) {
                AUTO_FREE char *name = case_name(row->result);
                if (!row_is_timed(row) || json_object_get(lines, name))
                    continue;
                if (json_object_get(seen, name)) {
                    AUTO_FREE char *title = row_title(section, row);
                    size_t line = table_add_row(table);
                    table_set(table, line, "case", ALIGN_LEFT, "%s", title);
                    json_object_set_new(lines, name, json_integer((json_int_t)line));
                }
                json_object_set_new(seen, name, json_true());
            }
        }
        sections_free(&sections);
    }
    return lines;
}

struct table side_by_side_table(const json_t *runs)
{
    struct table table = table_new(0);
    json_auto_t *lines = add_lines(&table, runs);
    for (int latency = 0; latency < 2; latency++) {
        for (size_t run = 0; run < json_array_size(runs); run++) {
            AUTO_FREE char *heading = heading_for(runs, run, latency ? "p50" : "a datum");
            size_t index = 0;
            json_t *result = NULL;
            json_array_foreach (json_object_get(json_array_get(runs, run), "cases"), index,
                                result) {
                AUTO_FREE char *name = case_name(result);
                struct row row = row_of(result, index);
                double us = latency ? row.latency.median : row.time.median;
                AUTO_FREE char *time = time_text(us);
                if (us > 0 && json_object_get(lines, name))
                    table_set(&table, (size_t)member_integer(lines, name), heading, ALIGN_RIGHT,
                              "%s", time);
            }
            table_explain(&table, heading,
                          latency ? "The median latency there." : "The time for each datum there.");
        }
    }
    return table;
}
