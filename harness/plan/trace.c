#include "plan/trace.h"

#include "base/base.h"
#include "base/files.h"
#include "base/process.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <math.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MOST_TRACE_BYTES = 64 << 20, MOST_DAYS = 30, MOST_HEADINGS = 8, MOST_FIELDS = 32 };

struct fields {
    const char *items[MOST_FIELDS];
    size_t count; // up to the last that is not empty
};

// Where a heading says that the numbers stand. An absent column is MOST_FIELDS.
struct layout {
    size_t count;
    size_t time;
    size_t size;
};

struct reader {
    const char *path;
    size_t line;
    uint64_t most_bytes;
    size_t headings;
    struct layout named;  // by the last heading
    long double first_us; // a double would lose the nanoseconds of a Unix time
    struct arrival *arrivals;
    size_t count;
};

static bool refuse(const struct reader *reader, const char *field, const char *cause)
{
    AUTO_FREE char *shown = text_format("%.40s", field);
    text_flatten(shown);
    return complain("%s, line %zu: '%s' %s", reader->path, reader->line, shown, cause);
}

static bool matches(const char *text, const char *expression)
{
    regex_t pattern;
    regcomp(&pattern, expression, REG_EXTENDED | REG_ICASE | REG_NOSUB);
    bool found = regexec(&pattern, text, 0, NULL, 0) == 0;
    regfree(&pattern);
    return found;
}

// Beside a semicolon or a tab, or in quotes, a comma belongs to a number.
static char separator_of(const char *line)
{
    bool quoted = false;
    const char *const by_rank = " ,\t;";
    const char *best = by_rank;
    for (; *line; line++) {
        const char *rank = strchr(by_rank, *line);
        quoted ^= *line == '"';
        if (rank && !quoted && rank > best)
            best = rank;
    }
    return *best;
}

static struct fields split(char *line)
{
    char separator = separator_of(line);
    struct fields fields = {0};
    size_t index = 0;
    for (bool more = true; more && index < MOST_FIELDS;) {
        char *end = line;
        for (bool quoted = false; *end && (quoted || *end != separator); end++)
            quoted ^= *end == '"';
        more = *end;
        *end = '\0';
        const char *field = text_trim(line, " \t\"'");
        line = end + 1;
        if (*field || !isspace(separator))
            fields.items[index++] = field;
        if (*field)
            fields.count = index;
    }
    return fields;
}

// Before the first arrival, a line is a heading unless some part of it was meant for a number.
static bool is_heading(const struct reader *reader, struct fields fields)
{
    if (reader->count ||
        matches(fields.items[0], "^[-+.]*[0-9]|^[-+]?(nan|inf|infinity|n/?a|null|#.*)$"))
        return false;
    for (size_t i = 1; i < fields.count; i++)
        if (matches(fields.items[i], "^[0-9]+([.,][0-9]+)?$"))
            return false;
    return true;
}

static size_t find_field(struct fields fields, const char *expression)
{
    for (size_t i = 0; i < fields.count; i++)
        if (matches(fields.items[i], expression))
            return i;
    return MOST_FIELDS;
}

static bool read_heading(struct reader *reader, const char *line, struct fields fields)
{
    if (++reader->headings > MOST_HEADINGS)
        return refuse(reader, line, "is not an arrival: a time, and optionally a size");
    if (matches(line,
                "(^|[[( _,;\t])([mn]s(ec)?|(milli|nano)?sec(ond)?s?)($|[^a-z])|[[(_]s($|[^a-z])"))
        return refuse(reader, line, "names another unit; times must be in microseconds");
    size_t size = find_field(fields, "size|byte|^len");
    if (size < MOST_FIELDS)
        fields.items[size] = "";
    reader->named = (struct layout){
        fields.count, find_field(fields, "time|arriv|^ts?$|(^|[^a-z])us($|[^a-z])"), size};
    return true;
}

// A line of the heading's width follows its names. Any other is a time, and perhaps a size.
static struct layout layout_for(const struct reader *reader, struct fields fields)
{
    struct layout named = reader->named;
    bool is_plain = named.count <= 2 && named.time == 0;
    bool fits = fields.count > named.time &&
                (fields.count == named.count || (named.time > 0 && fields.count < named.count));
    return fits && !is_plain ? named : (struct layout){2, 0, 1};
}

