#include "simulator/explore/explore.h"

#include "simulator/explore/diagnosis.h"
#include "simulator/explore/progress.h"
#include "simulator/explore/symbols.h"
#include "simulator/explore/wording.h"
#include "simulator/machine/state.h"
#include "simulator/ptx/loader/modules.h"

#include <inttypes.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/param.h>
#include <time.h>
#include <unistd.h>

enum { MOST_RUNNERS = 512 }; // each has a file open
// More than any program takes, so that the time which the user allows is what runs out.
enum { STEPS_A_SECOND = 50000000 };

enum { USUAL_HISTORY_MIB = 2048, LONG_HISTORY_MIB = 8192 };

// What the schedules that passed have left to say.
struct passes {
    struct report noted;
    uint64_t count;
    uint64_t most_steps;
    uint64_t most_history_bytes;
    double cpu_seconds;
};

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

// Not seed + 1, or runs from neighbouring seeds would try nearly the same schedules.
static uint64_t seed_after(uint64_t seed)
{
    return next_random(&seed) >> 20;
}

static uint64_t seed_later(uint64_t seed, uint32_t schedules)
{
    while (schedules--)
        seed = seed_after(seed);
    return seed;
}

// Withholding an assumption also removes orders, so one schedule in four keeps it.
static struct settings settings_for(const struct exploration *exploration, uint64_t seed)
{
    uint64_t state = ~seed;
    const uint64_t chance = next_random(&state);
    const unsigned withheld =
        (unsigned)(chance | chance >> 32 | ASSUMES_MIXED_SIZES) & exploration->withheld;
    const double seconds = exploration->is_whole_program ? exploration->seconds : 0;
    return (struct settings){seed,
                             MAX(exploration->devices, 1),
                             exploration->resident_blocks,
                             exploration->pending_launches,
                             withheld,
                             .most_steps = (uint64_t)MAX(USUAL_STEPS, seconds * STEPS_A_SECOND),
                             .most_cpu_seconds = (uint32_t)MAX(USUAL_CPU_SECONDS, seconds),
                             .most_history_mib =
                                 seconds > USUAL_CPU_SECONDS ? LONG_HISTORY_MIB : USUAL_HISTORY_MIB,
                             .explains_hangs = true};
}

static void note_pass(struct passes *passes, const struct report *report)
{
    struct report *noted = &passes->noted;
    if (!noted->failed_calls[0].error)
        for (size_t i = 0; i < MOST_FAILED_CALLS; i++)
            noted->failed_calls[i] = report->failed_calls[i];
    if (report->suspected & ASSUMES_MIXED_SIZES)
        for (size_t i = 0; i < 2; i++)
            noted->mixed_sizes[i] = report->mixed_sizes[i];
    noted->suspected |= report->suspected;
    noted->host_is_unseen = report->host_is_unseen;
    passes->count++;
    passes->most_steps = MAX(passes->most_steps, report->steps);
    passes->most_history_bytes = MAX(passes->most_history_bytes, report->history_bytes);
}

