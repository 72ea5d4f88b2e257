#include "report/table.h"

#include "report/units.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

struct table table_new(size_t row_count)
{
    return (struct table){.row_count = row_count,
                          .starts_group = allocate(row_count, sizeof(bool))};
}

size_t table_add_row(struct table *table)
{
    size_t row = table->row_count++;
    table->starts_group = reallocate(table->starts_group, table->row_count, sizeof(bool));
    table->starts_group[row] = false;
    for (struct column *at = table->columns; at < table->columns + table->column_count; at++) {
        at->cells = reallocate(at->cells, table->row_count, sizeof(char *));
        at->cells[row] = NULL;
    }
    return row;
}

// Counts UTF-8 characters, not bytes.
static size_t width_of(const char *text)
{
    size_t width = 0;
    for (; *text; text++)
        width += (*text & 0xc0) != 0x80;
    return width;
}

static struct column *column_for(struct table *table, const char *heading, enum alignment alignment)
{
    AUTO_FREE char *flat = text_format("%s", heading);
    text_flatten(flat);
    for (size_t i = 0; i < table->column_count; i++)
        if (strcmp(table->columns[i].heading, flat) == 0)
            return &table->columns[i];
    table->columns = reallocate(table->columns, table->column_count + 1, sizeof *table->columns);
    table->columns[table->column_count] =
        (struct column){text_format("%s", flat), alignment, width_of(flat),
                        allocate(table->row_count, sizeof(char *))};
    return &table->columns[table->column_count++];
}

void table_set(struct table *table, size_t row, const char *heading, enum alignment alignment,
               const char *format, ...)
{
    struct column *column = column_for(table, heading, alignment);
    va_list arguments;
    va_start(arguments, format);
    free(column->cells[row]);
    column->cells[row] = text_format_list(format, arguments);
    va_end(arguments);
    text_flatten(column->cells[row]);
    column->width = MAX(column->width, width_of(column->cells[row]));
}

void table_explain(struct table *table, const char *heading, const char *format, ...)
{
    for (struct column *at = table->columns; at < table->columns + table->column_count; at++) {
        if (strcmp(at->heading, heading) != 0)
            continue;
        va_list arguments;
        va_start(arguments, format);
        free(at->meaning);
        at->meaning = text_format_list(format, arguments);
        va_end(arguments);
    }
}

void table_set_figure(struct table *table, size_t row, const char *heading, double value,
                      const char *unit)
{
    table_set(table, row, heading, ALIGN_RIGHT, "%.*f%s", decimals_for(value), value, unit);
}

const char *table_cell(const struct table *table, size_t row, size_t column)
{
    const char *cell = table->columns[column].cells[row];
    return cell ? cell : "-";
}

static void print_cell(const struct table *table, size_t index, const char *text, FILE *out)
{
    const struct column *column = &table->columns[index];
    int padding = (int)(column->width - MIN(column->width, width_of(text)));
    bool last = index + 1 == table->column_count;
    if (column->alignment == ALIGN_RIGHT)
        fprintf(out, "%*s%s", padding, "", text);
    else
        fprintf(out, "%s%*s", text, last ? 0 : padding, "");
    fputs(last ? "\n" : "  ", out);
}

void table_print(const struct table *table, FILE *out)
{
    for (size_t column = 0; column < table->column_count; column++)
        print_cell(table, column, table->columns[column].heading, out);
    for (size_t row = 0; row < table->row_count; row++) {
        if (table->starts_group[row])
            fputc('\n', out);
        for (size_t column = 0; column < table->column_count; column++)
            print_cell(table, column, table_cell(table, row, column), out);
    }
}

void table_free(struct table *table)
{
    for (struct column *at = table->columns; at < table->columns + table->column_count; at++) {
        for (size_t row = 0; row < table->row_count; row++)
            free(at->cells[row]);
        free(at->cells);
        free(at->heading);
        free(at->meaning);
    }
    free(table->columns);
    free(table->starts_group);
}
