// Kernels and functions.
#pragma once

#include "simulator/ptx/parser/declarations.h"

// Returns false unless one is next.
bool parse_function(struct parser *parser, enum linkage linkage);
