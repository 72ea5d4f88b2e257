// Hands a line of PTX to the decoders of its opcode. This implements ptx/statement.h.
#pragma once

#include "simulator/ptx/parser/state.h"

// Reads its modifiers and operands, up to the semicolon, and emits it.
void parse_instruction(struct parser *parser, struct text opcode);
// Emits an instruction that refuses this feature.
void emit_refusal(struct parser *parser, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
