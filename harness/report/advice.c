#include "report/advice.h"

#include "base/base.h"
#include "base/members.h"
#include "report/units.h"
#include "report/winners.h"

#include <stdlib.h>
#include <string.h>

struct choice {
    const struct section *section;
    const struct row *job;
    enum criterion by;
    const struct row *best;
    const struct row *baseline; // NULL unless it was timed at the same job, and is not the best
};

static json_int_t misses_of(const struct row *row)
{
    return member_integer(json_object_get(row->result, "deadline"), "misses");
}

// At a set rate, any strategy that keeps up is fast enough, and what differs is the latency.
static enum criterion criterion_for(const struct row *job)
{
    return json_object_get(job->result, "deadline")                          ? BY_MISSES
           : member_number(job->axes, "rate") > 0 && job->latency.median > 0 ? BY_LATENCY
                                                                             : BY_TIME;
}

// Of those that miss as few as the best, the one with most room to spare.
static const struct row *best_at(const struct section *section, const struct row *job,
                                 enum criterion by)
{
    const struct row *best = best_of(section, job, by);
    json_auto_t *winners = by == BY_MISSES ? winners_of(section, job, by) : NULL;
    const char *label = NULL;
    json_t *number = NULL;
    json_object_foreach (winners, label, number) {
        const struct row *row = &section->rows[json_integer_value(number)];
        if (misses_of(row) <= misses_of(best) && row->p99 < best->p99)
            best = row;
    }
    return best;
}

// For the first job; or with a deadline, for the highest rate that some strategy meets.
static struct choice choose(const struct section *section)
{
    struct choice choice = {section};
    for (const struct row *job = section->rows; job < section->rows + section->count; job++) {
        const enum criterion by = criterion_for(job);
        const struct row *best = row_starts_group(section, job) ? best_at(section, job, by) : NULL;
        if (best && (!choice.best ||
                     (by == BY_MISSES && misses_of(best) == 0 &&
                      (misses_of(choice.best) > 0 || member_number(job->axes, "rate") >
                                                         member_number(choice.job->axes, "rate")))))
            choice = (struct choice){section, job, by, best};
    }
    for (const struct row *row = choice.job; row && row < section->rows + section->count; row++)
        if (!choice.baseline && row->group == choice.job->group && row_is_timed(row) &&
            strcmp(row->strategy, section->baseline) == 0 &&
            strcmp(choice.best->strategy, section->baseline) != 0)
            choice.baseline = row;
    return choice;
}

static void say_misses(char **text, struct choice choice)
{
    const json_t *deadline = json_object_get(choice.best->result, "deadline");
    text_append(text, " ", "It missed the %lld us deadline %lld times in %lld",
                member_integer(deadline, "us"), misses_of(choice.best),
                member_integer(deadline, "count"));
    if (choice.baseline)
        text_append(text, "; ", "%s, the usual way, missed it %lld times",
                    choice.baseline->strategy, misses_of(choice.baseline));
    text_append(text, "", ".");
}

static void say_time(char **text, struct choice choice)
{
    AUTO_FREE char *time = time_text(choice.best->time.median);
    text_append(text, " ", "It takes %s for each %s", time, choice.section->datum);
    if (choice.baseline) {
        AUTO_FREE char *usual = time_text(choice.baseline->time.median);
        if (intervals_overlap(choice.best->time, choice.baseline->time))
            text_append(text, ", ", "which the noise cannot tell from");
        else
            text_append(text, ", ", "which is %.2f times as fast as",
                        choice.baseline->time.median / choice.best->time.median);
        text_append(text, " ", "%s, the usual way (%s)", choice.baseline->strategy, usual);
    }
    text_append(text, "", ".");
}

static void say_latency(char **text, struct choice choice)
{
    if (choice.best->latency.median <= 0)
        return;
    AUTO_FREE char *own = time_text(choice.best->latency.median);
    text_append(text, " ", "Its median latency is %s", own);
    if (choice.baseline && choice.baseline->latency.median > 0) {
        AUTO_FREE char *usual = time_text(choice.baseline->latency.median);
        text_append(text, ", ", "against %s for %s", usual, choice.baseline->strategy);
    }
    text_append(text, "", ".");
}

