// Finds out why, by running the program again under other rules.
#pragma once

#include "simulator/explore/runner.h"

// For a runner whose schedule has just found a race: the least repair that removes it, or 0.
unsigned diagnose_race(struct runner *runner);
// Those of the suspected assumptions without which the program fails. `passed` is a schedule's
// settings, and `steps` the most that any took.
unsigned diagnose_assumptions(struct runner *runner, struct settings passed, unsigned suspected,
                              uint64_t steps);
