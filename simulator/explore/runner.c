#include "simulator/explore/runner.h"

#include "simulator/ptx/loader/registration.h"

#include <err.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/sendfile.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

struct runner runner_open(const struct program *program, size_t core)
{
    struct schedule *schedule = mmap(NULL, sizeof *schedule, PROT_READ | PROT_WRITE,
                                     MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (schedule == MAP_FAILED)
        err(EXIT_FAILURE, "cannot start a schedule");
    return (struct runner){program, schedule, memfd_create("output", MFD_CLOEXEC), .core = core};
}

void runner_start(struct runner *runner, struct settings settings)
{
    struct schedule *schedule = runner->schedule;
    schedule->settings = settings;
    memset(&schedule->report, 0, sizeof schedule->report);
    fflush(NULL);
    runner->process = fork();
    if (runner->process < 0)
        err(EXIT_FAILURE, "cannot start a schedule");
    if (runner->process > 0) {
        // Left to itself, so short a process seldom gets as far as an idle core.
        cpu_set_t core;
        CPU_ZERO(&core);
        CPU_SET(runner->core, &core);
        if (runner->core != ANY_CORE)
            sched_setaffinity(runner->process, sizeof core, &core);
        return;
    }
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (ftruncate(runner->output, lseek(runner->output, 0, SEEK_SET)) == 0) {
        dup2(runner->output, STDOUT_FILENO);
        dup2(runner->output, STDERR_FILENO);
    }
    program_begin(schedule, &runner->program->executable);
    ptx_register_again();
    runner->program->body(runner->program->context, schedule);
    abort();
}

const struct report *runner_finish(struct runner *runner)
{
    struct report *report = &runner->schedule->report;
    int status = 0;
    struct rusage usage = {0};
    wait4(runner->process, &status, 0, &usage);
    timeradd(&usage.ru_utime, &usage.ru_stime, &usage.ru_utime);
    runner->cpu_seconds = (double)usage.ru_utime.tv_sec + (double)usage.ru_utime.tv_usec * 1e-6;
    runner->process = 0;
    if (report->concluded)
        return report;
    // SIGKILL is how the system ends a process when memory runs out.
    if (WIFSIGNALED(status) && WTERMSIG(status) != SIGKILL)
        report->finding = (struct finding){FINDING_SIGNAL, .numbers = {(uint64_t)WTERMSIG(status)}};
    else
        report->finding = (struct finding){FINDING_CUT_SHORT};
    return report;
}

void runner_save_output(const struct runner *runner, const char *path)
{
    int file = open(path, O_WRONLY | O_CREAT | O_TRUNC, 0666);
    off_t start = 0;
    sendfile(file, runner->output, &start, INT32_MAX);
    close(file);
}

void runner_stop(struct runner *runner)
{
    if (runner->process > 0) {
        kill(runner->process, SIGKILL);
        waitpid(runner->process, NULL, 0);
    }
    runner->process = 0;
}

void runner_close(struct runner *runner)
{
    runner_stop(runner);
    munmap(runner->schedule, sizeof *runner->schedule);
    close(runner->output);
}
