// The lock scenario's axes, inputs and check.
#include "common/block_to_block.h"
#include "common/stress.h"
#include "lock/lock.h"

#include <gpusync/random.h>
#include <inttypes.h>
#include <sys/param.h>

enum { WARM_UP_JOBS = 200 };

static const char *const workloads[] = {"jobs", "counter", NULL};

static const struct axis axes[] = {
    {"workload", "what the lock protects", .choices = workloads},
    {"blocks", "blocks, each with one contender", 64, 4, 1, 16384},
    {"threads", "threads in a block", 256, 32, 32, 1024, 32},
    {"jobs", "jobs in a repetition", 10000, 12, 1, 100000000},
    {"cells", "cells that the jobs update", 100, 5, 1, 1000000},
    {"work", "nanoseconds of compute for a job, outside the lock", 0, 0, 0, 10000000},
    {0},
};

static void *copy_to_host(struct trial *trial, const void *values, size_t bytes)
{
    void *copy = trial_allocate(trial, bytes);
    device_copy(trial, copy, values, bytes);
    return copy;
}

// Returns the cells as the CPU leaves them.
static const struct lock_cell *list_jobs(struct trial *trial, struct lock_job *job, uint32_t cells)
{
    uint32_t listed = job->workload == WORKLOAD_JOBS ? job->jobs : 0;
    struct lock_listing *list = trial_allocate(trial, listed * sizeof *list);
    uint32_t *cell_of = trial_allocate(trial, listed * sizeof *cell_of);
    struct lock_cell *expected = trial_allocate(trial, cells * sizeof *expected);
    uint64_t random = trial_seed(trial);
    for (uint32_t number = 0; number < listed; number++) {
        cell_of[number] = random_below(&random, cells);
        list[number] = (struct lock_listing){number, cell_of[number]};
        for (uint32_t word = 0, power = 1; word < CELL_WORDS; word++, power *= number)
            expected[cell_of[number]].words[word] += power;
    }
    job->list = device_upload(trial, list, listed * sizeof *list, "the list of jobs");
    job->cell_of = device_upload(trial, cell_of, listed * sizeof *cell_of, "the jobs' cells");
    return expected;
}

static bool check_cells(struct trial *trial, const struct lock_job *job, uint32_t cells,
                        const struct lock_cell *expected)
{
    const struct lock_cell *found = copy_to_host(trial, job->cells, cells * sizeof *found);
    uint64_t sum = 0;
    for (uint32_t cell = 0; cell < cells; cell++)
        sum += found[cell].words[0];
    for (uint32_t cell = 0; cell < cells; cell++)
        for (uint32_t word = 0; word < CELL_WORDS; word++)
            if (found[cell].words[word] != expected[cell].words[word])
                return trial_fail(trial, VERDICT_WRONG,
                                  "the cells sum to %" PRIu64 " for %" PRIu32 " jobs; cell %" PRIu32
                                  ", word %" PRIu32 ": expected %" PRIu32 ", got %" PRIu32,
                                  sum, job->jobs, cell, word, expected[cell].words[word],
                                  found[cell].words[word]);
    if (job->workload == WORKLOAD_JOBS)
        trial_remark(trial, "the cells summed to %" PRIu64 ", and each equalled the CPU's", sum);
    return trial_ok(trial);
}

static bool check_tallies(struct trial *trial, const struct lock_job *job,
                          const struct lock_tally *tallies)
{
    const uint32_t *claimed = copy_to_host(trial, job->claimed, sizeof *claimed);
    uint64_t done = 0;
    uint32_t job_sum = 0;
    for (uint32_t block = 0; block < job->blocks; block++) {
        done += tallies[block].jobs;
        job_sum += tallies[block].job_sum;
    }
    if (*claimed != job->jobs || done != job->jobs || job_sum != (uint32_t)(done * (done - 1) / 2))
        return trial_fail(trial, VERDICT_WRONG,
                          "each of %" PRIu32 " jobs should be claimed once; the count is %" PRIu32
                          ", and the blocks claimed %" PRIu64,
                          job->jobs, *claimed, done);
    trial_remark(trial, "the counter reached %" PRIu32 ", and gave out each value once", *claimed);
    return trial_ok(trial);
}

