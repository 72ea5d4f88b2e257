// Sound programs that come close to breaking a rule raise no alarm.
#include "checking.h"

TEST(no_sound_program_raises_an_alarm)
{
    expect(0, "for program in \"$GPUSYNC_SOURCE\"/tests/programs/rules/sound/*.cu; do " RULES
              "\"$program\" --schedules 200 || exit; done");
}

TEST(starvation_is_told_from_a_program_that_is_too_large)
{
    const char *out = expect(3, RULES "unfair-semaphore-starves.cu --schedules 1000 --jobs 1").out;
    assert_contains(out, "starved all along");
    assert_lacks(out, "Shrink");
    expect(0, RULES "unfair-semaphore-starves.cu -DFIXED --schedules 30");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SANDBOX(no_sound_program_raises_an_alarm),
        IN_SANDBOX(starvation_is_told_from_a_program_that_is_too_large),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
