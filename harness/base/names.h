// The catalog's types as the rest of the harness walks and names them.
#pragma once

#include <gpusync/catalog.h>
#include <jansson.h>

#define FOR_EACH_AXIS(each, axes)                                                                  \
    for (const struct axis *(each) = (axes); (each) && (each)->name; (each)++)

const char *verdict_name(enum verdict verdict);
bool verdict_from_name(const char *name, enum verdict *verdict);
bool verdict_is_finding(enum verdict verdict);

const char *progress_name(enum progress progress);

// "launched", "graph" or "persistent".
const char *family_name(const struct strategy *strategy);

// Names with commas between them, or NULL for the empty set. The caller frees them.
char *feature_names(unsigned features);

// An axis's value as it stands in JSON: a number, or the name of a choice.
json_t *axis_value_json(const struct axis *axis, int64_t value);
// Such a value as text, which the caller frees.
char *axis_value_text(const json_t *value);
