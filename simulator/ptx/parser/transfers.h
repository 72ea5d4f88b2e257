// Branches, calls and returns, which the parser decodes itself since they name labels and lists.
#pragma once

#include "simulator/ptx/parser/state.h"

// An instruction of any kind, whose opcode has been read unless a guard comes first.
void parse_guarded_instruction(struct parser *parser, struct text opcode);
