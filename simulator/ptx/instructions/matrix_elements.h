// The elements that mma and wgmma multiply, and how a warp's lanes hold a matrix of them.
#pragma once

#include "simulator/ptx/statement.h"

enum __attribute__((packed)) element {
    NO_ELEMENT,
    F16,
    BF16,
    TF32,
    F32,
    F64,
    E4M3,
    E5M2,
    S4,
    U4,
    S8,
    U8,
    S32
};

// Takes the first that is left.
enum element take_element(struct statement *statement);
unsigned element_bits(enum element element);
// The element at this place among those that `bits` holds.
double element_value(enum element element, uint64_t bits, unsigned place);
// Sets it. An s32 wraps, unless it `saturates`.
void element_store(enum element element, uint64_t *bits, unsigned place, double value,
                   bool saturates);

static inline unsigned elements_in_register(enum element element)
{
    return element == F64 ? 1 : 32 / element_bits(element);
}

struct position {
    unsigned row, column;
};

// Where a lane's nth element is: in a first factor of 8 or 16 rows, or in the transpose of a
// second.
struct position position_in_factor(enum element element, unsigned rows, unsigned lane,
                                   unsigned index);
struct position position_in_sum(unsigned lane, unsigned index);
