// The directives that -lineinfo adds. Each function begins just after its directive's name.
#pragma once

#include "simulator/ptx/parser/state.h"

void parse_file(struct parser *parser);
void parse_loc(struct parser *parser);
// It keeps the strings that name inlined functions, and skips the rest.
void parse_section(struct parser *parser);
