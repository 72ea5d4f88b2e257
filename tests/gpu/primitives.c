#include "primitives.h"

#include "testing.h"

static void expect_passes(const char *program, const char *situations)
{
    expect(0,
           "nvcc -std=c++17 -O2 -arch=native -I\"$GPUSYNC_SOURCE\"/include "
           "\"$GPUSYNC_SOURCE\"/tests/programs/%s.cu && "
           "for situation in %s; do timeout 60 ./a.out $situation || { echo $situation; exit 1; }; "
           "done",
           program, situations);
}

TEST(the_headers_pass_in_three_dimensions_and_across_their_wraps)
{
    expect_passes("barriers_and_locks", BETWEEN_BLOCKS);
    expect_passes("host_channels", FROM_THE_HOST);
}

int main(void)
{
    if (!has_gpu() || getenv("GPUSYNC_TOOL"))
        return MESON_SKIP;
    const struct CMUnitTest tests[] = {
        IN_SANDBOX(the_headers_pass_in_three_dimensions_and_across_their_wraps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
