// Runs one schedule at a time, each in a new process, so that it starts from the same globals as
// every other and can crash alone.
#pragma once

#include "simulator/host/program.h"

#include <sys/types.h>

struct program {
    struct executable executable;
    void (*body)(void *context, struct schedule *schedule);
    void *context;
};

struct runner {
    const struct program *program;
    struct schedule *schedule;
    int output; // a file in memory, which takes what the schedule prints
    pid_t process;
    size_t core;
    double cpu_seconds; // of its last schedule
};

enum { ANY_CORE = 1 << 30 };

struct runner runner_open(const struct program *program, size_t core);
void runner_start(struct runner *runner, struct settings settings);
// It lasts until the next start.
const struct report *runner_finish(struct runner *runner);
void runner_save_output(const struct runner *runner, const char *path);
// Ends any schedule that is still running.
void runner_stop(struct runner *runner);
void runner_close(struct runner *runner);
