#include "testing.h"

#define EXAMPLES "cp -r \"$GPUSYNC_SOURCE\"/examples/* . && "

TEST(the_event_camera_passes_with_and_without_its_reference)
{
    expect(0, EXAMPLES RUN "stream --workload event_camera.cu -a events=32,1000 -a packets=100");
    assert_lacks(contents("out/results.json"), "skipped");
    assert_contains(expect(0, "sed -i 's/reference(/unused(/' event_camera.cu && " RUN
                              "stream --workload event_camera.cu -a packets=100")
                        .out,
                    "that of relaunch");
}

TEST(a_users_barrier_and_workload_pass_every_check)
{
    expect(0, EXAMPLES RUN "barrier --workload heat.cu --strategy my_barrier.cu");
    assert_non_null(json_object_get(saved_case("out", "mine"), "us_per_datum"));
    expect(0, "gpusync stress barrier/mine --strategy my_barrier.cu --backend cuda");
    expect(0, "gpusync sanitize barrier/mine --strategy my_barrier.cu --tool memcheck");
}

TEST(a_crash_or_a_hang_in_their_code_is_a_verdict)
{
    expect(0, EXAMPLES
           "sed 's/store_relaxed<device_scope>(arrived, 0)/__trap()/' my_barrier.cu >crash.cu && "
           "sed 's/gridDim.x - 1/gridDim.x/; s/\"mine\"/\"stuck\"/' my_barrier.cu >hang.cu");
    const char *out =
        expect(1, RUN "barrier/tree --strategy crash.cu --strategy hang.cu --timeout 2").out;
    assert_contains(out, "barrier/mine: error");
    assert_contains(out, "barrier/stuck: hang");
    assert_string_equal(member_text(saved_case("out", "tree"), "verdict"), "pass");
}

TEST(the_stand_alone_program_checks_its_packets)
{
    assert_contains(expect(0, EXAMPLES "nvcc -std=c++17 -O2 -arch=native "
                                       "-I\"$GPUSYNC_SOURCE\"/include stream_packets.cu && ./a.out")
                        .out,
                    "p50 latency");
}

int main(void)
{
    if (!has_gpu() || getenv("GPUSYNC_TOOL"))
        return MESON_SKIP;
    const struct CMUnitTest tests[] = {
        IN_SANDBOX(the_event_camera_passes_with_and_without_its_reference),
        IN_SANDBOX(a_users_barrier_and_workload_pass_every_check),
        IN_SANDBOX(a_crash_or_a_hang_in_their_code_is_a_verdict),
        IN_SANDBOX(the_stand_alone_program_checks_its_packets),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
