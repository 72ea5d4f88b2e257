#include "record.h"

#include "testing.h"

#include <inttypes.h>
#include <math.h>

#define RECORD "h100.txt"

static uint32_t digest(const struct form *form, const uint64_t *results)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < form->words; i++) {
        hash = (hash + results[i] + 1) * 0x9e3779b97f4a7c15;
        hash ^= hash >> 29;
    }
    return (uint32_t)(hash >> 32);
}

static bool starts_pattern(struct forms forms, const struct form *form)
{
    return form == forms.items || form->pattern != form[-1].pattern;
}

void write_record(struct forms forms, const uint64_t *results)
{
    AUTO_FREE char *path = oracle_file(RECORD);
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs("# Written by tests/gpu/instructions.c.", file);
    for (const struct form *form = forms.items; form < forms.items + forms.count; form++) {
        if (starts_pattern(forms, form))
            fprintf(file, "\n%s\n", form->pattern);
        if (form->tolerance == 0)
            fprintf(file, " %08" PRIx32, digest(form, results));
        else
            for (size_t i = 0; i < form->words; i++)
                fprintf(file, " %" PRIx64, results[i]);
        results += form->words;
    }
    fputc('\n', file);
    assert_int_equal(fclose(file), 0);
}

struct number {
    double value, ulp;
};

static struct number decode(const struct kind *kind, uint64_t bits)
{
    const int fraction_bits = (int)kind->fraction_bits;
    const int top = (1 << (kind->element_bits - 1 - kind->fraction_bits)) - 1;
    const int exponent = (int)(bits >> fraction_bits & (unsigned)top);
    const uint64_t unit = 1ull << fraction_bits, fraction = bits % unit;
    const double sign = bits >> (kind->element_bits - 1) & 1 ? -1 : 1;
    if (exponent == top)
        return (struct number){fraction ? NAN : sign * INFINITY};
    const double ulp = ldexp(1, (exponent ? exponent : 1) - top / 2 - fraction_bits);
    return (struct number){sign * ulp * (double)(fraction + (exponent ? unit : 0)), ulp};
}

// The ISA's error is from the true value, which the interpreter has rounded by up to half an ulp.
static bool is_close(const struct form *form, struct number found, struct number recorded)
{
    if (!isfinite(recorded.value))
        return isnan(recorded.value) ? isnan(found.value) : found.value == recorded.value;
    if (!form->is_absolute && !signbit(found.value) != !signbit(recorded.value))
        return false;
    const double scale = fmax(fabs(recorded.value), form->is_absolute);
    return fabs(found.value - recorded.value) <= form->tolerance * scale + recorded.ulp;
}

static uint64_t take_number(char **record)
{
    assert_int_equal(**record, ' ');
    return strtoull(*record, record, 16);
}

static bool values_match(const struct form *form, const uint64_t *results, char **record)
{
    const struct kind *kind = form->results[0];
    bool match = true;
    for (size_t i = 0; i < form->words; i++) {
        const uint64_t recorded = take_number(record);
        for (unsigned shift = 0; shift < kind->bits; shift += kind->element_bits)
            if (!is_close(form, decode(kind, results[i] >> shift),
                          decode(kind, recorded >> shift))) {
                fprintf(stderr, "case %zu gives %" PRIx64 ", not %" PRIx64 "\n", i, results[i],
                        recorded);
                match = false;
            }
    }
    return match;
}

static char *find_pattern(char *record, const char *pattern)
{
    AUTO_FREE char *line = text_format("\n%s\n", pattern);
    char *found = strstr(record, line);
    if (!found)
        fail_msg("%s must be written again: it lacks %s", RECORD, pattern);
    return found + strlen(line);
}

unsigned count_differences(struct forms forms, const uint64_t *results)
{
    AUTO_FREE char *path = oracle_file(RECORD);
    AUTO_FREE char *record = contents(path);
    char *numbers = record;
    unsigned differences = 0;
    for (const struct form *form = forms.items; form < forms.items + forms.count; form++) {
        if (starts_pattern(forms, form))
            numbers = find_pattern(record, form->pattern);
        if (form->tolerance > 0 ? !values_match(form, results, &numbers)
                                : digest(form, results) != take_number(&numbers)) {
            fprintf(stderr, "differs from an H100: %s\n", form->ptx);
            differences++;
        }
        results += form->words;
    }
    return differences;
}