static bool read_number(const struct reader *reader, const char *field, long double *number)
{
    AUTO_FREE char *digits = text_format("%s", field);
    char *comma = strchr(digits, ',');
    if (comma && comma - digits <= 3 && *digits != '0' && strlen(comma) == 4)
        return refuse(reader, field, "could be thousands or a fraction; write it with no comma");
    if (comma)
        *comma = '.';
    char *end = NULL;
    *number = strtold(digits, &end);
    return (*digits && !*end && !digits[strspn(digits, "0123456789.eE+-")] && isfinite(*number)) ||
           refuse(reader, field,
                  "is not a plain number; a line is microseconds, and optionally bytes");
}

static bool read_size(const struct reader *reader, const char *field, uint64_t *bytes)
{
    long double size = 0;
    if (!read_number(reader, field, &size))
        return false;
    // "1,050" is more likely one number than a time and a size.
    if (*field == '0' || size < 1 || size > reader->most_bytes || size != floorl(size)) {
        AUTO_FREE char *cause = text_format("is not a size from 1 to %" PRIu64
                                            " bytes; if it is part of the time, write that with "
                                            "no comma",
                                            reader->most_bytes);
        return refuse(reader, field, cause);
    }
    *bytes = (uint64_t)size;
    return true;
}

static bool read_arrival(struct reader *reader, struct fields fields)
{
    struct arrival *arrival = &reader->arrivals[reader->count];
    struct layout layout = layout_for(reader, fields);
    const char *time = fields.items[layout.time];
    long double us = 0;
    if (fields.count > layout.count)
        return refuse(reader, fields.items[fields.count - 1],
                      "is one column too many; a line is a time, and optionally a size, unless a "
                      "heading names them");
    if (!read_number(reader, time, &us) ||
        (layout.size < fields.count && *fields.items[layout.size] &&
         !read_size(reader, fields.items[layout.size], &arrival->bytes)))
        return false;
    if (reader->count++ == 0)
        reader->first_us = us;
    long double ns = roundl((us - reader->first_us) * 1000);
    if (reader->count > 1 && ns < arrival[-1].ns)
        return refuse(reader, time, "is earlier than the time before it; times must not fall");
    if (ns > MOST_DAYS * 86400e9L)
        return refuse(reader, time, "is over the limit of 30 days after the first time");
    arrival->ns = (uint64_t)ns;
    return true;
}

// Such a cell is no comment. Any line may ask, which is too often for `matches`.
static bool is_spreadsheet_error(const char *text)
{
    static const char *const errors[] = {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?"};
    for (size_t i = 0; i < COUNT_OF(errors); i++)
        if (strncasecmp(text, errors[i], strlen(errors[i])) == 0)
            return true;
    return false;
}

static bool read_line(struct reader *reader, char *line)
{
    char *hash = strchr(line, '#');
    if (hash && !is_spreadsheet_error(hash))
        *hash = '\0';
    char *slashes = strstr(line, "//");
    if (slashes)
        *slashes = '\0';
    line = text_trim(line, " \t");
    AUTO_FREE char *pieces = text_format("%s", line);
    struct fields fields = split(pieces);
    return fields.count == 0 || (is_heading(reader, fields) ? read_heading(reader, line, fields)
                                                            : read_arrival(reader, fields));
}

bool trace_read(const char *path, uint64_t most_bytes, struct trace *trace)
{
    AUTO_FREE char *text = read_text(path, MOST_TRACE_BYTES);
    if (!text)
        return false;
    struct reader reader = {.path = path,
                            .most_bytes = most_bytes,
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
    return readable && (reader.count || complain("%s has no arrivals", path));
}

void trace_describe(struct trace trace)
{
    size_t sized = 0;
    uint64_t bytes = 0;
    for (size_t i = 0; i < trace.count; i++) {
        sized += trace.arrivals[i].bytes != 0;
        bytes += trace.arrivals[i].bytes;
    }
    fprintf(stderr,
            "Trace: %zu arrivals in %.12g us; %zu have sizes, of %" PRIu64 " bytes in all\n",
            trace.count, (double)trace.arrivals[trace.count - 1].ns * 1e-3, sized, bytes);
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
