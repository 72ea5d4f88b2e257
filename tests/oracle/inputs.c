#include "inputs.h"

#include "testing.h"

#include "base/files.h"

// SplitMix64.
static uint64_t next(uint64_t *state)
{
    uint64_t mixed = *state += 0x9e3779b97f4a7c15;
    mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
    return mixed ^ mixed >> 31;
}

static uint64_t ones(unsigned count)
{
    return count < 64 ? (1ull << count) - 1 : ~0ull;
}

// The second half of the edges are the complements of the first.
static uint64_t integer_edge(const struct kind *kind, unsigned index)
{
    const uint64_t edges[EDGES / 2] = {
        0,        1,        2,          3,
        7,        0x7f,     0x80,       0xff,
        0x7fff,   0x8000,   0xffff,     0x10000,
        0x7fffff, ones(31), 0xffffffff, ones(kind->element_bits - 1),
    };
    return index < EDGES / 2 ? edges[index] : ~edges[index - EDGES / 2];
}

// Of any length, and often with zeros at the end, so that conversions meet ties.
static uint64_t seeded_integer(const struct kind *kind, uint64_t *state)
{
    const unsigned bits = kind->element_bits;
    uint64_t value = next(state);
    if (next(state) & 1)
        return value;
    value &= ones((unsigned)(next(state) % bits) + 1);
    value <<= next(state) % bits;
    return next(state) & 1 ? value : -value;
}

static uint64_t count_edge(const struct kind *kind, unsigned index)
{
    static const uint32_t edges[EDGES] = {
        0,  1,  2,  3,  4,  5,  7,  8,  9,   15,  16,  17,  23,      24,       30,         31,
        32, 33, 40, 47, 48, 63, 64, 65, 127, 128, 255, 256, 0x10001, 1u << 31, 0xffffffe1, ~0u,
    };
    (void)kind;
    return edges[index];
}

static uint64_t seeded_count(const struct kind *kind, uint64_t *state)
{
    return next(state) % (2 * kind->bits + 8);
}

static int bias(const struct kind *kind)
{
    return (int)ones(kind->element_bits - kind->fraction_bits - 2);
}

// An exponent beyond the format's gives a subnormal number, or one of the largest.
static uint64_t make_float(const struct kind *kind, int exponent, uint64_t fraction)
{
    const int most = bias(kind), biased = (exponent < most ? exponent : most) + most;
    return (uint64_t)(biased > 0 ? biased : 0) << kind->fraction_bits |
           (fraction & ones(kind->fraction_bits));
}

static uint64_t float_edge(const struct kind *kind, unsigned index)
{
    const uint64_t half = 1ull << (kind->fraction_bits - 1), least_normal = 2 * half;
    const uint64_t sign = 1ull << (kind->element_bits - 1), infinity = sign - least_normal;
    const uint64_t one = make_float(kind, 0, 0);
    const uint64_t edges[EDGES / 2] = {
        0,
        1,
        least_normal - 1,
        least_normal,
        make_float(kind, -1, 0),
        one - 1,
        one,
        one + 1,
        one + half,
        make_float(kind, 1, half / 2),
        make_float(kind, 15, ~ones(kind->fraction_bits > 11 ? kind->fraction_bits - 11 : 0)),
        make_float(kind, 31, 0),
        make_float(kind, 63, 0),
        infinity - 1,
        infinity,
        infinity + half / 2 + 1,
    };
    // Which of two NaNs an operation passes on is the assembler's choice, so there is one.
    return edges[index / 2] | (index % 2 && index < EDGES - 1 ? sign : 0);
}

// Exponents cluster around 0, and where the narrower formats end. Fractions often end in zeros.
static uint64_t seeded_float(const struct kind *kind, uint64_t *state)
{
    static const int centres[] = {0, 0, 0, 0, 8, -8, 16, -20, 30, 60, 126, -130, 1022, -1022};
    const int centre = centres[next(state) % COUNT_OF(centres)];
    const int exponent = (abs(centre) > bias(kind) + 8 ? 0 : centre) + (int)(next(state) % 13) - 6;
    uint64_t fraction = next(state);
    if (next(state) & 1)
        fraction <<= next(state) % kind->fraction_bits;
    return make_float(kind, exponent, fraction) | next(state) << (kind->element_bits - 1);
}

