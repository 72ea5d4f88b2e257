#include "report/summary.h"

#include "base/members.h"
#include "base/names.h"

#include <string.h>

enum { SPIKES_SHOWN = 3 };

static void add_figures(struct table *table, const struct section *section, const char *heading,
                        size_t member_offset, const char *unit)
{
    for (size_t i = 0; i < section->count; i++) {
        double value = *(const double *)((const char *)&section->rows[i] + member_offset);
        if (value > 0)
            table_set_figure(table, i, heading, value, unit);
    }
}

// Against a deadline it is the rare packet that counts.
static void add_tails(struct table *table, const struct section *section)
{
    for (size_t i = 0; i < section->count; i++) {
        const struct row *row = &section->rows[i];
        if (!json_object_get(row->result, "deadline") || row->most_latency <= 0)
            continue;
        table_set(table, i, "p99.9 us", ALIGN_RIGHT, "-");
        if (row->p999 > 0)
            table_set_figure(table, i, "p99.9 us", row->p999, "");
        table_set_figure(table, i, "max us", row->most_latency, "");
    }
}

static void add_times(struct table *table, const struct section *section)
{
    AUTO_FREE char *per_datum = text_format("us/%s", section->datum);
    add_figures(table, section, per_datum, offsetof(struct row, time.median), "");
    for (size_t i = 0; i < section->count; i++) {
        struct interval time = section->rows[i].time;
        int decimals = decimals_for(time.median);
        json_int_t samples = section->rows[i].samples;
        AUTO_FREE char *caveat = samples && samples < FEWEST_SAMPLES_FOR_INTERVAL
                                     ? text_format(" (n=%lld)", samples)
                                     : NULL;
        if (time.median > 0)
            table_set(table, i, "95% interval", ALIGN_RIGHT, "%.*f-%.*f%s", decimals, time.low,
                      decimals, time.high, caveat ? caveat : "");
    }
    AUTO_FREE char *versus = text_format("vs %s", section->baseline);
    add_figures(table, section, versus, offsetof(struct row, speed_up), "x");
    add_figures(table, section, "p50 us", offsetof(struct row, latency.median), "");
    add_figures(table, section, "p99 us", offsetof(struct row, p99), "");
    add_tails(table, section);
    add_figures(table, section,
                member_is_true(section->about, "floor_bounds_latency") ? "p50/floor" : "x floor",
                offsetof(struct row, floor_multiple), "x");
    add_figures(table, section, "host us", offsetof(struct row, host_us), "");
}

static void add_deadline(struct table *table, const struct section *section)
{
    for (size_t i = 0; i < section->count; i++) {
        const json_t *deadline = json_object_get(section->rows[i].result, "deadline");
        if (!deadline)
            continue;
        table_set(table, i, "misses", ALIGN_RIGHT, "%lld/%lld", member_integer(deadline, "misses"),
                  member_integer(deadline, "count"));
        table_set(table, i, "longest run", ALIGN_RIGHT, "%lld",
                  member_integer(deadline, "longest_run"));
    }
}

static void add_disturbances(struct table *table, const struct section *section)
{
    for (size_t i = 0; i < section->count; i++) {
        const json_t *result = section->rows[i].result;
        const char *cause = NULL;
        json_t *count = NULL;
        json_object_foreach (json_object_get(result, "disturbed"), cause, count)
            if (json_number_value(count) > 0)
                table_set(table, i, cause, ALIGN_RIGHT, "%g/%lld", json_number_value(count),
                          member_integer(result, "repetitions"));
    }
}

static void add_named_numbers(struct table *table, const struct section *section, const char *key)
{
    for (size_t i = 0; i < section->count; i++) {
        const char *name = NULL;
        json_t *value = NULL;
        json_object_foreach (json_object_get(section->rows[i].result, key), name, value)
            table_set_figure(table, i, name, json_number_value(value), "");
    }
}

static void add_axes(struct table *table, const struct section *section)
{
    const char *axis = NULL;
    json_t *flag = NULL;
    json_object_foreach (section->varying, axis, flag) {
        for (size_t i = 0; i < section->count; i++) {
            const json_t *value = json_object_get(section->rows[i].axes, axis);
            AUTO_FREE char *text = axis_value_text(value);
            if (value)
                table_set(table, i, axis, json_is_string(value) ? ALIGN_LEFT : ALIGN_RIGHT, "%s",
                          text);
        }
    }
}

