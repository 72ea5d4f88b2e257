// The forms that the patterns of forms.txt stand for.
#pragma once

#include "inputs.h"

#include <stdbool.h>

enum { RESULTS = 2 };

struct form {
    const char *pattern; // the very same pointer for all of a pattern's forms
    char *ptx;           // with registers such as a32 and d1 for its operands
    const struct kind *sources[SOURCES], *results[RESULTS]; // NULL if unused
    unsigned cases;
    size_t words;     // all the cases of its first result, and then of its second
    double tolerance; // 0 if it is exact
    bool is_absolute; // below 1
};

#define SOURCE_NAMES "abcx"
#define RESULT_NAMES "de"

struct forms {
    struct form *items;
    size_t count;
};

// The path of a file in this folder.
char *oracle_file(const char *name);
struct forms read_forms(void);