static void say_limit(char **text, struct choice choice)
{
    if (choice.best->floor_multiple <= 0)
        return;
    const struct section *section = choice.section;
    const char *size_axis = member_text_or(section->transfer, "axis", "");
    const double bus_us = member_number(choice.best->axes, size_axis) *
                          section_bytes_each(section, size_axis) / 0x1p20 * section->mebibyte_us;
    const bool bytes_count = bus_us > section->floor_us / 10;
    const double limit_us = section->floor_us + (bytes_count ? bus_us : 0);
    AUTO_FREE char *limit = time_text(limit_us);
    text_append(text, " ", "That %s is %.2f times the hardware's limit: %s for %s%s.",
                member_is_true(section->about, "floor_bounds_latency") ? "latency" : "time",
                choice.best->floor_multiple * section->floor_us / limit_us, limit,
                section_floor_meaning(section), bytes_count ? ", and its bytes on the bus" : "");
}

static void say_costs(char **text, struct choice choice)
{
    static const char *const families[][2] = {
        {"persistent", "Its kernel stays on the GPU, and holds its SMs while it waits."},
        {"graph", "It runs as a CUDA graph, whose shape must be known beforehand."},
        {"launched", "It launches ordinary kernels as the work comes."}};
    const json_t *result = choice.best->result;
    for (size_t i = 0; i < COUNT_OF(families); i++)
        if (strcmp(member_text_or(result, "family", ""), families[i][0]) == 0)
            text_append(text, " ", "%s", families[i][1]);
    if (member_text(result, "needs"))
        text_append(text, " ", "It needs %s.", member_text(result, "needs"));
    const struct row *safe = best_of(choice.section, choice.job, BY_TIME_IF_GUARANTEED);
    if (strcmp(member_text_or(result, "progress", ""), "in practice") != 0)
        return;
    text_append(text, " ", "CUDA does not promise that it finishes");
    if (safe)
        text_append(text, "; ", "the fastest with that promise is %s", safe->strategy);
    text_append(text, "", ".");
}

static void say_alternatives(char **text, struct choice choice)
{
    json_auto_t *quickest = winners_of(choice.section, choice.job, BY_LATENCY);
    AUTO_FREE char *own = row_label(choice.section, choice.best, NULL);
    if (json_object_size(quickest) && !json_object_get(quickest, own)) {
        const struct row *row = best_of(choice.section, choice.job, BY_LATENCY);
        AUTO_FREE char *label = row_label(choice.section, row, NULL);
        AUTO_FREE char *latency = time_text(row->latency.median);
        // One stall of the host can cost the quickest strategy its place, so give its misses too.
        if (choice.by == BY_MISSES)
            text_append(text, " ",
                        "The median latency is lowest with %s (%s), which had %lld miss%s.", label,
                        latency, misses_of(row), misses_of(row) == 1 ? "" : "es");
        else
            text_append(text, " ", "If latency matters most, use %s (%s).", label, latency);
    }
    const struct section *section = choice.section;
    for (const struct row *job = section->rows; job < section->rows + section->count; job++) {
        json_auto_t *winners =
            row_starts_group(section, job) ? winners_of(section, job, criterion_for(job)) : NULL;
        if (json_object_size(winners) && !json_object_get(winners, own)) {
            text_append(
                text, " ",
                "Elsewhere in the sweep another strategy wins; the table of winners says where.");
            return;
        }
    }
}

struct advice advice_for(const struct section *section)
{
    const struct choice choice = choose(section);
    if (!choice.best)
        return (struct advice){0};
    AUTO_FREE char *label = row_label(section, choice.best, NULL);
    AUTO_FREE char *job = row_job(section, choice.job, NULL);
    const bool is_usual = strcmp(choice.best->strategy, section->baseline) == 0;
    struct advice advice = {text_format("For %s%s%s, use %s%s.", section->scenario,
                                        *job ? " at " : "", job, label,
                                        is_usual ? ", the usual way" : "")};
    if (*member_text_or(choice.best->result, "summary", ""))
        text_append(&advice.reasons, " ", "%s.", member_text(choice.best->result, "summary"));
    if (choice.by == BY_MISSES)
        say_misses(&advice.reasons, choice);
    if (choice.by != BY_MISSES)
        say_time(&advice.reasons, choice);
    say_latency(&advice.reasons, choice);
    say_limit(&advice.reasons, choice);
    say_costs(&advice.reasons, choice);
    say_alternatives(&advice.reasons, choice);
    return advice;
}

void advice_free(struct advice *advice)
{
    free(advice->headline);
    free(advice->reasons);
}
