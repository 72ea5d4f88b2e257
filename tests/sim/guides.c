// The commands of the manual's guides, as they stand there.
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

TEST(from_kernels_to_a_served_pipeline)
{
    assert_contains(follow("guide-pipeline"), "every output matched the CPU's");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SANDBOX(from_a_hang_to_its_fix),
        IN_SANDBOX(from_kernels_to_a_served_pipeline),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
