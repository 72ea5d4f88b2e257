#include "plan/trace.h"

#include "base/base.h"
#include "base/files.h"
#include "base/process.h"
#include "plan/trace_heading.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MOST_TRACE_BYTES = 64 << 20, MOST_DAYS = 30, MOST_HEADINGS = 8, MOST_COMMENTS_READ = 200 };
// Where no unit is stated, times like these are not in microseconds.
static const double least_likely_gap_ns = 100;
static const long double most_likely_time = 1e17L;

struct text_line {
    const char *text; // NULL for none
    size_t number;
};

struct reader {
    const char *path;
    size_t line;
    uint64_t most_bytes;
    const struct trace_unit *given_unit; // by the option, or NULL

    // Of the lines above the first arrival: the last of each kind, and one that speaks of a unit.
    size_t headings;
    struct text_line heading, comment, mention;
    struct text_line above; // the last before `heading` that names a time

    struct heading columns;
    bool has_heading;
    bool is_unit_assumed;
    char decimal_mark;      // once one has been seen
    long double first_time; // a double would lose the nanoseconds of a Unix time
    struct arrival *arrivals;
    size_t count;
};

static bool refuse_line(const struct reader *reader, struct text_line line, const char *cause)
{
    return complain("%s, line %zu: '%.60s' %s", reader->path, line.number, line.text, cause);
}

static bool refuse(const struct reader *reader, const char *field, const char *cause)
{
    return refuse_line(reader, (struct text_line){field, reader->line}, cause);
}

// Before the first arrival, a line is a heading unless some part of it was meant for a number.
static bool is_heading(const struct reader *reader, struct fields fields)
{
    if (reader->count ||
        text_matches(fields.items[0],
                     "^[-+.]*[0-9]|^[-+]?([Nn][Aa][Nn]|[Ii]nf(inity)?|N/?A|n/a|null|NULL|#.+)$"))
        return false;
    for (size_t i = 1; i < fields.count; i++)
        if (text_matches(fields.items[i], "^[0-9]+([.,][0-9]+)?$"))
            return false;
    return true;
}

static struct heading heading_in(struct text_line line, size_t data_columns)
{
    AUTO_FREE char *pieces = text_format("%s", line.text ? line.text : "");
    return heading_read(fields_of(pieces), data_columns);
}

static bool choose_unit(struct reader *reader)
{
    const struct trace_unit *stated = reader->columns.time_unit;
    if (stated && reader->given_unit && stated != reader->given_unit)
        return refuse_line(reader, reader->heading, "states another unit than --trace-unit does");
    reader->is_unit_assumed = !stated && !reader->given_unit;
    reader->columns.time_unit = stated               ? stated
                                : reader->given_unit ? reader->given_unit
                                                     : time_unit_named("us");
    return !reader->is_unit_assumed || !reader->mention.text ||
           time_unit_mentioned(reader->mention.text) == reader->columns.time_unit ||
           refuse_line(
               reader, reader->mention,
               "speaks of a unit, but no column's heading has one; say which with --trace-unit");
}

// The last line of words is the heading, unless it only gives the units of the one above.
static struct heading last_heading(const struct reader *reader, size_t data_columns)
{
    if (reader->above.text) {
        AUTO_FREE char *upper = text_format("%s", reader->above.text);
        AUTO_FREE char *lower = text_format("%s", reader->heading.text);
        const struct fields names = fields_of(upper), units = fields_of(lower);
        if (is_row_of_units(units) && (names.separator == units.separator || units.count == 1))
            return heading_read_with_units(names, units, data_columns);
    }
    return heading_in(reader->heading, data_columns);
}

// Such a line is a heading wherever it stands. One that only speaks of time may be a title.
static bool is_surely_heading(struct heading heading, size_t data_columns)
{
    return heading.count == data_columns && heading.time != NO_COLUMN && !heading.fault &&
           (heading.count == 1 || heading.size != NO_COLUMN || heading.time_unit);
}

