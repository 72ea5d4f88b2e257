// A finding on the page: its source lines, what is missing, and how to see it again.
#pragma once

#include "report/section.h"

#include <stdio.h>

// It writes nothing for a row that passed or was skipped.
void write_finding(FILE *out, const struct section *section, const struct row *row);
