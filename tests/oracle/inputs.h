// The values that instructions are tried on. They are the same on every machine.
#pragma once

#include <stddef.h>
#include <stdint.h>

// A source's first cases are the edges of its kind, and then seeded values. The rest pair each edge
// of the first source with each of the second.
enum { SOURCES = 4, EDGES = 32, UNPAIRED_CASES = 256, CASES = UNPAIRED_CASES + EDGES * EDGES };

struct kind {
    const char *name;
    unsigned bits; // of its register
    unsigned element_bits;
    uint64_t (*edge)(const struct kind *kind, unsigned index);
    uint64_t (*seeded)(const struct kind *kind, uint64_t *state);
    unsigned fraction_bits; // of a floating-point element
};

// Fails the test if there is none.
const struct kind *kind_named(const char *name, size_t length);

// The file has a 64-bit word for each kind, source and case.
void write_inputs(const char *path);
size_t offset_of_inputs(const struct kind *kind, unsigned source);
size_t bytes_of_inputs(void);
