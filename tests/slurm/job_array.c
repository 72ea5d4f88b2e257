// The documented job array, against a real Slurm.
#include "testing.h"

#define STRESS "stress lock --backend sim --schedules 20"

TEST(a_sweep_survives_a_requeued_task_and_equals_the_whole_run)
{
    assert_string_equal(expect(0, "\"$GPUSYNC_SOURCE\"/tests/slurm/with-cluster "
                                  "\"$GPUSYNC_SOURCE\"/tests/slurm/requeued " STRESS)
                            .out,
                        "Restarts=1\n ExitCode=0\n");
    assert_contains(contents("my sweep/shard-2.log"), "REQUEUE");
    expect(0, "gpusync " STRESS " -o whole");
    assert_same_cases("whole", "my sweep/whole");
}

int main(void)
{
    if (system("PATH=$PATH:/usr/sbin; for tool in sbatch slurmctld slurmd munged; do command -v "
               "$tool || exit; done") != 0)
        return MESON_SKIP;
    const struct CMUnitTest tests[] = {
        IN_SANDBOX(a_sweep_survives_a_requeued_task_and_equals_the_whole_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
