// The installed headers in any shape of grid, and in a kernel that has run for days.
#include "primitives.h"

#include "checking.h"

static void expect_passes(const char *program, const char *situations)
{
    struct expectation expectations[16] = {0};
    AUTO_FREE char *names = text_format("%s", situations);
    size_t count = 0;
    for (char *rest = names; rest;)
        expectations[count++] = (struct expectation){strsep(&rest, " "), "pass:", .schedules = 20};
    expect_verdicts(program, expectations);
}

TEST(barriers_locks_and_the_queue_pass)
{
    expect_passes("barriers_and_locks", BETWEEN_BLOCKS);
}

TEST(channels_from_the_host_pass)
{
    expect_passes("host_channels", FROM_THE_HOST);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SANDBOX(barriers_locks_and_the_queue_pass),
        IN_SANDBOX(channels_from_the_host_pass),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
