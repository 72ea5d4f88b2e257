// The modifiers that instructions on memory have in common. Each is taken if it is there.
#pragma once

#include "simulator/model/scope.h"
#include "simulator/ptx/code.h"
#include "simulator/ptx/statement.h"

enum state_space take_state_space(struct statement *statement);
// One of the compiler's __ATOMIC_ values.
int take_order(struct statement *statement, int usual);
enum sim_scope take_scope(struct statement *statement, enum sim_scope usual);
// 1 if there is no .v2, .v4 or .v8.
unsigned take_vector(struct statement *statement);
// They change no result. Call it after the other operands, since a policy comes last.
void take_cache_hints(struct statement *statement);

// An instruction that has an address keeps these in its `flags`.
enum { FIRST_SPARE_FLAG = 1 << 12 };

static inline uint16_t pack_access(enum state_space space, int order, enum sim_scope scope)
{
    return (uint16_t)(space | (unsigned)order << 4 | scope << 8);
}

static inline enum state_space space_of(const struct instruction *in)
{
    return in->flags & 0xf;
}

static inline int order_of(const struct instruction *in)
{
    return in->flags >> 4 & 0xf;
}

static inline enum sim_scope scope_of(const struct instruction *in)
{
    return in->flags >> 8 & 0xf;
}