// With no heading, a line is a time and perhaps a size.
static bool choose_columns(struct reader *reader, struct fields first)
{
    struct heading named = last_heading(reader, first.count);
    // A remark may follow the heading, and NumPy writes its heading as a comment.
    const struct text_line others[] = {reader->above, reader->comment};
    for (size_t i = 0; i < COUNT_OF(others) && !named.names_columns; i++) {
        const struct heading other = heading_in(others[i], first.count);
        if (is_surely_heading(other, first.count)) {
            named = other;
            reader->heading = others[i];
        }
    }
    reader->has_heading = reader->heading.text && named.names_columns;
    if (reader->has_heading && named.fault)
        return refuse_line(reader, reader->heading, named.fault);
    reader->columns = reader->has_heading ? named : (struct heading){2, 0, 1};
    return choose_unit(reader);
}

static bool read_number(struct reader *reader, const char *field, long double *number)
{
    AUTO_FREE char *digits = text_format("%s", field);
    char *mark = strpbrk(digits, ",.");
    if (mark && *mark == ',' && reader->decimal_mark != ',' && mark - digits <= 3 &&
        *digits != '0' && strlen(mark) == 4)
        return refuse(reader, field, "could be thousands or a fraction; write it with no comma");
    if (mark && reader->decimal_mark && *mark != reader->decimal_mark)
        return refuse(
            reader, field,
            "has another decimal mark than the numbers before it; write no thousands separators");
    if (mark) {
        reader->decimal_mark = *mark;
        *mark = '.';
    }
    char *end = NULL;
    *number = strtold(digits, &end);
    return (*digits && !*end && !digits[strspn(digits, "0123456789.eE+-")] && isfinite(*number)) ||
           refuse(reader, field, "is not a plain number; a line is a time, and optionally a size");
}

static bool read_size(struct reader *reader, const char *field, uint64_t *bytes)
{
    long double size = 0;
    if (!read_number(reader, field, &size))
        return false;
    const long double scale = reader->columns.size_unit ? reader->columns.size_unit->scale : 1;
    const char *point = strchr(field, '.');
    if (scale <= 1 && point && point - field <= 3 && strlen(point) == 4)
        return refuse(reader, field, "could be thousands or a fraction; write it with no point");
    size = scale == 1 ? size : roundl(size * scale);
    // "1,050" is more likely one number than a time and a size.
    if ((*field == '0' && isdigit((unsigned char)field[1])) || size < 1 ||
        size > reader->most_bytes || size != floorl(size)) {
        AUTO_FREE char *cause = text_format("is not a size from 1 to %" PRIu64
                                            " bytes; if it is part of the time, write that with "
                                            "no comma",
                                            reader->most_bytes);
        return refuse(reader, field, cause);
    }
    *bytes = (uint64_t)size;
    return true;
}

// A spreadsheet shows a long number so, and saves what it shows.
static bool has_lost_digits(const char *field)
{
    const char *exponent = strstr(field, "E+");
    return exponent && strtol(exponent + 2, NULL, 10) >= 11 && exponent - field <= 7;
}

static bool read_arrival(struct reader *reader, struct fields fields)
{
    if (reader->count == 0 && !choose_columns(reader, fields))
        return false;
    struct arrival *arrival = &reader->arrivals[reader->count];
    const struct heading *columns = &reader->columns;
    const char *time = columns->time < fields.count ? fields.items[columns->time] : "";
    long double moment = 0;
    if (fields.count > columns->count)
        return refuse(reader, fields.items[fields.count - 1],
                      reader->has_heading ? "is one column too many for the heading; name each "
                                            "column, and write a decimal comma as a point"
                                          : "is one column too many; a line is a time, and "
                                            "optionally a size, unless a heading names them");
    if (!read_number(reader, time, &moment) ||
        (columns->size < fields.count && *fields.items[columns->size] &&
         !read_size(reader, fields.items[columns->size], &arrival->bytes)))
        return false;
    if (has_lost_digits(time))
        return refuse(reader, time,
                      "has lost its last digits in a spreadsheet; format that column as a number, "
                      "and save it again");
    if (reader->count++ == 0)
        reader->first_time = moment;
    long double ns = roundl((moment - reader->first_time) * columns->time_unit->scale);
    if (reader->count > 1 && ns < arrival[-1].ns)
        return refuse(reader, time, "is earlier than the time before it; times must not fall");
    if (ns > MOST_DAYS * 86400e9L)
        return refuse(reader, time, "is over the limit of 30 days after the first time");
    arrival->ns = (uint64_t)ns;
    return true;
}

