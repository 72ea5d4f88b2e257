// A host compiler knows nothing of __device__ and its kin. They are dropped, and what they said of
// variables and kernels is left in the program for the simulator to read.
#pragma once

#include "rewriter/tokens.h"

struct device_variables {
    const struct token **names;
    size_t count;
};

// The caller frees the list of names.
struct device_variables rewrite_qualifiers(struct tokens *tokens);
bool names_device_variable(const struct device_variables *variables, const struct token *token);
