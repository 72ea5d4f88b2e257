// The report as plain text.
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>

// For an array of results. If `brief`, it leaves out the tables.
void terminal_report(const json_t *runs, bool brief, FILE *out);
