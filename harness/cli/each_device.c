#include "cli/each_device.h"

#include "base/files.h"
#include "base/process.h"
#include "results/results_file.h"
#include "results/several_gpus.h"
#include "supervisor/progress.h"

#include <inttypes.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { INTERRUPT_CHECK_MICROSECONDS = 20000 };

struct part {
    int64_t device;
    char *folder;
    pid_t process;
    int status;
};

// Each feeding thread spins, so no two may share a core.
static void take_share_of_cores(size_t place, size_t shares)
{
    cpu_set_t cores;
    sched_getaffinity(0, sizeof cores, &cores);
    const size_t count = (size_t)CPU_COUNT(&cores);
    for (size_t core = 0, seen = 0; core < CPU_SETSIZE; core++)
        if (CPU_ISSET(core, &cores) && seen++ * shares / count != place)
            CPU_CLR(core, &cores);
    sched_setaffinity(0, sizeof cores, &cores);
}

static void await(struct part *parts, size_t count)
{
    for (struct part *part = parts; part < parts + count; part++)
        while (part->process > 0 && waitpid(part->process, &part->status, WNOHANG) == 0) {
            for (struct part *running = part; interrupted() && running < parts + count; running++)
                if (running->process > 0)
                    kill(running->process, SIGTERM);
            usleep(INTERRUPT_CHECK_MICROSECONDS);
        }
}

static void run_together(struct part *parts, size_t count, struct options options, device_part *run,
                         void *context)
{
    fflush(NULL);
    for (size_t i = 0; i < count; i++) {
        parts[i].process = fork();
        if (parts[i].process != 0)
            continue;
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        take_share_of_cores(i, count);
        if (i > 0)
            progress_hide();
        options.device = parts[i].device;
        options.output = parts[i].folder;
        options.overwrite = true;
        exit((int)run(&options, context));
    }
    await(parts, count);
}

static json_t *results_of(const struct part *part)
{
    AUTO_FREE char *path = results_path(part->folder);
    json_t *results = part->process > 0 && access(path, F_OK) == 0 ? results_load(path) : NULL;
    json_object_set_new(json_object_get(results, "environment"), "label",
                        json_sprintf("device %" PRId64, part->device));
    size_t index = 0;
    json_t *result = NULL;
    json_array_foreach (json_object_get(results, "cases"), index, result)
        json_object_set_new(result, "device", json_integer(part->device));
    return results;
}

static enum exit_code join(const struct part *parts, size_t count, json_t **results)
{
    json_auto_t *runs = json_array();
    for (const struct part *part = parts; part < parts + count; part++)
        if (json_array_append_new(runs, results_of(part)) != 0 && !interrupted())
            complain("device %" PRId64 " gave no results", part->device);
    if (json_array_size(runs) == 0)
        return WIFEXITED(parts->status) && WEXITSTATUS(parts->status)
                   ? (enum exit_code)WEXITSTATUS(parts->status)
                   : EXIT_NO_ANSWER;
    *results = results_joined(runs);
    if (json_array_size(runs) < count)
        json_object_set_new(*results, "complete", json_false());
    return EXIT_ALL_WELL;
}

enum exit_code run_on_each_device(const struct options *options, size_t present, const char *folder,
                                  device_part *part, void *context, json_t **results)
{
    const size_t count = options->uses_every_device ? present : options->device_count;
    AUTO_FREE struct part *parts = allocate(count, sizeof *parts);
    for (size_t i = 0; i < count; i++) {
        parts[i].device = options->uses_every_device ? (int64_t)i : options->device_list[i];
        if (!backend_has_device(parts[i].device, present))
            return EXIT_BAD_INPUT;
    }
    AUTO_FREE char *scratch = folder ? NULL : make_scratch_folder();
    if (!folder && !scratch)
        return EXIT_NO_ANSWER;
    for (size_t i = 0; i < count; i++) {
        parts[i].folder =
            text_format("%s/device-%" PRId64, folder ? folder : scratch, parts[i].device);
        AUTO_FREE char *earlier = text_format("%s/" RESULTS_NAME, parts[i].folder);
        if (!options->overwrite && access(earlier, F_OK) == 0) {
            complain("%s already exists; choose another folder with -o, or pass --overwrite",
                     earlier);
            return EXIT_BAD_INPUT;
        }
        unlink(earlier);
    }
    catch_interrupts();
    for (size_t first = 0; first < count && !interrupted(); first += usable_cores())
        run_together(parts + first, MIN(usable_cores(), count - first), *options, part, context);
    const enum exit_code outcome = join(parts, count, results);
    for (size_t i = 0; i < count; i++)
        free(parts[i].folder);
    if (scratch)
        remove_folder(scratch);
    return outcome;
}
