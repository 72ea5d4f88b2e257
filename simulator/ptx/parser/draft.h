// Adds to the function that is being read.
#pragma once

#include "simulator/ptx/parser/state.h"

void draft_open(struct draft *draft);
void draft_close(struct draft *draft);
void draft_begin(struct draft *draft, struct function *function);

uint32_t draft_registers(struct parser *parser, uint64_t count);
uint32_t draft_constant(struct parser *parser, uint64_t value);
// Returns its offset.
uint32_t draft_frame_memory(struct parser *parser, size_t bytes, size_t alignment);

// Each operand's `instruction` and `place` are filled in here. Returns the instruction's place.
uint32_t draft_emit(struct parser *parser, struct instruction instruction,
                    const struct mention *operands, unsigned count);
// The same, for one that gives a new register its value, which is returned. `source` may be
// NO_REGISTER.
uint32_t draft_compute(struct parser *parser, struct instruction instruction, uint32_t source);
// Its offset is still to be set. It is taken if the predicate is as `wanted`.
uint32_t draft_jump(struct parser *parser, uint32_t predicate, bool wanted);
void draft_jump_to(struct parser *parser, struct text label, uint32_t predicate, bool wanted);
