// What the simulator passes as sound, or answers to a call, is held to a real GPU.
#include "testing.h"

#include <stdlib.h>

#define NVCC "nvcc -std=c++17 -w -arch=native "
#define PROGRAMS "\"$GPUSYNC_SOURCE\"/tests/programs/"

static void expect_passes(const char *program, const char *situations)
{
    expect(0,
           NVCC "-rdc=true " PROGRAMS "%s.cu && for situation in %s; do timeout 20 ./a.out "
                "$situation || { echo $situation; exit 1; }; done",
           program, situations);
}

TEST(calls_are_refused_as_the_simulator_refuses_them)
{
    expect(0, NVCC PROGRAMS "runtime_errors.cu && timeout 20 ./a.out");
}

TEST(the_sound_situations_pass)
{
    expect_passes("warps_and_barriers",
                  "specialized-warps divergent-group-sync partial-warp shuffle-and-vote aggregate");
    expect_passes(
        "progress",
        "blocks-together look-back look-back-by-ticket lock host-spins host-queries before-main");
}

int main(void)
{
    if (!has_gpu() || getenv("GPUSYNC_TOOL"))
        return MESON_SKIP;
    const struct CMUnitTest tests[] = {IN_SANDBOX(calls_are_refused_as_the_simulator_refuses_them),
                                       IN_SANDBOX(the_sound_situations_pass)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
