// A grid of text, filled a cell at a time. A column appears when it gets its first cell.
#pragma once

#include "base/base.h"

#include <jansson.h>

enum alignment { ALIGN_LEFT, ALIGN_RIGHT };

struct table {
    struct column {
        char *heading;
        enum alignment alignment;
        size_t width;
        char **cells;
        char *meaning; // may be NULL
    } * columns;
    size_t column_count;
    size_t row_count;
    bool *starts_group; // such a row has a gap above it
};

struct table table_new(size_t row_count);
// Returns its number.
size_t table_add_row(struct table *table);
void table_set(struct table *table, size_t row, const char *heading, enum alignment alignment,
               const char *format, ...) PRINTF_LIKE(5);
// It does nothing if there is no such column.
void table_explain(struct table *table, const char *heading, const char *format, ...)
    PRINTF_LIKE(3);
void table_set_figure(struct table *table, size_t row, const char *heading, double value,
                      const char *unit);
const char *table_cell(const struct table *table, size_t row, size_t column);
void table_print(const struct table *table, FILE *out);
void table_free(struct table *table);
