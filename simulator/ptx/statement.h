// One line of PTX, as its decoder sees it. The decoder takes each modifier and operand that it
// understands. If it leaves any, or returns NULL, the line is refused by name when it is reached.
#pragma once

#include "simulator/ptx/instruction.h"

struct statement;

struct opcode {
    const char *name;
    handler *(*decode)(struct statement *statement, struct instruction *in);
};

// Modifiers go without their dot. Each call takes the first that fits, wherever it stands.
bool take_modifier(struct statement *statement, const char *modifier);
// `choices` are separated by spaces. Returns 1 for the first of them, and 0 if none is there.
int take_choice(struct statement *statement, const char *choices);
// The same, but it takes whichever of them stands first, for an instruction that has several.
int take_first_of(struct statement *statement, const char *choices);
// Takes one such as .m16n8k8, and returns its numbers.
bool take_shape(struct statement *statement, unsigned *m, unsigned *n, unsigned *k);
// TYPE_NONE if there is no more.
enum type take_type(struct statement *statement);
enum type peek_type(const struct statement *statement);

// Each takes the next operand, and gives it the instruction's next slot. `_` is a result too.
void take_result(struct statement *statement);
// The `q` of `p|q`, just after the `p`. It gets a slot even if there is none.
void take_second_result(struct statement *statement);
// A literal becomes a value of the type, and `!p` the negated predicate.
void take_source(struct statement *statement, enum type type);
unsigned operands_left(const struct statement *statement);
bool next_is_predicate(const struct statement *statement);

// These give the next slot to an operand that the line leaves out.
void give_constant(struct statement *statement, uint64_t value);
void give_sink(struct statement *statement);
// One in square brackets. The `+ 8` goes to `displacement`, unless that is NULL.
void take_address(struct statement *statement, bool is_generic, int32_t *displacement);
// Takes all the modifiers and operands that are left, and gives them no slots.
void ignore_the_rest(struct statement *statement);

// Of the next operand: the elements in its braces, or 2 for a 128-bit register, or else 1.
unsigned operand_width(const struct statement *statement);
// These give each element a slot, and return how many there are.
unsigned take_results(struct statement *statement);
unsigned take_sources(struct statement *statement, enum type type);
// For registers that are both read and written.
unsigned take_updated(struct statement *statement);
