#include "supervisor/simulate.h"

#include "base/process.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static bool read_result(const char *path, struct exploration_result *result)
{
    *result = (struct exploration_result){0};
    FILE *file = fopen(path, "rb");
    if (!file)
        return false;
    bool whole = fread(result, sizeof *result, 1, file) == 1;
    fclose(file);
    unlink(path);
    return whole;
}

// By name, since LD_PRELOAD cannot hold a path that has a space.
static void preload(const char *names, const char *folder)
{
    const char *before = getenv("LD_LIBRARY_PATH");
    AUTO_FREE char *path = realpath(folder, NULL);
    if (before && *before)
        text_append(&path, ":", "%s", before);
    setenv("LD_LIBRARY_PATH", path, true);
    setenv("LD_PRELOAD", names, true);
}

// The settings are in the order of enum check_argument.
enum exit_code simulate(const struct simulation *simulation, const char *folder,
                        struct exploration_result *result)
{
    char *settings[] = {text_format("%s/program", folder),
                        text_format("%s/result", folder),
                        text_format("%s/output", folder),
                        text_format("%" PRId64, simulation->seed),
                        text_format("%" PRId64, simulation->schedules),
                        text_format("%g", simulation->seconds),
                        text_format("%" PRId64, simulation->resident),
                        text_format("%" PRId64, simulation->devices),
                        text_format("%d", simulation->strict),
                        text_format("%g", simulation->cpu_seconds),
                        text_format("%" PRId64, simulation->jobs),
                        text_format("%" PRId64, shard_place(simulation->shard)),
                        text_format("%" PRId64, simulation->shard.count)};
    struct words command = {0};
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        words_add(&command, settings[i]);
    for (size_t i = 0; i < simulation->arguments.count; i++)
        words_add(&command, simulation->arguments.items[i]);
    words_add(&command, NULL);

    setenv("LD_BIND_NOW", "1", 1); // or every schedule would bind its libraries' symbols anew
    if (simulation->preloads)
        preload(simulation->preloads, folder);
    unlink(settings[1]); // --keep may have left one
    pid_t process = process_start(command.items, (struct process_setup){0});
    const int start_error = errno;
    const int status = process < 0 ? 0 : process_finish(process, INFINITY);
    const bool answered = read_result(settings[1], result);
    if (simulation->preloads)
        unsetenv("LD_PRELOAD");
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        free(settings[i]);
    free(command.items);
    if (answered)
        return EXIT_ALL_WELL;
    if (interrupted())
        return EXIT_INTERRUPTED;
    if (WIFEXITED(status) && WEXITSTATUS(status) == EXIT_BAD_INPUT)
        return EXIT_BAD_INPUT; // it has said what is wrong with its PTX
    AUTO_FREE char *end = process < 0 ? text_format("could not start: %s", strerror(start_error))
                                      : process_describe_end(status);
    complain("the simulated program %s", end);
    return EXIT_NO_ANSWER;
}
