#include "simulator/explore/check.h"

#include "simulator/explore/explore.h"
#include "simulator/machine/entry.h"
#include "simulator/runtime/program_end.h"

#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

enum { USUAL_PENDING_LAUNCHES = 2048 };

// std::ios_base::Init's constructor. Left to each schedule, it would be a fifth of a short one.
extern void start_iostreams(void *object) __asm__("_ZNSt8ios_base4InitC1Ev") __attribute__((weak));

static void end_program(int status, void *unused)
{
    (void)unused;
    machine_enter();
    machine.current->entry_frame = NULL;
    program_end(status);
}

// The first to be registered is the last to run.
static void go_on_starting(void *start_up, struct schedule *schedule)
{
    (void)schedule;
    on_exit(end_program, NULL);
    longjmp(*(jmp_buf *)start_up, 1);
}

void check_program(int argc, char **argv)
{
    static jmp_buf start_up;
    static struct exploration_result result;
    if (argc <= CHECK_NAME)
        _exit(EXIT_FAILURE);
    if (setjmp(start_up))
        return;
    if (start_iostreams)
        start_iostreams(&(char){0});
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    explore(
        &(struct exploration){.first_seed = strtoull(argv[CHECK_SEED], NULL, 10),
                              .schedules = strtoull(argv[CHECK_SCHEDULES], NULL, 10),
                              .seconds = strtod(argv[CHECK_SECONDS], NULL),
                              .devices = (uint32_t)strtoul(argv[CHECK_DEVICES], NULL, 10),
                              .resident_blocks = (uint32_t)strtoul(argv[CHECK_RESIDENT], NULL, 10),
                              .pending_launches = USUAL_PENDING_LAUNCHES,
                              .withheld = *argv[CHECK_STRICT] == '1' ? EVERY_ASSUMPTION : 0,
                              .is_whole_program = true,
                              .body = go_on_starting,
                              .context = &start_up,
                              .output_path = argv[CHECK_OUTPUT_FILE]},
        &result);
    FILE *file = fopen(argv[CHECK_RESULT_FILE], "w");
    _exit(!file || fwrite(&result, sizeof result, 1, file) != 1 || fclose(file) != 0);
}
