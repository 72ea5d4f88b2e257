// The halves of an integer product.
#pragma once

#include "decoding.h"

enum product_part { LOW = 1, HIGH, WIDE };

static inline uint64_t high_product(enum type type, uint64_t one, uint64_t other)
{
    const unsigned __int128 product =
        (unsigned __int128)exact_value(type, one) * (unsigned __int128)exact_value(type, other);
    return (uint64_t)(product >> type_bits(type));
}
