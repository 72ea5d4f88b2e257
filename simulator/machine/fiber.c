#include "simulator/machine/fiber.h"

#include <string.h>
#include <sys/mman.h>

// Each saves the registers that a call must keep, swaps stacks, and restores them from the other.
#if defined(__x86_64__)
enum { FRAME_WORDS = 8, RETURN_ADDRESS_WORD = 6 };
__asm__(".pushsection .text\n"
        ".globl fiber_switch\n"
        "fiber_switch:\n"
        "  push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15\n"
        "  mov %rsp, (%rdi)\n"
        "  mov %rsi, %rsp\n"
        "  pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp\n"
        "  ret\n"
        ".popsection\n");
#elif defined(__aarch64__)
enum { FRAME_WORDS = 20, RETURN_ADDRESS_WORD = 1 };
__asm__(".pushsection .text\n"
        ".globl fiber_switch\n"
        "fiber_switch:\n"
        "  stp x29, x30, [sp, #-160]!\n"
        "  stp x19, x20, [sp, #16]; stp x21, x22, [sp, #32]; stp x23, x24, [sp, #48]\n"
        "  stp x25, x26, [sp, #64]; stp x27, x28, [sp, #80]\n"
        "  stp d8, d9, [sp, #96]; stp d10, d11, [sp, #112]\n"
        "  stp d12, d13, [sp, #128]; stp d14, d15, [sp, #144]\n"
        "  mov x2, sp; str x2, [x0]\n"
        "  mov sp, x1\n"
        "  ldp x19, x20, [sp, #16]; ldp x21, x22, [sp, #32]; ldp x23, x24, [sp, #48]\n"
        "  ldp x25, x26, [sp, #64]; ldp x27, x28, [sp, #80]\n"
        "  ldp d8, d9, [sp, #96]; ldp d10, d11, [sp, #112]\n"
        "  ldp d12, d13, [sp, #128]; ldp d14, d15, [sp, #144]\n"
        "  ldp x29, x30, [sp], #160\n"
        "  ret\n"
        ".popsection\n");
#else
#error "The simulator can switch stacks on x86-64 and AArch64 only"
#endif

enum { STACKS_AT_A_TIME = 256 };

static char **link_in(char *stack)
{
    return (char **)(stack + FIBER_STACK_BYTES) - 1;
}

static char *take_stack(struct stack_pool *pool)
{
    if (pool->spare) {
        char *stack = pool->spare;
        pool->spare = *link_in(stack);
        return stack;
    }
    if (pool->fresh_count == 0) {
        size_t bytes = (size_t)STACKS_AT_A_TIME * FIBER_STACK_BYTES;
        pool->fresh = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (pool->fresh == MAP_FAILED)
            return NULL;
        madvise(pool->fresh, bytes, MADV_NOHUGEPAGE);
        pool->fresh_count = STACKS_AT_A_TIME;
    }
    return pool->fresh + --pool->fresh_count * FIBER_STACK_BYTES;
}

bool fiber_start(struct stack_pool *pool, struct fiber *fiber, void (*entry)(void))
{
    fiber->stack = take_stack(pool);
    if (!fiber->stack)
        return false;
    fiber->stack_top = fiber->stack + FIBER_STACK_BYTES;
    // Staggered, or the tops of all stacks would compete for the same few cache sets.
    size_t stagger = pool->started++ % 4 * 256;
    uintptr_t *frame = (uintptr_t *)(fiber->stack_top - stagger) - FRAME_WORDS;
    memset(frame, 0, FRAME_WORDS * sizeof *frame);
    frame[RETURN_ADDRESS_WORD] = (uintptr_t)entry;
    fiber->stack_pointer = frame;
    return true;
}

void fiber_retire(struct stack_pool *pool, struct fiber *fiber)
{
    // This fiber still stands on its stack, so it is the one before that becomes spare.
    if (pool->retiring) {
        *link_in(pool->retiring) = pool->spare;
        pool->spare = pool->retiring;
    }
    pool->retiring = fiber->stack;
    fiber->stack = NULL;
}
