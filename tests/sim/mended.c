// The programs of rules.c pass once they are mended.
#include "checking.h"

TEST(each_faulty_program_passes_once_mended)
{
    expect(0, "for program in \"$GPUSYNC_SOURCE\"/tests/programs/rules/faulty/*.cu; do " RULES
              "\"$program\" -DFIXED --schedules 100 || exit; done");
}

int main(void)
{
    const struct CMUnitTest tests[] = {IN_SANDBOX(each_faulty_program_passes_once_mended)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
