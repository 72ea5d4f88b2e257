// All decoded PTX. It is filled before any schedule, and so shared by them.
#pragma once

#include "simulator/model/arena.h"
#include "simulator/ptx/code.h"

struct code_store {
    struct arena arena;
    struct function **functions;
    size_t function_count;
    struct function **bodies; // in the order of their instructions
    size_t body_count;
    uint32_t instruction_count;
    struct variable **variables;
    size_t variable_count;
};

extern struct code_store code_store;

struct arena *store_arena(void);
// Zeroed.
void *store_take(size_t bytes);
void *store_copy(const void *items, size_t bytes);
const char *store_string(struct text text);

#define STORE_NEW(type) ((type *)store_take(sizeof(type)))
#define STORE_APPEND(items, count, item)                                                           \
    ((items) = arena_grow(store_arena(), items, count, sizeof(typeof(*(items))[1])),               \
     (items)[(count)++] = (item))
