// A recorded trace of arrivals, from a text file as people save it.
#pragma once

#include <gpusync/trial.h>

// The caller frees its arrivals. If the file is refused, the user has been told the line and why.
bool trace_read(const char *path, uint64_t most_bytes, struct trace *trace);
// One line on standard error, so that a misreading shows.
void trace_describe(struct trace trace);
// A descriptor that workers inherit and map; or -1, and the user has been told why.
int trace_share(struct trace trace);
