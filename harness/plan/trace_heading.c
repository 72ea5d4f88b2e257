#include "plan/trace_heading.h"

#include <ctype.h>
#include <string.h>

static const struct trace_unit time_units[] = {
    {"ps", " ps psec picos picosecond picoseconds ", 1e-3L},
    {"ns", " ns nsec nsecs nano nanos nanosec nanosecs nanosecond nanoseconds ", 1},
    {"us", " us usec usecs micro micros microsec microsecs microsecond microseconds ", 1e3L},
    {"ms", " ms msec msecs milli millis millisec millisecs millisecond milliseconds ", 1e6L},
    {"s", " s sec secs second seconds ", 1e9L},
    {"min", " min mins minute minutes ", 60e9L},
    {"h", " h hr hrs hour hours ", 3600e9L},
    {"ticks", " tick ticks cycle cycles clocks clk jiffies samples frames days hz ", 0},
    {0}};

static const struct trace_unit size_units[] = {
    {"KiB", " kib kibibyte kibibytes ", 0x1p10L},
    {"MiB", " mib mebibyte mebibytes ", 0x1p20L},
    {"GiB", " gib ", 0x1p30L},
    {"kB of 1000 bytes", " kb kbyte kbytes kilobyte kilobytes ", 1e3L},
    {"MB of 1000000 bytes", " mb mbyte mbytes megabyte megabytes ", 1e6L},
    {"GB of 1000000000 bytes", " gb ", 1e9L},
    {"kbit", " kbit kbits kilobits ", 125},
    {"bits", " bit bits ", 0.125L},
    {"bytes", " b byte bytes nbytes octets ", 1},
    {"items", " k m words dwords events pixels px samples elements items pages blocks lines ", 0},
    {0}};

static const char time_words[] =
    " time times timestamp timestamps stamp ts t arrival arrivals arrived arrive arrivaltime "
    "elapsed epoch unix relative ";
static const char size_words[] = " size sizes len length payload ";
// What passes between two moments is no time of arrival.
static const char span_words[] = " delta dt gap diff interval inter interarrival iat period "
                                 "duration latency delay rtt jitter exposure previous ";
static const char counter_words[] = " id no nr num number seq sequence index idx count ";
static const char fillers[] = " in of at the ";

static bool is_among(const char *word, const char *list)
{
    AUTO_FREE char *spaced = text_format(" %s ", word);
    return strstr(list, spaced);
}

static const struct trace_unit *unit_named(const struct trace_unit *units, const char *word)
{
    while (units->name && !is_among(word, units->spellings))
        units++;
    return units->name ? units : NULL;
}

const struct trace_unit *time_unit_named(const char *word)
{
    return unit_named(time_units, word);
}

static bool is_word_boundary(const char *text, const char *at)
{
    const bool is_in_kib = at - text >= 2 && at[-1] == 'i' && *at == 'B' && strchr("KkMG", at[-2]);
    const bool ends_short_unit = at > text && strchr("SB", *at) && strchr("munk", at[-1]) &&
                                 (at - text == 1 || !isalpha((unsigned char)at[-2])) &&
                                 !isalpha((unsigned char)at[1]);
    return at > text && ((isupper((unsigned char)*at) && islower((unsigned char)at[-1]) &&
                          !is_in_kib && !ends_short_unit) ||
                         !isdigit((unsigned char)*at) != !isdigit((unsigned char)at[-1]));
}

// "timems" and "sizekib" are two words each.
static void add_word(struct words *words, const char *word)
{
    for (size_t cut = 2;
         cut < strlen(word) && !is_among(word, time_words) && !is_among(word, size_words); cut++) {
        AUTO_FREE char *stem = text_format("%.*s", (int)cut, word);
        if ((is_among(stem, time_words) && unit_named(time_units, word + cut)) ||
            (is_among(stem, size_words) && unit_named(size_units, word + cut))) {
            words_add(words, text_format("%s", stem));
            word += cut;
            break;
        }
    }
    if (*word && !is_among(word, fillers))
        words_add(words, text_format("%s", word));
}