static void add_effort(struct table *table, const struct section *section)
{
    for (size_t i = 0; i < section->count; i++) {
        const json_t *result = section->rows[i].result;
        if (json_object_get(result, "schedules"))
            table_set(table, i, "schedules", ALIGN_RIGHT, "%lld",
                      member_integer(result, "schedules"));
        if (json_object_get(result, "trials")) {
            table_set(table, i, "seconds", ALIGN_RIGHT, "%.1f", member_number(result, "seconds"));
            table_set(table, i, "trials", ALIGN_RIGHT, "%lld", member_integer(result, "trials"));
            table_set(table, i, "data checked", ALIGN_RIGHT, "%lld",
                      member_integer(result, "checked"));
        }
    }
}

// A line for each case, and a column for each tool that it ran under.
static struct table tool_matrix(const struct section *section)
{
    json_auto_t *lines = json_object();
    struct table table = table_new(section->count);
    for (const struct row *row = section->rows; row < section->rows + section->count; row++) {
        AUTO_FREE char *name = row_label(section, row, NULL);
        AUTO_FREE char *job = row_job(section, row, NULL);
        text_append(&name, *job ? " " : "", "%s", job);
        if (!json_object_get(lines, name))
            json_object_set_new(lines, name, json_integer((json_int_t)json_object_size(lines)));
        size_t line = (size_t)member_integer(lines, name);
        table_set(&table, line, "strategy", ALIGN_LEFT, "%s", name);
        table_set(&table, line, member_text_or(row->result, "tool", "no tool"), ALIGN_LEFT, "%s",
                  verdict_name(row->verdict));
    }
    table.row_count = json_object_size(lines);
    return table;
}

struct table summary_table(const struct section *section)
{
    if (member_text(section->rows->result, "tool"))
        return tool_matrix(section);
    const struct row *rows = section->rows;
    struct table table = table_new(section->count);
    for (size_t i = 0; i < section->count; i++) {
        table.starts_group[i] = i > 0 && rows[i].group != rows[i - 1].group;
        if (rows[i].rank)
            table_set(&table, i, "#", ALIGN_LEFT, "%zu%s", rows[i].rank, rows[i].tied ? "=" : "");
    }
    for (size_t i = 0; i < section->count; i++) {
        AUTO_FREE char *name = row_name(&rows[i]);
        table_set(&table, i, "strategy", ALIGN_LEFT, "%s", name);
    }
    add_axes(&table, section);
    add_times(&table, section);
    add_deadline(&table, section);
    add_named_numbers(&table, section, "metrics");
    add_named_numbers(&table, section, "counts");
    add_effort(&table, section);
    add_disturbances(&table, section);
    for (size_t i = 0; i < section->count; i++) {
        table_set(&table, i, "verdict", ALIGN_LEFT, "%s", verdict_name(rows[i].verdict));
        const char *progress = member_text(rows[i].result, "progress");
        if (progress)
            table_set(&table, i, "progress", ALIGN_LEFT, "%s", progress);
    }
    return table;
}

char *summary_environment(const json_t *results)
{
    const json_t *environment = json_object_get(results, "environment");
    char *text = text_format("%s", member_text_or(environment, "gpu", "unknown GPU"));
    for (const char *const *key = (const char *[]){"driver", "toolkit", NULL}; *key; key++)
        if (strcmp(member_text_or(environment, *key, "none"), "none") != 0)
            text_append(&text, ", ", "%s %s", *key, member_text(environment, *key));
    if (member_text(environment, "untimed"))
        text_append(&text, ". ", "Nothing was timed: %s", member_text(environment, "untimed"));
    if (json_is_false(json_object_get(results, "complete")))
        text_append(&text, "; ", "the run was interrupted");
    return text;
}

