#include "base/process.h"
#include "testing.h"

TEST(each_tool_finds_a_planted_fault_of_its_kind)
{
    expect(0, "ln -sf \"$GPUSYNC_BUILD/tests/planted-worker\" ../bin/gpusync-worker-cuda");
    static const char *const tools[] = {"memcheck", "racecheck", "synccheck", "initcheck"};
    const char *only = getenv("GPUSYNC_TOOL");
    for (size_t i = 0; i < COUNT_OF(tools); i++) {
        if (only && strcmp(only, tools[i]) != 0)
            continue;
        assert_contains(expect(1, "toy-gpusync sanitize planted/%s --tool %s -o %s", tools[i],
                               tools[i], tools[i])
                            .out,
                        "planted.cu:");
        expect(0, "grep -q planted.cu: %s/*.log", tools[i]);
    }
}

// It is slowest on mbarriers, and a ring that polled them carelessly would seem to hang.
TEST(racecheck_keeps_up_with_the_weight_ring)
{
    assert_contains(
        expect(0, "gpusync sanitize pipeline/tagged -a workload=decode --tool racecheck").out,
        "Each pass: every output matched");
}

int main(void)
{
    if (!has_gpu() || !program_answers("compute-sanitizer"))
        return MESON_SKIP;
    const struct CMUnitTest tests[] = {
        IN_SANDBOX(each_tool_finds_a_planted_fault_of_its_kind),
        IN_SANDBOX(racecheck_keeps_up_with_the_weight_ring),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
