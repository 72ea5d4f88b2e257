// A recorded trace of arrivals, from a text file as people save it.
#pragma once

#include <gpusync/trial.h>

// `unit` is that of times whose heading states none, and may be NULL. The user is told what was
// read, or else the line that is refused and why. The caller frees the arrivals.
bool trace_read(const char *path, uint64_t most_bytes, const char *unit, struct trace *trace);
// A descriptor that workers inherit and map; or -1, and the user has been told why.
int trace_share(struct trace trace);
