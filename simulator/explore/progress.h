// Tells the user of a long check how far it has come, on standard error.
#pragma once

#include "simulator/explore/runner.h"

// Until this is called, nothing is shown.
void progress_begin(void);
// runner_finish, with progress lines that start with `activity`.
const struct report *progress_await(struct runner *runner, const char *activity);
void progress_end(void);