// The first runs alone, and then as many as fit in half of the machine's memory.
static uint64_t schedules_at_once(const struct passes *passes, size_t runners)
{
    const uint64_t memory = (uint64_t)(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
    return passes->count ? MIN(runners, memory / 2 / (passes->most_history_bytes + 1) + 1) : 1;
}

// Returns the runner of the last schedule. Schedules run side by side but are collected in order,
// so the result is the same on any machine.
static struct runner *run_schedules(const struct exploration *exploration, struct runner *runners,
                                    size_t count, struct passes *passes,
                                    struct exploration_result *result)
{
    const double start = seconds_now();
    const uint32_t stride = MAX(exploration->shard_count, 1);
    const uint64_t wanted = howmany(exploration->schedules - exploration->shard_place, stride);
    uint64_t seed = seed_later(exploration->first_seed, exploration->shard_place);
    for (uint64_t started = 0;;) {
        const uint64_t ahead = result->schedules + schedules_at_once(passes, count);
        for (; started < MIN(ahead, wanted); started++) {
            runner_start(&runners[started % count], settings_for(exploration, seed));
            seed = seed_later(seed, stride);
        }
        struct runner *runner = &runners[result->schedules++ % count];
        char activity[32];
        snprintf(activity, sizeof activity, "schedule %" PRIu64, result->schedules);
        const struct report *report = progress_await(runner, activity);
        result->last_seed = runner->schedule->settings.seed;
        result->seconds = seconds_now() - start;
        result->instructions = report->instructions;
        if ((exploration->collect &&
             !exploration->collect(exploration->context, runner->schedule)) ||
            report->finding.kind != FINDING_NONE)
            return runner;
        note_pass(passes, report);
        passes->cpu_seconds += runner->cpu_seconds;
        if (result->schedules == wanted ||
            (exploration->cpu_seconds > 0 && passes->cpu_seconds >= exploration->cpu_seconds) ||
            (exploration->seconds > 0 && result->seconds >= exploration->seconds))
            return runner;
    }
}

static void describe(const struct exploration *exploration, struct runner *last,
                     const struct passes *passes, FILE *text)
{
    const struct report report = last->schedule->report;
    const struct settings settings = last->schedule->settings;
    if (exploration->output_path)
        runner_save_output(last, exploration->output_path);
    if (report.finding.kind == FINDING_NONE) {
        unsigned suspected =
            exploration->is_whole_program ? passes->noted.suspected & ~exploration->withheld : 0;
        say_pass(text, &passes->noted,
                 diagnose_assumptions(last, settings, suspected, passes->most_steps));
        return;
    }
    say_finding(text, &report, report.finding.kind == FINDING_RACE ? diagnose_race(last) : 0);
    if (exploration->is_whole_program)
        say_what_was_checked(text, &report, passes->count);
}

// Two for each job's core, from this one on, so that none is idle while a result waits its turn.
static size_t open_runners(const struct program *program, size_t jobs,
                           struct runner runners[MOST_RUNNERS])
{
    cpu_set_t cores;
    sched_getaffinity(0, sizeof cores, &cores);
    jobs = MIN(MIN(jobs ? jobs : SIZE_MAX, (size_t)CPU_COUNT(&cores)), MOST_RUNNERS / 2);
    if (jobs <= 1) {
        runners[0] = runner_open(program, ANY_CORE);
        return 1;
    }
    for (size_t job = 0, core = (size_t)sched_getcpu(); job < jobs;
         core = (core + 1) % CPU_SETSIZE) {
        if (CPU_ISSET(core, &cores)) {
            runners[job] = runner_open(program, core);
            runners[jobs + job++] = runner_open(program, core);
        }
    }
    return 2 * jobs;
}

void explore(const struct exploration *exploration, struct exploration_result *result)
{
    static struct program program;
    if (!program.body) {
        program.executable = executable_read(exploration->is_whole_program);
        ptx_load_modules();
    }
    program.body = exploration->body;
    program.context = exploration->context;

    struct runner runners[MOST_RUNNERS];
    const size_t count = open_runners(&program, exploration->jobs, runners);

    *result = (struct exploration_result){0};
    struct passes passes = {0};
    if (exploration->is_whole_program)
        progress_begin();
    struct runner *last = run_schedules(exploration, runners, count, &passes, result);
    for (size_t i = 0; i < count; i++)
        runner_stop(&runners[i]);
    snprintf(result->verdict, sizeof result->verdict, "%s",
             verdict_of(last->schedule->report.finding.kind));

    char marked[sizeof result->message] = "";
    FILE *text = fmemopen(marked, sizeof marked - 1, "w");
    describe(exploration, last, &passes, text);
    progress_end();
    fclose(text);
    text = fmemopen(result->message, sizeof result->message - 1, "w");
    symbols_expand(marked, text);
    fclose(text);
    for (size_t i = 0; i < count; i++)
        runner_close(&runners[i]);
}
