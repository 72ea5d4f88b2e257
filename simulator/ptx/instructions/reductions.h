// The operations of atom, red and their asynchronous kin.
#pragma once

#include "simulator/machine/atomics.h"
#include "simulator/ptx/statement.h"

enum __attribute__((packed)) reduction {
    NO_REDUCTION,
    REDUCE_ADD,
    REDUCE_MIN,
    REDUCE_MAX,
    REDUCE_INC,
    REDUCE_DEC,
    REDUCE_AND,
    REDUCE_OR,
    REDUCE_XOR,
    REDUCE_EXCH,
    REDUCE_CAS,
};

enum reduction take_reduction(struct statement *statement);

struct operands_of_update {
    enum reduction reduction;
    enum type type;
    uint64_t value;
    uint64_t expected; // by cas
};

// Returns the old value.
uint64_t reduce_atomically(struct atomic atomic, struct operands_of_update operands);
// For an access that the caller has checked.
void reduce_unchecked(struct span span, struct operands_of_update operands);
