// The record that the interpreter is held to is itself held to a GPU of compute capability 9.0.
// After a change to the forms or their inputs, write it again there:
//
//     GPUSYNC_RECORD=1 meson test -C build gpu:instructions
#include "testing.h"

#include "../oracle/program.h"
#include "../oracle/record.h"

TEST(the_gpu_returns_what_is_recorded)
{
    if (!has_hopper())
        skip();
    const struct forms forms = read_forms();
    generate_program(forms);
    expect(0, "nvcc -arch=sm_90 " RUNNER " && timeout 60 ./a.out");
    AUTO_FREE uint64_t *results = read_results(forms);
    if (getenv("GPUSYNC_RECORD"))
        write_record(forms, results);
    assert_int_equal(count_differences(forms, results), 0);
}

int main(void)
{
    if (!has_gpu() || getenv("GPUSYNC_TOOL"))
        return MESON_SKIP;
    const struct CMUnitTest tests[] = {IN_SANDBOX(the_gpu_returns_what_is_recorded)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