char *summary_conditions(const struct section *section)
{
    char *text = section_fixed_axes(section);
    if (section->floor_us > 0)
        text_append(&text, *text ? "; " : "", "floor (%s) %.*f us",
                    member_text_or(section->about, "floor", ""), decimals_for(section->floor_us),
                    section->floor_us);
    if (section->transfer)
        text_append(&text, *text ? "; " : "", "1 MiB on the bus %.*f us",
                    decimals_for(section->mebibyte_us), section->mebibyte_us);
    for (size_t i = 0; i < section->count; i++) {
        if (json_object_get(section->rows[i].result, "counts")) {
            text_append(&text, "; ", "counts are for one %s", section->datum);
            break;
        }
    }
    return text;
}

char *summary_finding(const struct section *section, const struct row *row)
{
    if (row->verdict == VERDICT_PASS)
        return NULL;
    char *text = row_title(section, row);
    text_append(&text, ": ", "%s: %s", verdict_name(row->verdict),
                member_text_or(row->result, "message", "no reason was recorded"));
    if (member_text(row->result, "tool"))
        text_append(&text, "\n  ", "under %s", member_text(row->result, "tool"));
    if (member_text(row->result, "replay") && json_object_get(row->result, "trials"))
        text_append(&text, "\n  ", "rate: one trial in %lld, after %lld good data",
                    member_integer(row->result, "trials"), member_integer(row->result, "checked"));
    if (member_text(row->result, "replay"))
        text_append(&text, "\n  ", "replay: %s", member_text(row->result, "replay"));
    return text;
}

// What the passes have shown, if all of them say the same; or NULL.
static const char *common_remark(const struct section *section)
{
    const char *remark = NULL;
    for (const struct row *row = section->rows; row < section->rows + section->count; row++) {
        if (row->verdict != VERDICT_PASS)
            continue;
        const char *message = member_text(row->result, "message");
        if (!message || (remark && strcmp(remark, message) != 0))
            return NULL;
        remark = message;
    }
    return remark;
}

static void note_disturbance(json_t *notes, const struct section *section, const char *cause,
                             const char *in_words)
{
    bool met = false;
    bool unwatched = false;
    for (const struct row *row = section->rows; row < section->rows + section->count; row++) {
        const json_t *disturbed = json_object_get(row->result, "disturbed");
        met |= member_number(disturbed, cause) > 0;
        unwatched |= disturbed && !json_object_get(disturbed, cause);
    }
    if (met)
        json_array_append_new(
            notes,
            json_sprintf(
                "Warning: in the repetitions counted under '%s', %s. They are in the figures.",
                cause, in_words));
    else if (unwatched)
        json_array_append_new(notes, json_sprintf("NVML could not tell whether %s.", in_words));
}

static void note_spikes(json_t *notes, const struct section *section, const struct row *row)
{
    AUTO_FREE char *spikes = NULL;
    size_t index = 0;
    json_t *spike = NULL;
    json_array_foreach (json_object_get(json_object_get(row->result, "deadline"), "spikes"), index,
                        spike)
        if (index < SPIKES_SHOWN)
            text_append(&spikes, "; ", "%.1f us at %.3f ms of repetition %lld (%lld late)",
                        member_number(spike, "latency_us"), member_number(spike, "at_us") * 1e-3,
                        member_integer(spike, "repetition"), member_integer(spike, "misses"));
    AUTO_FREE char *title = row_title(section, row);
    if (spikes)
        json_array_append_new(notes, json_sprintf("Worst spikes of %s: %s", title, spikes));
}

static void note_dependent_samples(json_t *notes, const struct section *section)
{
    for (const struct row *row = section->rows; row < section->rows + section->count; row++) {
        if (row->samples && !json_object_get(row->result, "processes")) {
            json_array_append_new(
                notes,
                json_string(
                    "These intervals are over repetitions, not processes, and so are too narrow."));
            return;
        }
    }
}

json_t *summary_notes(const struct section *section)
{
    json_t *notes = json_array();
    if (common_remark(section))
        json_array_append_new(notes, json_sprintf("Each pass: %s", common_remark(section)));
    note_dependent_samples(notes, section);
    note_disturbance(notes, section, "throttled", "the GPU was throttled");
    note_disturbance(notes, section, "shared", "another process was using the GPU");
    for (size_t i = 0; i < section->count; i++)
        note_spikes(notes, section, &section->rows[i]);
    return notes;
}
