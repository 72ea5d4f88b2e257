// A worker with no GPU behind it, whose strategies misbehave on demand. Its times are made up, and
// serve only to test the supervisor and the reports.
#include "base/base.h"
#include "base/members.h"
#include "worker/backend.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct toy {
    struct strategy about;
    uint64_t ns;
    void (*mischief)(struct trial *trial);
};

static bool is_slow_device;

static long setting(const char *name, long usual)
{
    const char *text = getenv(name);
    return text ? strtol(text, NULL, 10) : usual;
}

static void log_visit(const struct toy *toy)
{
    FILE *visits = fopen("visits", "a");
    fprintf(visits, "%d %s\n", getpid(), toy->about.name);
    fclose(visits);
}

static bool run(struct trial *trial, const struct strategy *strategy)
{
    const struct toy *toy = (const struct toy *)strategy;
    log_visit(toy);
    trial_settle_axis(trial, "colour", 1);
    trial_set_deadline(trial, 1000 * (uint64_t)trial_axis(trial, "deadline"));
    uint64_t ns = toy->ns * (uint64_t)trial_axis(trial, "size") + trial_seed(trial);
    ns *= is_slow_device ? 2 : 1;
    trial_record_elapsed(trial, ns, 1);
    for (uint64_t i = 0; i < 100; i++)
        trial_record_arrival(trial, 1000 * i, 2 * ns + i);
    trial_record_floor(trial,
                       (struct job_floor){1, .memory_ns = (double)setting("TOY_MEMORY_NS", 0),
                                          .is_limit = !getenv("TOY_OWN_WORK")});
    trial_count_checked(trial, getenv("TOY_HOLLOW") ? 0 : 100);
    if (toy->mischief)
        toy->mischief(trial);
    return trial_ok(trial);
}

static bool measure_floor(struct trial *trial)
{
    trial_record_elapsed(trial, 500, 1);
    trial_record_metric(trial, "toy_mebibyte", 20);
    trial_explain(trial, "toy_floor", "doing nothing");
    return true;
}

static const struct scenario toy_scenario = {
    .name = "toy",
    .summary = "Not a real scenario",
    .datum = "thing",
    .baseline = "slow",
    .axes = (const struct axis[]){{"size", "how big", 1, 1, 1, 4096},
                                  {"colour", "which hue", AXIS_AUTOMATIC, AXIS_AUTOMATIC,
                                   .choices = (const char *const[]){"red", "blue", NULL}},
                                  {"deadline", "in microseconds", .most = 100, .optional = true},
                                  {0}},
    .floor = {"toy_floor", true, measure_floor},
    .run = run,
    .transfer = {"toy_mebibyte", "size", 1024},
};

static void go_wrong_late(struct trial *trial)
{
    if (trial_seed(trial) == 3)
        trial_fail(trial, VERDICT_WRONG, "expected 1, got 2");
}

static void go_wrong_if_asked(struct trial *trial)
{
    if (unlink("fail-once") == 0)
        trial_fail(trial, VERDICT_WRONG, "only this once");
    if (getenv("TOY_FAULT"))
        trial_fail(trial, VERDICT_ERROR, "the kernel failed: %s", getenv("TOY_FAULT"));
    if (trial_seed(trial) == 2 && (uint64_t)setting("TOY_WAIT_NS", 0) > trial_patience_ns(trial))
        trial_fail(trial, VERDICT_HANG, "block 0 waited too long");
    else if (trial_seed(trial) == 2 && getenv("TOY_FULL"))
        trial_fail(trial, VERDICT_SKIPPED, "the GPU is out of memory");
}

static void hand_over_if_asked(struct trial *trial)
{
    if (!getenv("TOY_HANDOVERS"))
        return;
    trial_explain(trial, "handovers", "Turn the knob to avoid them.");
    trial_record_handovers(trial, 2);
    trial_record_handover_latency(trial, 2000);
    trial_record_arrival(trial, 100000, 90000);
    trial_record_handover_latency(trial, 90000);
}

static void crash(struct trial *trial)
{
    (void)trial;
    raise(SIGSEGV);
}

static void freeze(struct trial *trial)
{
    (void)trial;
    for (;;)
        pause();
}

static void take_long_and_say_so(struct trial *trial)
{
    trial_allow_seconds(trial, 60);
    usleep(1500000);
}

static struct toy toys[] = {
    {{"slow", "The baseline", PROGRESS_GUARANTEED, .sanitized_alone = true, .relaunches = true},
     4000},
    {{"quick", "The winner", .axes = (const struct axis[]){{"knob", "its own", 0, 0, 0, 9}, {0}}},
     1000,
     hand_over_if_asked},
    {{"twin", "As quick"}, 1002, go_wrong_if_asked},
    {{"needy", "Needs what the device lacks", .needs = FEATURE_DYNAMIC_PARALLELISM}, 1},
    {{"broken/late", "Wrong in its third repetition", .caught_as = CAUGHT_AS_WRONG},
     1,
     go_wrong_late},
    {{"broken/crash", "Dies", .caught_as = CAUGHT_AS_ERROR}, 1, crash},
    {{"broken/freeze", "Never returns", .caught_as = CAUGHT_AS_HANG}, 1, freeze},
    {{"broken/long", "Only looks hung", .caught_as = CAUGHT_AS_HANG}, 1, take_long_and_say_so},
};

__attribute__((constructor)) static void register_toys(void)
{
    for (size_t i = 0; i < COUNT_OF(toys); i++) {
        toys[i].about.uses_graphs = getenv("TOY_GRAPHS");
        register_strategy(&toy_scenario, &toys[i].about, "tests/support/toy_worker.c");
    }
}

json_t *backend_describe(void)
{
    json_t *devices = json_array();
    for (long i = 0; i < setting("TOY_DEVICES", 1); i++)
        json_array_append_new(devices,
                              json_pack("{s:s, s:o, s:i, s:i, s:i, s:i}", "name", "Toy GPU", "id",
                                        json_sprintf("%ld", setting("TOY_FIRST_ID", 0) + i),
                                        "features", FEATURE_COOPERATIVE_LAUNCH, "multiprocessors",
                                        10, "threads_per_multiprocessor", 2048,
                                        "blocks_per_multiprocessor", 32));
    return json_pack("{s:o}", "devices", devices);
}

void backend_run(struct trial *trial, const json_t *request, json_t *reply)
{
    is_slow_device = member_integer(request, "device") == setting("TOY_SLOW_DEVICE", -1);
    trial_run(trial);
    if (getenv("TOY_BUSY"))
        json_object_update_new(
            reply, json_pack("{s:b, s:i}", "throttled", trial->seed == 2, "processes", 2));
}
