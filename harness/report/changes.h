// What `gpusync compare` prints, and its verdict.
#pragma once

#include "base/exit_codes.h"

#include <jansson.h>
#include <stdio.h>

// `threshold` is a fraction.
enum exit_code print_changes(json_t *older, json_t *newer, double threshold, FILE *out);
