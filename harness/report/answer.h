// What a report opens with: for each scenario, which strategy to take, and where that changes.
#pragma once

#include "report/section.h"
#include "report/table.h"

// It has no rows if nothing was timed.
struct table answer_table(struct sections sections);
