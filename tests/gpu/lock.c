#include "testing.h"

// All but atomic-add.
#define ALL_LOCKS "'lock/[!a]*' lock/array-queue "
enum { LOCKS = 7 };

TEST(the_cells_sum_to_10000_with_1_and_with_64_blocks)
{
    assert_contains(expect(0, RUN ALL_LOCKS "-a blocks=1,64 -a threads=32").out,
                    "the cells summed to 10000");
    assert_all_pass("out", (size_t)LOCKS * 2);
}

TEST(both_workloads_pass_at_full_occupancy)
{
    expect(0, RUN ALL_LOCKS "-a workload=jobs,counter -a jobs=500 -a blocks=%ld",
           full_occupancy(256));
    assert_all_pass("out", (size_t)LOCKS * 2);
}

TEST(a_plain_atomic_only_counts)
{
    assert_contains(expect(0, RUN "lock -a workload=counter").out, " atomic-add (no lock)");
    assert_contains(expect(3, RUN "lock/atomic-add -a workload=jobs").out, "can only count");
}

int main(void)
{
    if (!has_gpu())
        return MESON_SKIP;
    if (getenv("GPUSYNC_TOOL"))
        return sanitize_scenario("lock");
    const struct CMUnitTest tests[] = {
        IN_SANDBOX(the_cells_sum_to_10000_with_1_and_with_64_blocks),
        IN_SANDBOX(both_workloads_pass_at_full_occupancy),
        IN_SANDBOX(a_plain_atomic_only_counts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
