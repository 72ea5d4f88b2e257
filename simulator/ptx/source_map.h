// Numbers that stand for PTX's instructions and variables in a finding, and their source.
#pragma once

#include "simulator/ptx/code.h"

// A native address that is in a finding never has this bit.
#define SOURCE_MAP_BIT UINT32_C(0x80000000)

static inline bool is_in_source_map(uintmax_t number)
{
    return number >> 31 == 1;
}

static inline uint32_t source_map_number(const struct function *function,
                                         const struct instruction *in)
{
    return SOURCE_MAP_BIT | (function->first_instruction + (uint32_t)(in - function->instructions));
}

struct source_call {
    const char *file; // NULL if the program was built without -lineinfo
    uint32_t line;
    const char *function; // mangled
};

// The instruction's line, and then each call that it was inlined at. Returns how many there are.
size_t source_map_calls(uint32_t number, struct source_call *calls, size_t most);
// Mangled. A variable's number is its own, with SOURCE_MAP_BIT.
const char *source_map_variable(uint32_t number);
