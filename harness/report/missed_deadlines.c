#include "report/missed_deadlines.h"

#include "base/base.h"
#include "base/members.h"
#include "report/winners.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// The best rows of jobs that differ only along one axis.
struct series {
    char *missed_values;
    const struct row *first_missed;
    double highest_missed;
    const struct row *lowest_met;
    const struct row *highest_met;
};

static const json_t *deadline_of(const struct row *row)
{
    return json_object_get(row->result, "deadline");
}

static void add_to_series(const struct section *section, struct series *series,
                          const struct row *best, const char *along)
{
    const json_t *value = json_object_get(best->axes, along);
    double place = json_number_value(value);
    if (member_number(deadline_of(best), "misses") > 0) {
        AUTO_FREE char *text = section_axis_text(section, along, value);
        if (value)
            text_append(&series->missed_values, ", ", "%s", text);
        if (!series->first_missed || place < member_number(series->first_missed->axes, along))
            series->first_missed = best;
        series->highest_missed = fmax(series->highest_missed, place);
    } else if (json_is_number(value)) {
        if (!series->lowest_met || place < member_number(series->lowest_met->axes, along))
            series->lowest_met = best;
        if (!series->highest_met || place > member_number(series->highest_met->axes, along))
            series->highest_met = best;
    }
}

static void append_what_met_it(char **text, const struct section *section,
                               const struct series *series, const char *along)
{
    if (!series->highest_met) {
        if (json_is_number(json_object_get(series->first_missed->axes, along)))
            text_append(text, " ", "No %s that was tried met it.",
                        section_axis_name(section, along));
        return;
    }
    // More of some axes, such as the deadline itself, makes it easier.
    bool more_is_easier = strcmp(along, "rate") != 0 &&
                          member_number(series->lowest_met->axes, along) > series->highest_missed;
    const struct row *met = more_is_easier ? series->lowest_met : series->highest_met;
    AUTO_FREE char *label = row_label(section, met, NULL);
    AUTO_FREE char *value = section_axis_text(section, along, json_object_get(met->axes, along));
    text_append(text, " ", "The %s %s that met it is %s, with %s.",
                more_is_easier ? "lowest" : "highest", section_axis_name(section, along), value,
                label);
}

static json_t *describe(const struct section *section, const struct series *series,
                        const char *along)
{
    const struct row *closest = series->first_missed;
    AUTO_FREE char *place = row_job(section, closest, along);
    if (series->missed_values)
        text_append(&place, *place ? " " : "", "%s=%s", section_axis_name(section, along),
                    series->missed_values);
    AUTO_FREE char *label = row_label(section, closest, NULL);
    const json_t *deadline = deadline_of(closest);
    AUTO_FREE char *text = text_format(
        "%s: no strategy meets the deadline%s%s. Even the best, %s, has %lld of %lld over %lld us",
        section->scenario, *place ? " at " : "", place, label, member_integer(deadline, "misses"),
        member_integer(deadline, "count"), member_integer(deadline, "us"));
    AUTO_FREE char *value =
        section_axis_text(section, along, json_object_get(closest->axes, along));
    if (series->missed_values && strcmp(value, series->missed_values) != 0)
        text_append(&text, " ", "at %s=%s", section_axis_name(section, along), value);
    text_append(&text, "", ".");
    append_what_met_it(&text, section, series, along);
    return json_string(text);
}

static void add_section(json_t *sentences, const struct section *section)
{
    const char *swept = section_longest_sweep(section);
    const char *along = swept && !json_object_get(section->swept, "rate") ? swept : "rate";
    json_auto_t *numbers = json_object(); // of the series, by their other axes
    AUTO_FREE struct series *all = allocate(section->count, sizeof *all);
    for (const struct row *job = section->rows; job < section->rows + section->count; job++) {
        const struct row *best =
            row_starts_group(section, job) ? best_of(section, job, BY_MISSES) : NULL;
        if (!best)
            continue;
        AUTO_FREE char *others = row_job(section, best, along);
        if (!json_object_get(numbers, others))
            json_object_set_new(numbers, others,
                                json_integer((json_int_t)json_object_size(numbers)));
        add_to_series(section, &all[member_integer(numbers, others)], best, along);
    }
    for (struct series *series = all; series < all + json_object_size(numbers); series++) {
        if (series->first_missed)
            json_array_append_new(sentences, describe(section, series, along));
        free(series->missed_values);
    }
}

json_t *missed_deadlines(struct sections sections)
{
    json_t *sentences = json_array();
    for (size_t i = 0; i < sections.count; i++)
        add_section(sentences, &sections.items[i]);
    return sentences;
}
