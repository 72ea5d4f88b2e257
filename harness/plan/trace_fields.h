// One line of a trace: its fields, and its comment.
#pragma once

#include <stddef.h>

enum { MOST_FIELDS = 64 };

struct fields {
    const char *items[MOST_FIELDS];
    size_t count; // up to the last that is not empty
    char separator;
};

// Cuts the line up in place.
struct fields fields_of(char *line);
// A # or // that is outside quotes, and not within a word such as a URL; or NULL.
char *comment_in(char *line);
