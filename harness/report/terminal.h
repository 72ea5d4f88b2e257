// The report as plain text.
#pragma once

#include <jansson.h>
#include <stdio.h>

void terminal_report(const json_t *results, FILE *out);
// For an array of results. It prints nothing unless they have cases in common.
void terminal_side_by_side(const json_t *runs, FILE *out);