// In lower case, with u for either of the two micro signs.
static struct words words_of(const char *text)
{
    enum { MOST_WORD_BYTES = 40, MOST_WORDS = 64 };
    struct words words = {0};
    char word[MOST_WORD_BYTES + 1];
    size_t length = 0;
    for (const char *at = text; words.count < MOST_WORDS; at++) {
        at += strncmp(at, "\xc2\xb5", 2) == 0 || strncmp(at, "\xce\xbc", 2) == 0;
        const bool is_micro = *at == '\xb5' || (at > text && *at == '\xbc' && at[-1] == '\xce');
        if (!is_micro && (!isalnum((unsigned char)*at) || is_word_boundary(text, at))) {
            word[length] = '\0';
            add_word(&words, word);
            length = 0;
        }
        if (!*at)
            break;
        if ((is_micro || isalnum((unsigned char)*at)) && length < MOST_WORD_BYTES)
            word[length++] = (char)(is_micro ? 'u' : tolower((unsigned char)*at));
    }
    return words;
}

const struct trace_unit *time_unit_mentioned(const char *text)
{
    const struct words words = words_of(text);
    const struct trace_unit *found = NULL;
    for (size_t i = 0; i < words.count && !found; i++) {
        const char *before = i ? words.items[i - 1] : "";
        const struct trace_unit *unit = time_unit_named(words.items[i]);
        if (unit && unit->scale > 0 && unit->scale <= 1e9L && !isdigit((unsigned char)*before) &&
            (strlen(words.items[i]) > 1 || is_among(before, time_words)))
            found = unit;
    }
    words_free(words);
    return found;
}

// How well a column's name fits.
enum fit { NO_FIT, WITH_OTHER_WORDS, EXACT_FIT };

struct column {
    enum fit as_time, as_size;
    const struct trace_unit *time_unit, *size_unit;
    bool is_other_quantity;
    bool has_odd_unit; // in brackets, or with a factor as in "10 ms"
    size_t word_count;
};

static struct column column_named(const char *name)
{
    const struct words words = words_of(name);
    struct column column = {.word_count = words.count};
    size_t of_time = 0, of_size = 0;
    bool says_time = false, says_size = false, says_span = false, has_factor = false;
    for (const char **word = words.items; word < words.items + words.count; word++) {
        const struct trace_unit *time_unit = unit_named(time_units, *word);
        const struct trace_unit *size_unit = unit_named(size_units, *word);
        column.time_unit = time_unit ? time_unit : column.time_unit;
        column.size_unit = size_unit ? size_unit : column.size_unit;
        says_time |= is_among(*word, time_words);
        says_size |= is_among(*word, size_words);
        says_span |= is_among(*word, span_words);
        column.is_other_quantity |= says_span || is_among(*word, counter_words);
        has_factor |= text_matches(*word, "^10+$");
        of_time += time_unit || is_among(*word, time_words);
        of_size += size_unit || is_among(*word, size_words);
    }
    words_free(words);
    if (!says_span && !says_size &&
        (says_time || (column.time_unit && column.time_unit->scale > 0)))
        column.as_time = of_time == column.word_count ? EXACT_FIT : WITH_OTHER_WORDS;
    else if (says_size || (column.size_unit && column.size_unit->scale > 0))
        column.as_size = of_size == column.word_count ? EXACT_FIT : WITH_OTHER_WORDS;
    const struct trace_unit *unit = column.as_time ? column.time_unit : column.size_unit;
    column.has_odd_unit = has_factor || (unit ? unit->scale == 0 : strpbrk(name, "([") != NULL);
    // Wireshark's fields are in seconds, and do not say so.
    if (text_matches(name, "^frame\\.time_(relative|epoch)$"))
        column.time_unit = time_unit_named("s");
    return column;
}

// Spaces also stand inside names, as in "arrival time (us) size in bytes".
static struct words names_of(struct fields fields, size_t data_columns)
{
    struct words names = {0};
    for (size_t i = 0; i < fields.count; i++) {
        const char *field = fields.items[i];
        char **last = names.count ? (char **)&names.items[names.count - 1] : NULL;
        bool continues = false;
        if (last && fields.separator == ' ' && fields.count > data_columns) {
            const struct column before = column_named(*last);
            const struct column own = column_named(field);
            const bool is_unnamed = !before.as_time && !before.as_size && !before.is_other_quantity;
            continues = strchr("([", *field) || own.word_count == 0 ||
                        (own.as_time && (before.as_time || is_unnamed)) ||
                        (own.as_size && !before.as_time && (before.as_size || is_unnamed)) ||
                        (is_unnamed && own.is_other_quantity) ||
                        (data_columns == 1 && !own.as_size);
        }
        if (continues)
            text_append(last, " ", "%s", field);
        else
            words_add(&names, text_format("%s", field));
    }
    return names;
}

