// Stacks, and switching between them. ucontext would do, but its system call on every switch makes
// a schedule ten times slower.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { FIBER_STACK_BYTES = 128 << 10 };

struct fiber {
    void *stack_pointer; // while it is switched out
    char *stack;         // its lowest address; NULL for the process's own stack
    char *stack_top;     // NULL until it has started
};

struct stack_pool {
    char *spare; // holds the next one's address in its top word, a page that is in memory already
    char *retiring;
    char *fresh;
    size_t fresh_count;
    size_t started;
};

// `entry` must not return. False if there is no memory for a stack.
bool fiber_start(struct stack_pool *pool, struct fiber *fiber, void (*entry)(void));
void fiber_switch(void **save_stack_pointer, void *load_stack_pointer);
// For the running fiber, just before its last switch.
void fiber_retire(struct stack_pool *pool, struct fiber *fiber);

static inline bool fiber_holds(const struct fiber *fiber, uintptr_t address)
{
    return fiber->stack && address - (uintptr_t)fiber->stack < FIBER_STACK_BYTES;
}
