// What one schedule of a large program costs, at its size and at ten times that; and how many
// schedules of a small one run in a second. It fails if a cost is over its limit.
#include "compile/for_simulator.h"
#include "supervisor/simulate.h"
#include "testing.h"

#include <stdlib.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SEEDS = 5, TIMES = 10, MOST_SECONDS = 2, MOST_MIB = 400, SMALL_SCHEDULES = 1000 };
// Ten times the threads no longer fit the same caches. A cost that was quadratic would be far
// above.
static const double most_time_growth = 2 * TIMES;

struct cost {
    double seconds; // of CPU
    double mib;
    double wall_seconds;
};

static void build(const char *program, int times)
{
    AUTO_FREE char *source =
        text_format("%s/tests/programs/%s.cu", getenv("GPUSYNC_SOURCE"), program);
    AUTO_FREE char *size = text_format("-DTIMES=%d", times);
    assert_int_equal(
        build_for_simulator((struct simulator_build){source,
                                                     {(const char *[]){size}, 1},
                                                     (const char *[]){"-Wl,--wrap=main", NULL},
                                                     getenv("GPUSYNC_BUILD"),
                                                     "."}),
        BUILT);
}

// In a process of its own, whose children are then only the program's.
static struct cost cost_of(struct simulation simulation)
{
    static struct exploration_result result;
    simulation.arguments = (struct words){(const char *[]){"program"}, 1};
    const double start = monotonic_seconds();
    pid_t process = fork();
    if (process == 0)
        _exit(!simulate(&simulation, ".", &result) || strcmp(result.verdict, "pass") != 0);
    int status = 0;
    struct rusage usage;
    wait4(process, &status, 0, &usage);
    assert_int_equal(status, 0);
    return (struct cost){(double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
                             (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) * 1e-6,
                         (double)usage.ru_maxrss / 1024, monotonic_seconds() - start};
}

static struct cost worst_cost(const char *program, int times, int64_t resident)
{
    build(program, times);
    struct cost worst = {0};
    for (int64_t seed = 1; seed <= SEEDS; seed++) {
        struct cost cost =
            cost_of((struct simulation){.seed = seed, .schedules = 1, .resident = resident});
        worst = (struct cost){MAX(worst.seconds, cost.seconds), MAX(worst.mib, cost.mib)};
    }
    return worst;
}

TEST(large_programs)
{
    static const char *const programs[] = {"scale/million-word-copy", "scale/atomics-after-copy",
                                           "scale/full-grid-barrier", "scale/last-block"};
    for (size_t i = 0; i < COUNT_OF(programs); i++) {
        struct cost once = worst_cost(programs[i], 1, 64);
        struct cost tenfold =
            worst_cost(programs[i], TIMES, strstr(programs[i], "grid") ? 64 * TIMES : 64);
        printf("%-26s %5.2f s %5.0f MiB; at ten times the size %5.2f s %5.0f MiB\n", programs[i],
               once.seconds, once.mib, tenfold.seconds, tenfold.mib);
        assert_true(once.seconds < MOST_SECONDS && once.mib < MOST_MIB);
        assert_true(tenfold.seconds < most_time_growth * once.seconds &&
                    tenfold.mib < TIMES * once.mib);
    }
}

TEST(small_programs)
{
    static const char *const programs[] = {"rules/sound/narrow-shuffle-xor", "spin_barrier",
                                           "syntax"};
    for (size_t i = 0; i < COUNT_OF(programs); i++) {
        build(programs[i], 1);
        struct cost cost =
            cost_of((struct simulation){.seed = 1, .schedules = SMALL_SCHEDULES, .resident = 64});
        printf("%-32s %5.0f schedules a second\n", programs[i],
               SMALL_SCHEDULES / cost.wall_seconds);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {IN_SANDBOX(large_programs), IN_SANDBOX(small_programs)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
