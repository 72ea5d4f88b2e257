// h100.txt, the record of what an H100 returns. Under each pattern, it has a digest for each exact
// form, or every value of an approximate one.
#pragma once

#include "forms.h"

void write_record(struct forms forms, const uint64_t *results);
// Prints each form whose results differ from the record's, and returns how many do.
unsigned count_differences(struct forms forms, const uint64_t *results);
