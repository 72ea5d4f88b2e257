// The program that runs every form, on a GPU or on the simulator.
#pragma once

#include "forms.h"

// Writes what runner.cu needs into the working folder. When run there, it writes the file
// `results`.
void generate_program(struct forms forms);
#define RUNNER "-I. \"$GPUSYNC_SOURCE\"/tests/oracle/runner.cu"

// The words of each form, one form after another.
uint64_t *read_results(struct forms forms);
