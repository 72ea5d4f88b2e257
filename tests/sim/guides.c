// The commands of the manual's guides, and the README's output, as they stand there.
#include "testing.h"

// A line that ends in "# exits N" must do so, and any other must succeed. Returns all that they
// printed.
static char *follow(const char *guide)
{
    expect(0,
           "cp -r \"$GPUSYNC_SOURCE\"/examples/* . && awk '/^```/ {on = /^```sh/; next} on' "
           "\"$GPUSYNC_SOURCE\"/docs/%s.md >commands",
           guide);
    expect(0, "awk '/^```/ {on = /^```diff/; next} on' \"$GPUSYNC_SOURCE\"/docs/%s.md >fix.patch",
           guide);
    char *printed = NULL;
    for (char *rest = contents("commands"), *line = NULL; *(line = strsep(&rest, "\n"));) {
        const char *status = strstr(line, "# exits ");
        // tests/command/install.c builds the CMake project, and tests/gpu/pipeline.c runs it.
        if (strstr(line, "# needs a GPU") && !has_gpu())
            continue;
        text_append(&printed, "", "%s",
                    expect(status ? status[strlen("# exits ")] - '0' : 0, "%s", line).out);
    }
    return printed;
}

TEST(from_a_hang_to_its_fix)
{
    const char *printed = follow("guide-hang");
    assert_contains(printed, "never became resident");
    assert_contains(printed, "pass: no fault");
}

TEST(from_a_wrong_sum_to_numbered_flags)
{
    const char *printed = follow("guide-flags");
    assert_contains(printed, "went on twice from one write");
    assert_contains(printed, "pass: no fault");
    assert_lacks(printed, "a release and an acquire");
}

TEST(from_kernels_to_a_served_pipeline)
{
    assert_contains(follow("guide-pipeline"), "every output matched the CPU's");
}

TEST(the_readme_shows_real_output)
{
    expect(0,
           "for run in h200 h200/pipeline-staged h200/program-compiled-decode; do gpusync report "
           "\"$GPUSYNC_SOURCE\"/results/$run -o page || exit; done >printed");
    expect(1, "(cd \"$GPUSYNC_SOURCE\" && gpusync check examples/last_block.cu) >>printed");
    expect(0, "awk '/^```/ {on = /^```console/; next} on && !/^\\$/' \"$GPUSYNC_SOURCE\"/README.md "
              ">shown && test -s shown");
    assert_string_equal(expect(1, "grep -vxFf printed shown").out, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SANDBOX(from_a_hang_to_its_fix),
        IN_SANDBOX(from_a_wrong_sum_to_numbered_flags),
        IN_SANDBOX(from_kernels_to_a_served_pipeline),
        IN_SANDBOX(the_readme_shows_real_output),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
