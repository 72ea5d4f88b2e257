// Text inside HTML or XML.
#pragma once

#include <stdio.h>

// Only `text` is escaped.
void write_escaped(FILE *out, const char *before, const char *text, const char *after);
