#include "simulator/explore/check.h"

#include "simulator/explore/explore.h"
#include "simulator/machine/entry.h"
#include "simulator/runtime/program_end.h"

#include <err.h>
#include <fcntl.h>
#include <setjmp.h>
#include <signal.h>
#include <stddef.h>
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

static struct exploration_result result;
static const char *result_path;

static bool save_result(size_t bytes)
{
    const int file = open(result_path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    const bool is_written = write(file, &result, bytes) == (ssize_t)bytes;
    return close(file) == 0 && is_written;
}

// So that an interrupt does not lose the count.
static bool save_count(void *context, const struct schedule *finished)
{
    (void)context;
    if (finished->report.finding.kind == FINDING_NONE)
        save_result(offsetof(struct exploration_result, message));
    return true;
}

void check_program(int argc, char **argv)
{
    static jmp_buf start_up;
    if (argc <= CHECK_NAME)
        _exit(EXIT_FAILURE);
    if (setjmp(start_up))
        return;
    if (start_iostreams)
        start_iostreams(&(char){0});
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    result_path = argv[CHECK_RESULT_FILE];
    explore(
        &(struct exploration){.first_seed = strtoull(argv[CHECK_SEED], NULL, 10),
                              .schedules = strtoull(argv[CHECK_SCHEDULES], NULL, 10),
                              .seconds = strtod(argv[CHECK_SECONDS], NULL),
                              .cpu_seconds = strtod(argv[CHECK_CPU_SECONDS], NULL),
                              .jobs = (uint32_t)strtoul(argv[CHECK_JOBS], NULL, 10),
                              .shard_place = (uint32_t)strtoul(argv[CHECK_SHARD_PLACE], NULL, 10),
                              .shard_count = (uint32_t)strtoul(argv[CHECK_SHARD_COUNT], NULL, 10),
                              .devices = (uint32_t)strtoul(argv[CHECK_DEVICES], NULL, 10),
                              .resident_blocks = (uint32_t)strtoul(argv[CHECK_RESIDENT], NULL, 10),
                              .pending_launches = USUAL_PENDING_LAUNCHES,
                              .withheld = *argv[CHECK_STRICT] == '1' ? EVERY_ASSUMPTION : 0,
                              .is_whole_program = true,
                              .body = go_on_starting,
                              .collect = save_count,
                              .context = &start_up,
                              .output_path = argv[CHECK_OUTPUT_FILE]},
        &result);
    const bool is_saved = save_result(sizeof result);
    if (!is_saved)
        warn("cannot write %s", result_path);
    _exit(!is_saved);
}
