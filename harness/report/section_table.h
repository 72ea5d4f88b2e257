// A section's table, with a line for each case and the meaning of each column.
#pragma once

#include "report/section.h"
#include "report/table.h"

struct table section_table(const struct section *section);
// Whether, of several strategies, just one has this key in this member of its cases. That gets no
// column.
bool is_one_strategys_own(const struct section *section, const char *member, const char *key);
