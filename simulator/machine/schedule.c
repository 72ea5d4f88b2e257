#include "simulator/machine/schedule.h"

#include "simulator/machine/budget.h"
#include "simulator/machine/findings.h"
#include "simulator/machine/hangs.h"
#include "simulator/machine/memory.h"
#include "simulator/machine/scheduler.h"

#include <signal.h>
#include <sys/time.h>

static void on_signal(int signal)
{
    if (signal == SIGVTALRM)
        budget_exceeded(FINDING_TOO_MUCH_TIME);
    CONCLUDE(FINDING_SIGNAL, .numbers = {(uint64_t)signal});
}

static void catch_signals(void)
{
    static char signal_stack[1 << 16];
    sigaltstack(&(stack_t){.ss_sp = signal_stack, .ss_size = sizeof signal_stack}, NULL);
    static const int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGVTALRM};
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++)
        sigaction(signals[i],
                  &(struct sigaction){.sa_handler = on_signal,
                                      .sa_flags = SA_ONSTACK | (int)SA_RESETHAND},
                  NULL);
    setitimer(ITIMER_VIRTUAL,
              &(struct itimerval){.it_value.tv_sec = machine.settings.most_cpu_seconds}, NULL);
}

static void out_of_memory(void)
{
    budget_exceeded(FINDING_TOO_MUCH_HISTORY);
}

void schedule_begin(struct schedule *schedule, const struct front_end *front_end, void *stack_top,
                    struct regions variables)
{
    machine.schedule = schedule;
    machine.settings = schedule->settings;
    machine.model.repairs = schedule->settings.repairs;
    machine.model.strong_writes = 1;
    machine.random = schedule->settings.seed;
    machine.random = next_random(&machine.random); // or neighbouring seeds would share a stream
    catch_signals();
    arena_open(&machine.model.arena, (size_t)machine.settings.most_history_mib << 20,
               out_of_memory);
    scheduler_begin(front_end, stack_top, hang_investigate);
    memory_begin(variables);
}