// The ISA bounds the error of sines only for small angles. Infinities and NaN stay.
static uint64_t as_angle(const struct kind *kind, uint64_t bits)
{
    const unsigned exponent = bits >> kind->fraction_bits & 0xff;
    return exponent > 128 && exponent < 255 ? bits & ~(0x7full << kind->fraction_bits) : bits;
}

static uint64_t angle_edge(const struct kind *kind, unsigned index)
{
    return as_angle(kind, float_edge(kind, index));
}

static uint64_t seeded_angle(const struct kind *kind, uint64_t *state)
{
    return as_angle(kind, seeded_float(kind, state));
}

// Whole pairs of warps agree on an edge, when it is the second source's.
static uint64_t predicate_edge(const struct kind *kind, unsigned index)
{
    (void)kind;
    return index / 3;
}

#define INTEGER integer_edge, seeded_integer
#define FLOAT float_edge, seeded_float
static const struct kind kinds[] = {
    {"pred", 1, 1, predicate_edge, seeded_integer},
    {"b8", 16, 8, INTEGER},
    {"b16", 16, 16, INTEGER},
    {"b32", 32, 32, INTEGER},
    {"b64", 64, 64, INTEGER},
    {"b8x4", 32, 8, INTEGER},
    {"b16x2", 32, 16, INTEGER},
    {"count", 32, 32, count_edge, seeded_count},
    {"f16", 16, 16, FLOAT, 10},
    {"f16x2", 32, 16, FLOAT, 10},
    {"bf16", 16, 16, FLOAT, 7},
    {"bf16x2", 32, 16, FLOAT, 7},
    {"f32", 32, 32, FLOAT, 23},
    {"f64", 64, 64, FLOAT, 52},
    {"angle", 32, 32, angle_edge, seeded_angle, 23},
};

// Signed and unsigned integers get the same bits.
const struct kind *kind_named(const char *name, size_t length)
{
    const int first = *name == 'u' || *name == 's' ? 'b' : *name;
    for (const struct kind *kind = kinds; kind < kinds + COUNT_OF(kinds); kind++)
        if (strlen(kind->name) == length && *kind->name == first &&
            strncmp(kind->name + 1, name + 1, length - 1) == 0)
            return kind;
    fail_msg("no kind of input is called %.*s", (int)length, name);
    return NULL;
}

static uint64_t element(const struct kind *kind, unsigned source, unsigned index, unsigned turn,
                        uint64_t *state)
{
    if (index < EDGES)
        return kind->edge(kind, (index * (2 * source + 1) + turn) % EDGES);
    if (index < UNPAIRED_CASES)
        return kind->seeded(kind, state);
    const unsigned pair = index - UNPAIRED_CASES;
    const uint64_t edge = source == 0 ? pair : source == 1 ? pair / EDGES : next(state);
    return kind->edge(kind, (unsigned)((edge + turn) % EDGES));
}

void write_inputs(const char *path)
{
    AUTO_FREE uint64_t *words = allocate(bytes_of_inputs(), 1);
    uint64_t *word = words;
    for (const struct kind *kind = kinds; kind < kinds + COUNT_OF(kinds); kind++)
        for (unsigned source = 0; source < SOURCES; source++) {
            uint64_t state = source;
            for (unsigned index = 0; index < CASES; index++, word++)
                for (unsigned shift = 0; shift < kind->bits; shift += kind->element_bits)
                    *word |=
                        (element(kind, source, index, shift / 3, &state) & ones(kind->element_bits))
                        << shift;
        }
    assert_true(write_file(".", path, (const char *)words, bytes_of_inputs()));
}

size_t offset_of_inputs(const struct kind *kind, unsigned source)
{
    return ((size_t)(kind - kinds) * SOURCES + source) * CASES * sizeof(uint64_t);
}

size_t bytes_of_inputs(void)
{
    return offset_of_inputs(kinds + COUNT_OF(kinds), 0);
}
