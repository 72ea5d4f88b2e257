// What the words above a trace's numbers say about its columns and their units.
#pragma once

#include "base/base.h"
#include "plan/trace_fields.h"

enum { NO_COLUMN = MOST_FIELDS };

struct trace_unit {
    const char *name;
    const char *spellings; // with a space on each side
    long double scale;     // in nanoseconds, or in bytes; 0 if it cannot be converted
};

struct heading {
    size_t count;
    size_t time; // either may be NO_COLUMN
    size_t size;
    const struct trace_unit *time_unit; // either may be NULL
    const struct trace_unit *size_unit;
    bool names_columns; // or else it may be a title
    const char *fault;  // why it cannot be followed, or NULL
};

// `data_columns` counts the fields of the first line of numbers.
struct heading heading_read(struct fields fields, size_t data_columns);
// Data loggers write such a row, as in "ms,-", beneath the names.
bool is_row_of_units(struct fields fields);
struct heading heading_read_with_units(struct fields names, struct fields units,
                                       size_t data_columns);
const struct trace_unit *time_unit_named(const char *word);
// The unit of time that a title or a comment speaks of, other than as in "10 seconds"; or NULL.
const struct trace_unit *time_unit_mentioned(const char *text);
