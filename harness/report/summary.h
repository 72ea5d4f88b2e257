// What every form of report says about a section.
#pragma once

#include "report/section.h"
#include "report/table.h"

struct table summary_table(const struct section *section);
// The caller frees these texts.
char *summary_environment(const json_t *results);
char *summary_conditions(const struct section *section);
// What went wrong in this row and why, or NULL.
char *summary_finding(const struct section *section, const struct row *row);
// An array of lines for under the table.
json_t *summary_notes(const struct section *section);
