// An instruction's operands, as they are written.
#pragma once

#include "simulator/ptx/parser/literals.h"
#include "simulator/ptx/parser/state.h"

enum operand_kind {
    OPERAND_UNKNOWN, // it may be valid PTX, so it is refused only if it is reached
    OPERAND_SINK,
    OPERAND_REGISTER,
    OPERAND_SPECIAL,
    OPERAND_LITERAL,
    OPERAND_SYMBOL,
};

struct operand {
    enum operand_kind kind;
    struct text name;
    bool is_negated;
    bool is_predicate;
    bool is_address; // in square brackets
    bool is_second;  // after a bar
    unsigned width;  // of the operand that begins here: its elements follow one another
    uint32_t number; // of a register, ordinary or special
    struct literal literal;
    struct symbol *symbol;
    int64_t displacement;
};

enum { MOST_OPERANDS = 320 };

struct operands {
    struct operand items[MOST_OPERANDS];
    unsigned count;
};

// One, with all of its elements.
void parse_operand(struct parser *parser, struct operands *operands);

// Returns the register or constant that holds its value, which may take instructions to compute. A
// variable's address is in its own state space, unless a generic one is wanted.
uint32_t operand_value(struct parser *parser, const struct operand *operand, enum type type,
                       bool is_generic);
