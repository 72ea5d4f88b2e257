#include "simulator/source/front_end.h"

#include "simulator/host/call_stacks.h"
#include "simulator/host/pageable.h"
#include "simulator/host/program.h"
#include "simulator/machine/findings.h"
#include "simulator/machine/memory.h"
#include "simulator/machine/schedule.h"
#include "simulator/runtime/kernels.h"
#include "simulator/source/shared_memory.h"

extern char __executable_start[], data_start[], end[]; // NOLINT(bugprone-reserved-identifier)
extern void *__libc_stack_end;                         // NOLINT(bugprone-reserved-identifier)

struct extent threadIdx, blockIdx, blockDim, gridDim;

static void resume(const struct thread *thread)
{
    shared_restore(thread->block);
    if (!thread->block)
        return;
    const struct launch *launch = &thread->block->grid->launch;
    gridDim = launch->blocks;
    blockDim = launch->threads;
    blockIdx = block_position(thread->block->grid, thread->block->index);
    threadIdx = position_in(blockDim, thread->rank);
}

const struct front_end source_front_end = {call_stack_trace, call_stack_fingerprint, resume,
                                           shared_end_block};

void program_begin(struct schedule *schedule, const struct executable *executable)
{
    schedule_begin(schedule, &source_front_end, __libc_stack_end, executable->variables);
    machine.host.outer_frame = __libc_stack_end;
    call_stacks_begin();
    shared_begin(executable->shared_variables);
    for (size_t i = 0; i < executable->bound_count; i++)
        kernel_named(executable->bounds[i].kernel)->most_threads =
            executable->bounds[i].most_threads;
    machine.program_runs = true;
}

// Device code cannot name a host variable, so it can only have been handed the address. Those that
// it does name, undeclared, are its functions' own statics.
static void check_not_passed_by_host(struct span span)
{
    const struct launch *launch = &machine.current->block->grid->launch;
    const uintptr_t *words = launch->arguments;
    for (size_t i = 0; i < launch->argument_bytes / sizeof *words && !machine.current->task->parent;
         i++)
        if (region_holds(span.region, words[i], 1))
            CONCLUDE(FINDING_DEVICE_TOUCHES_HOST_VARIABLE, .region = span.region,
                     .address = span.address, .numbers = {span.bytes});
}

static bool is_hosts_own(const struct region *region)
{
    return region ? region->space == SPACE_EITHER && !region->is_symbol
                  : machine.hosts.is_threaded || machine.memory.registered.count;
}

static bool find_span(const volatile void *address, size_t bytes, bool is_atomic, struct span *span)
{
    const uintptr_t at = (uintptr_t)address;
    const struct thread *thread = machine.current;
    if (memory_in_heap(at)) {
        *span = (struct span){memory_find(at), at, bytes};
        return true;
    }
    if (fiber_holds(&thread->fiber, at) || arena_holds(&machine.model.arena, at) ||
        (at >= (uintptr_t)__executable_start && at < (uintptr_t)data_start))
        return false;
    if (shared_holds(at)) {
        if (thread->block)
            *span = shared_span(at, bytes);
        return thread->block;
    }
    *span = (struct span){memory_find(at), at, bytes};
    if (span->region && thread->block && span->region->space == SPACE_EITHER &&
        !span->region->is_symbol)
        check_not_passed_by_host(*span);
    if (!thread->block && is_hosts_own(span->region))
        span->region = pageable_region(span->region, at, is_atomic);
    return span->region || at < (uintptr_t)__executable_start || at >= (uintptr_t)end;
}

bool source_span(const volatile void *address, size_t bytes, struct span *span)
{
    return find_span(address, bytes, false, span);
}

bool source_atomic_span(const volatile void *address, size_t bytes, struct span *span)
{
    return find_span(address, bytes, true, span);
}
