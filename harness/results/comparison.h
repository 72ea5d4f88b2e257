// What changed between two results files.
#pragma once

#include "results/statistics.h"

#include <jansson.h>

// What matches a case across files: what the user asked for, so that a new automatic choice is
// still the same case. The caller frees it.
char *case_name(const json_t *result);

enum change { CHANGE_NONE, CHANGE_FASTER, CHANGE_SLOWER, CHANGE_UNCLEAR };

// Faster or slower only if every ratio that the two intervals allow is beyond the threshold, and
// the same only if none is. `threshold` is a fraction.
enum change compare_times(struct interval before, struct interval after, double threshold);
