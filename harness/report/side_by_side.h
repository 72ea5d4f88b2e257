// The same cases from several results files, with a column for each GPU.
#pragma once

#include "report/table.h"

#define SIDE_BY_SIDE_TITLE "Side by side"

// It has no rows unless two of the runs timed the same case.
struct table side_by_side_table(const json_t *runs);
