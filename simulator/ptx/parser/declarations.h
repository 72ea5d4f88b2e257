// Registers, variables and parameters.
#pragma once

#include "simulator/ptx/parser/state.h"

// Whatever stands between a state space and a name.
struct attributes {
    enum type type;
    size_t elements; // of a vector; 1 if it is none
    size_t alignment;
    bool is_managed;
};

enum linkage { LINKAGE_NONE, LINKAGE_VISIBLE, LINKAGE_EXTERN };

struct attributes parse_attributes(struct tokens *tokens);
// The whole size of what has just been named. It is 0 for an array of unstated length.
size_t parse_dimensions(struct tokens *tokens, struct attributes attributes);

// Each returns false unless such a declaration is next.
bool parse_variables(struct parser *parser, struct names *scope, enum linkage linkage);
bool parse_local_declaration(struct parser *parser);
