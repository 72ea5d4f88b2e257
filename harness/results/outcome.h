// What results say as a whole.
#pragma once

#include "base/exit_codes.h"

#include <gpusync/catalog.h>
#include <jansson.h>

// A case's verdict. Under --controls, one that was caught has passed, and one that escaped is
// wrong.
enum verdict case_outcome(const json_t *result);
bool results_judge_controls(const json_t *results);
bool results_are_complete(const json_t *results);
// All is well only if something passed, nothing failed, and nothing was left open.
enum exit_code results_exit_code(const json_t *results);
