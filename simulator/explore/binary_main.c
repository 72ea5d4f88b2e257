// Takes over a program that was built elsewhere, as a library that is loaded ahead of the CUDA
// runtime. The program has no hooks, so only its calls are seen.
#include "simulator/explore/check.h"
#include "simulator/explore/explore.h"
#include "simulator/host/call_stacks.h"
#include "simulator/host/program.h"
#include "simulator/host/unseen.h"
#include "simulator/machine/real_libc.h"
#include "simulator/machine/schedule.h"
#include "simulator/machine/state.h"

#include <stdlib.h>

// NOLINTBEGIN(bugprone-reserved-identifier)
extern void *__libc_stack_end;

int __libc_start_main(void *main, int argc, char **argv, void *init, void *fini, void *loader_fini,
                      void *stack_end);

int __libc_start_main(void *main, int argc, char **argv, void *init, void *fini, void *loader_fini,
                      void *stack_end)
{
    unsetenv("LD_PRELOAD"); // or the programs that this one starts would be taken over too
    check_program(argc, argv);
    return REAL(__libc_start_main)(main, argc - CHECK_NAME, argv + CHECK_NAME, init, fini,
                                   loader_fini, stack_end);
}
// NOLINTEND(bugprone-reserved-identifier)

struct executable executable_read(bool is_whole_program)
{
    (void)is_whole_program;
    return (struct executable){0};
}

void program_begin(struct schedule *schedule, const struct executable *executable)
{
    static const struct front_end native = {call_stack_trace, call_stack_fingerprint};
    schedule_begin(schedule, &native, __libc_stack_end, executable->variables);
    machine.host.outer_frame = __libc_stack_end;
    call_stacks_begin();
    unseen_host_begin();
    machine.program_runs = true;
}
