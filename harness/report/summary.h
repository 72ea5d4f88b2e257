// What every form of report says around its tables.
#pragma once

#include "base/base.h"
#include "report/section.h"

// The caller frees these texts.
char *summary_environment(const json_t *results);
char *summary_conditions(const struct section *section);
// What went wrong in this row and why, or NULL.
char *summary_finding(const struct section *section, const struct row *row);
// An array of lines for under the table.
json_t *summary_notes(const struct section *section);
// An array of lines that count the verdicts of a whole run, or its controls.
json_t *summary_verdicts(const json_t *results);