static void note_words(struct reader *reader, struct text_line *kind, const char *text)
{
    *kind = (struct text_line){text, reader->line};
    if (time_unit_mentioned(text))
        reader->mention = *kind;
}

static bool read_line(struct reader *reader, char *line)
{
    char *comment = comment_in(line);
    if (comment) {
        *comment = '\0';
        if (!reader->count && reader->line <= MOST_COMMENTS_READ && !line[strspn(line, " \t")])
            note_words(reader, &reader->comment, text_trim(comment + 1, "#/ \t"));
    }
    line = text_trim(line, " ");
    AUTO_FREE char *pieces = text_format("%s", line);
    const struct fields fields = fields_of(pieces);
    if (fields.count == 0 || strncmp(line, "sep=", strlen("sep=")) == 0)
        return true;
    if (!is_heading(reader, fields))
        return read_arrival(reader, fields);
    if (heading_in(reader->heading, 0).time != NO_COLUMN)
        reader->above = reader->heading;
    note_words(reader, &reader->heading, line);
    return ++reader->headings <= MOST_HEADINGS ||
           refuse(reader, line, "is not an arrival: a time, and optionally a size");
}

static bool is_likely(const struct reader *reader)
{
    const double span_ns = (double)reader->arrivals[reader->count - 1].ns;
    const bool is_too_dense = span_ns < least_likely_gap_ns * (double)(reader->count - 1) &&
                              (span_ns > 0 || reader->decimal_mark);
    return !reader->is_unit_assumed || !(is_too_dense || reader->first_time > most_likely_time) ||
           complain("%s states no unit, and its times are unlikely to be microseconds; say which "
                    "they are with --trace-unit",
                    reader->path);
}

// So that a misreading shows.
static void describe(const struct reader *reader)
{
    size_t sized = 0;
    uint64_t bytes = 0;
    for (size_t i = 0; i < reader->count; i++) {
        sized += reader->arrivals[i].bytes != 0;
        bytes += reader->arrivals[i].bytes;
    }
    const struct heading *columns = &reader->columns;
    fprintf(stderr,
            "Trace: %zu arrivals in %.12g us; %zu have sizes, of %" PRIu64 " bytes in all\n",
            reader->count, (double)reader->arrivals[reader->count - 1].ns * 1e-3, sized, bytes);
    fprintf(stderr, "       Times are read in %s%s", columns->time_unit->name,
            reader->is_unit_assumed ? ", since no unit is stated (see --trace-unit)" : "");
    if (sized)
        fprintf(stderr, "; sizes in %s", columns->size_unit ? columns->size_unit->name : "bytes");
    fputc('\n', stderr);
}

bool trace_read(const char *path, uint64_t most_bytes, const char *unit, struct trace *trace)
{
    AUTO_FREE char *text = read_text(path, MOST_TRACE_BYTES);
    if (!text)
        return false;
    struct reader reader = {.path = path,
                            .most_bytes = most_bytes,
                            .given_unit = unit ? time_unit_named(unit) : NULL,
                            .arrivals = allocate(strlen(text) / 2 + 1, sizeof(struct arrival))};
    bool readable = true;
    for (char *line = text, *next = NULL; *line && readable; line = next) {
        char *end = line + strcspn(line, "\r\n");
        next = end + (strncmp(end, "\r\n", 2) == 0 ? 2 : *end != '\0');
        *end = '\0';
        reader.line++;
        readable = read_line(&reader, line);
    }
    *trace = (struct trace){reader.arrivals, reader.count};
    if (readable && !reader.count)
        return complain("%s has no arrivals", path);
    if (!readable || !is_likely(&reader))
        return false;
    describe(&reader);
    return true;
}

int trace_share(struct trace trace)
{
    int memory = memfd_create("trace", MFD_CLOEXEC);
    size_t bytes = trace.count * sizeof *trace.arrivals;
    int inherited = memory >= 0 && write(memory, trace.arrivals, bytes) == (ssize_t)bytes
                        ? fcntl(memory, F_DUPFD, WORKER_CHANNEL + 1)
                        : -1;
    if (inherited < 0)
        complain("cannot keep the trace in memory: %s", strerror(errno));
    close(memory);
    return inherited;
}