static void record_fairness(struct trial *trial, const struct lock_job *job,
                            const struct lock_tally *tallies)
{
    uint32_t longest_ns = 0;
    uint32_t fewest = UINT32_MAX;
    uint32_t most = 0;
    for (const struct lock_tally *tally = tallies; tally < tallies + job->blocks; tally++) {
        longest_ns = MAX(longest_ns, tally->longest_wait_ns);
        fewest = tally->took_part ? MIN(fewest, tally->jobs) : fewest;
        most = MAX(most, tally->jobs);
    }
    trial_record_metric(trial, "longest wait us", longest_ns * 1e-3);
    trial_record_metric(trial, "fewest jobs", fewest);
    trial_record_metric(trial, "most jobs", most);
    trial_explain(trial, "longest wait us", "The longest that any block waited for the lock.");
    trial_explain(trial, "fewest jobs",
                  "How many jobs the least lucky block got. A fair lock gives each the same.");
    trial_explain(trial, "most jobs", "How many jobs the luckiest block got.");
}

static bool run_job(struct trial *trial, const struct lock_strategy *strategy, struct lock_job job,
                    bool is_warm_up)
{
    struct watch watch = watch_open(trial);
    uint32_t cells = (uint32_t)trial_axis(trial, "cells");
    const struct lock_cell *expected = list_jobs(trial, &job, cells);
    job.watchdog = watch.watchdog;
    job.claimed = device_allocate(trial, sizeof *job.claimed, "the count of claimed jobs");
    job.in_use = device_allocate(trial, cells * sizeof *job.in_use, "the marks of cells in use");
    job.frees = device_allocate(trial, sizeof *job.frees, "the count of frees");
    job.cells = device_allocate(trial, cells * sizeof *job.cells, "the cells");
    job.tallies = device_allocate(trial, job.blocks * sizeof *job.tallies, "the tallies");

    // Blocks that find every cell in use still take their turns at the lock.
    double busy_seconds = job.jobs * (1e-4 * (1 + (double)job.blocks / cells) + job.work_ns * 2e-9);
    struct timing timing = {0};
    if (!trial_ok(trial) ||
        !watch_timed(&watch, strategy->open(trial, &job, watch.stream), busy_seconds, &timing))
        return false;
    const struct lock_tally *tallies =
        copy_to_host(trial, job.tallies, job.blocks * sizeof *tallies);
    if (!check_tallies(trial, &job, tallies) || !check_cells(trial, &job, cells, expected))
        return false;
    if (!is_warm_up) {
        trial_count_checked(trial, job.jobs);
        timing_record(trial, timing, job.jobs);
        record_fairness(trial, &job, tallies);
    }
    return true;
}

static bool run(struct trial *trial, const struct strategy *about)
{
    const struct lock_strategy *strategy = (const struct lock_strategy *)about;
    if (strategy->only_counts &&
        trial_prefer_axis(trial, "workload", WORKLOAD_COUNTER) != WORKLOAD_COUNTER)
        return trial_fail(trial, VERDICT_SKIPPED,
                          "it is no lock, and can only count: -a workload=counter");
    struct lock_job job = {
        .blocks = (uint32_t)trial_axis(trial, "blocks"),
        .threads = (uint32_t)trial_axis(trial, "threads"),
        .jobs = (uint32_t)trial_axis(trial, "jobs"),
        .workload = (enum lock_workload)trial_axis(trial, "workload"),
        .work_ns = (uint32_t)trial_axis(trial, "work"),
    };
    struct lock_job warm_up = job;
    warm_up.jobs = MIN(job.jobs, WARM_UP_JOBS);
    return (!trial_is_timed(trial) || run_job(trial, strategy, warm_up, true)) &&
           run_job(trial, strategy, job, false);
}

static void draw_shape(struct trial *trial, uint64_t *random)
{
    int64_t blocks = draw_threads_and_blocks(trial, random);
    trial_prefer_axis(trial, "workload", random_below(random, 2));
    trial_prefer_axis(trial, "jobs", awkward_number(random, 1, 1000));
    // Every free wakes all blocks that found no cell, so a large grid needs many.
    trial_prefer_axis(trial, "cells", blocks / 2 + awkward_number(random, 1, 100));
    draw_instances(trial, random, blocks);
}

const struct scenario lock_scenario = {
    .name = "lock",
    .summary = "Blocks claim jobs under a mutex, and update plain memory",
    .datum = "job",
    .baseline = "semaphore",
    .axes = axes,
    .floor = {"block_to_block", .measure = measure_block_to_block},
    .run = run,
    .draw_shape = draw_shape,
};
