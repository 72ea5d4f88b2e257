// Reports for other programs. Each takes an array of results.
#pragma once

#include <jansson.h>
#include <stdio.h>

void export_markdown(const json_t *runs, FILE *out);
// A row for each case.
void export_csv(const json_t *runs, FILE *out);
// Google Benchmark's JSON, with an entry for each case that was timed or has a finding.
void export_gbench(const json_t *runs, FILE *out);
// JUnit's XML, with a suite for each scenario and a test for each case.
void export_junit(const json_t *runs, FILE *out);
