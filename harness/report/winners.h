// Which rows of one job a report may recommend.
#pragma once

#include "report/section.h"

enum criterion { BY_TIME, BY_TIME_IF_GUARANTEED, BY_LATENCY, BY_MISSES };

// `job` is the first row of a group. Only a ranked strategy that had no finding in any case can
// win. NULL if there is none.
const struct row *best_of(const struct section *section, const struct row *job, enum criterion by);
// The best, and those that tie with it: each one's row number under its label, the best first.
json_t *winners_of(const struct section *section, const struct row *job, enum criterion by);
