// Tells the simulator what only a call's own text shows: that its result is ignored, or that an
// argument is an object of known size.
#pragma once

#include "rewriter/qualifiers.h"

// Does nothing unless the token names such a function in a call.
void rewrite_call(struct token *name);
// For a launch with chevrons, whose arguments open here.
void rewrite_kernel_arguments(struct token *opening, const struct device_variables *variables);