// The column that fits best, or NO_COLUMN.
static size_t best_column(const enum fit *fits, size_t count, bool *is_tie)
{
    size_t best = NO_COLUMN;
    for (size_t i = 0; i < count; i++) {
        const enum fit so_far = best == NO_COLUMN ? NO_FIT : fits[best];
        if (fits[i] && fits[i] >= so_far)
            *is_tie = fits[i] == so_far;
        if (fits[i] > so_far)
            best = i;
    }
    return best;
}

struct heading heading_read(struct fields fields, size_t data_columns)
{
    enum { FEWEST_WORDS_OF_A_TITLE = 3 };
    const struct words names = names_of(fields, data_columns);
    struct column columns[MOST_FIELDS + 1] = {0};
    enum fit as_time[MOST_FIELDS], as_size[MOST_FIELDS];
    struct heading heading = {names.count};
    size_t word_count = 0;
    bool is_from_wireshark = false;
    for (size_t i = 0; i < names.count; i++) {
        columns[i] = column_named(names.items[i]);
        as_time[i] = columns[i].as_time;
        as_size[i] = columns[i].as_size;
        word_count += columns[i].word_count;
        heading.names_columns |= as_time[i] || as_size[i] || columns[i].is_other_quantity;
        is_from_wireshark |= strcmp(names.items[i], "No.") == 0;
    }
    heading.names_columns |=
        names.count == data_columns && word_count < names.count + FEWEST_WORDS_OF_A_TITLE - 1;
    bool has_two_times = false, has_two_sizes = false;
    heading.time = best_column(as_time, names.count, &has_two_times);
    heading.size = best_column(as_size, names.count, &has_two_sizes);
    heading.time_unit = columns[heading.time].time_unit;
    heading.size_unit = columns[heading.size].size_unit;
    if (is_from_wireshark && !heading.time_unit && heading.time != NO_COLUMN &&
        strcmp(names.items[heading.time], "Time") == 0 && names.count > 2)
        heading.time_unit = time_unit_named("s");
    words_free(names);

    if (heading.time == NO_COLUMN)
        heading.fault =
            "names no time of arrival; call that column such as time_us, or put # before a title";
    else if (has_two_times)
        heading.fault = "names two times; keep one, or call the one of arrival such as time_us";
    else if (has_two_sizes)
        heading.fault = "names two sizes; keep one, or call the right one bytes";
    else if (columns[heading.time].has_odd_unit)
        heading.fault = "gives the time in a unit that cannot be converted; use s, ms, us or ns";
    else if (columns[heading.size].has_odd_unit)
        heading.fault = "gives the size in a unit that cannot be converted; use bytes, KiB or MiB";
    return heading;
}

bool is_row_of_units(struct fields fields)
{
    bool has_only_units = true;
    for (size_t i = 0; i < fields.count; i++) {
        const struct words words = words_of(fields.items[i]);
        has_only_units &=
            words.count == 0 || (words.count == 1 && (unit_named(time_units, words.items[0]) ||
                                                      unit_named(size_units, words.items[0])));
        words_free(words);
    }
    return has_only_units;
}

// Whether the whole heading still says all that one of its rows does.
static bool agrees(struct heading whole, struct heading row)
{
    return (!row.time_unit || row.time_unit == whole.time_unit) &&
           (!row.size_unit || row.size_unit == whole.size_unit);
}

struct heading heading_read_with_units(struct fields names, struct fields units,
                                       size_t data_columns)
{
    struct fields joined = names;
    struct words texts = {0};
    for (size_t i = 0; i < names.count && i < units.count; i++)
        if (units.items[i][strspn(units.items[i], "-")]) {
            joined.items[i] = text_format("%s (%s)", names.items[i], units.items[i]);
            words_add(&texts, joined.items[i]);
        }
    struct heading heading = heading_read(joined, data_columns);
    words_free(texts);
    if (!agrees(heading, heading_read(names, data_columns)) ||
        !agrees(heading, heading_read(units, data_columns)))
        heading.fault = "has other units than the line above it; keep one, or put # before a title";
    return heading;
}
