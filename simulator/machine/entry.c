#include "simulator/machine/entry.h"

#include "simulator/machine/findings.h"

#include <err.h>
#include <stdlib.h>

__attribute__((noinline)) bool machine_enter(void)
{
    struct thread *thread = machine.current;
    if (!thread)
        errx(EXIT_FAILURE, "a strategy or workload cannot call CUDA from a global's constructor");
    if (!machine.program_runs)
        return false;
    machine.program_runs = false;
    thread->entry_frame = *(void **)__builtin_frame_address(0);
    if (thread->fiber.stack &&
        thread->fiber.stack_top - (char *)thread->entry_frame > (MOST_STACK_KIB + 8) << 10)
        CONCLUDE(FINDING_TOO_MUCH_STACK);
    void (*unfinished)(void) = machine.on_next_entry;
    machine.on_next_entry = NULL;
    if (unfinished)
        unfinished();
    return true;
}
