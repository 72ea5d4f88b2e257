#include "report/winners.h"

#include "base/base.h"
#include "base/members.h"
#include "base/names.h"
#include "results/comparison.h"

#include <math.h>
#include <string.h>

// Wide intervals overlap however far apart their medians are, and that is no reason to take the
// worse.
static const double widest_tie = 1.1;

// Lower is better. NAN if this row cannot win.
static struct interval score_of(const struct section *section, const struct row *row,
                                enum criterion by)
{
    const struct interval none = {NAN, NAN, NAN};
    if (!row->rank || strncmp(row->strategy, "broken/", strlen("broken/")) == 0 ||
        json_object_get(section->faulty, row->strategy))
        return none;
    if (by == BY_TIME_IF_GUARANTEED && strcmp(member_text_or(row->result, "progress", ""),
                                              progress_name(PROGRESS_GUARANTEED)) != 0)
        return none;
    if (by == BY_LATENCY)
        return row->latency.median > 0 ? row->latency : none;
    return by == BY_MISSES ? share_missed(json_object_get(row->result, "deadline")) : row->time;
}

static bool does_job(const struct section *section, const struct row *row, const struct row *job)
{
    return row < section->rows + section->count && row->group == job->group;
}

const struct row *best_of(const struct section *section, const struct row *job, enum criterion by)
{
    const struct row *best = NULL;
    for (const struct row *row = job; does_job(section, row, job); row++)
        if (score_of(section, row, by).median <
            (best ? score_of(section, best, by).median : INFINITY))
            best = row;
    return best;
}

static void add_winner(json_t *winners, const struct section *section, const struct row *row)
{
    AUTO_FREE char *label = row_label(section, row, NULL);
    if (!json_object_get(winners, label))
        json_object_set_new(winners, label, json_integer(row - section->rows));
}

json_t *winners_of(const struct section *section, const struct row *job, enum criterion by)
{
    json_t *winners = json_object();
    const struct row *best = best_of(section, job, by);
    if (!best)
        return winners;
    add_winner(winners, section, best);
    // A row can overlap the best and still lie wholly above a third, whose interval is narrower.
    double lowest_high = INFINITY;
    for (const struct row *row = job; does_job(section, row, job); row++)
        lowest_high = fmin(lowest_high, score_of(section, row, by).high);
    for (const struct row *row = job; does_job(section, row, job); row++) {
        struct interval score = score_of(section, row, by);
        if (score.low <= lowest_high &&
            score.median <= widest_tie * score_of(section, best, by).median)
            add_winner(winners, section, row);
    }
    return winners;
}
