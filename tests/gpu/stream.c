#include "testing.h"

enum { STRATEGIES = 9 };

TEST(ten_packets_leave_nine_in_every_cell)
{
    assert_contains(expect(0, RUN "stream -a packets=10").out, "all 60 x 32 cells were 9");
    assert_all_pass("out", STRATEGIES);
}

TEST(odd_shapes_pass)
{
    expect(0, RUN "stream -a packets=1,2,70 -a depth=1,3,64 -a events=1,33,1024 -a transforms=1,7");
    assert_all_pass("out", (size_t)STRATEGIES * 3 * 3 * 3 * 2);
    expect(0, RUN "stream -a packets=50 -a events=200 -a threads=32,96,1024 -a work=0,3000 "
                  "-a transforms=5");
    assert_all_pass("out", (size_t)STRATEGIES * 3 * 2);
}

TEST(each_transport_carries_16_bytes_and_16_mib)
{
    expect(0, RUN
           "'stream/[!t]*' -a packets=5 -a 'events[pow2]=0,20' -a transport=mapped,copy,in-place "
           "-a transforms=3 -a source=pageable,pinned");
    assert_all_pass("out", (size_t)(STRATEGIES - 1) * 2 * 3 * 2);
}

TEST(pinned_packets_are_read_once_in_slices)
{
    assert_contains(
        expect(0, RUN
               "stream -a source=pinned -a reading=slices -a events=7,4099,1048576 -a packets=5")
            .out,
        "% of memcpy");
    assert_all_pass("out", (size_t)STRATEGIES * 3);
    assert_true(member_number(json_object_get(saved_results("out"), "floors_us"), "host_mebibyte") >
                0);
}

TEST(every_kind_of_backoff_passes)
{
    expect(0, RUN "stream/clock-backoff -a packets=50 -a pause=0,20000 -a timer=clock64,nanosleep "
                  "-a pollers=one,all -a transport=mapped,copy");
    assert_all_pass("out", 16);
}

// A sleep ends on a tick of the timer, near 1024 or 2048 ns.
TEST(a_spun_pause_lasts_as_long_as_was_asked)
{
    expect(0, RUN "stream/clock-backoff -a packets=10 -a pause=1400 -a timer=clock64");
    double ns = member_number(json_object_get(saved_case("out", "clock-backoff"), "metrics"),
                              "pause achieved ns");
    assert_between(ns, 1300, 1600);
}

TEST(device_launches_outlast_the_pending_limit)
{
    expect(0, RUN "stream/dynamic-launch -a packets=1024,10000 -a depth=2,64");
    assert_all_pass("out", 4);
}

TEST(what_does_not_fit_is_skipped_with_the_capacity)
{
    const char *out = expect(0, RUN "stream/grid-sync stream/relaunch -a transforms=65535").out;
    assert_contains(out, "skipped: needs 65536 blocks of 32 threads at once; ");
    assert_contains(expect(3, RUN "stream/tagged -a events=1025").out, "up to 16384 bytes");
}

TEST(a_stall_shows_in_every_packet_that_it_delays)
{
    expect(0, RUN "stream/tagged -a rate=20000 -a stall=1000 -a deadline=50 -a packets=200");
    // Noise can only add to them.
    assert_true(member_integer(json_object_get(saved_case("out", "tagged"), "deadline"),
                               "longest_run") >= 19);
}

TEST(every_strategy_takes_every_kind_of_arrival)
{
    put_file("trace", "0 16\n0 4000\n70\n400.5 100\n");
    expect(
        0, RUN
        "stream --trace trace -a arrivals=fixed,poisson,bursts,trace -a packets=100 -a depth=1,3");
    assert_all_pass("out", (size_t)STRATEGIES * 4 * 2);
}

TEST(every_strategy_takes_frames_of_many_sizes)
{
    put_file("trace", "0 16\n100 1000000\n300 70000\n400 100\n");
    expect(0, RUN "'stream/[!t]*' --trace trace -a packets=20 -a reading=slices -a "
                  "source=pageable,pinned -a transport=copy,in-place");
    assert_all_pass("out", (size_t)(STRATEGIES - 1) * 2 * 2);
}

TEST(blocking_launches_skip_what_would_hang)
{
    const char *out = expect(0, "CUDA_LAUNCH_BLOCKING=1 " RUN
                                "stream queue/concurrent-kernels -a competitor=none,compute")
                          .out;
    assert_contains(out, "stream/tagged competitor=none: skipped: CUDA_LAUNCH_BLOCKING is set");
    assert_contains(out, "queue/concurrent-kernels: skipped: CUDA_LAUNCH_BLOCKING is set");
    assert_string_equal(member_text(saved_case("out", "relaunch"), "verdict"), "pass");
}

TEST(a_gap_in_a_trace_is_no_hang)
{
    put_file("trace", "0\n1500000\n");
    expect(0, RUN "stream/tagged --trace trace --timeout 1");
}

TEST(every_strategy_runs_beside_a_competitor)
{
    assert_contains(expect(0, RUN "stream -a competitor=compute,memory -a packets=100").out,
                    "competitor lost %");
    assert_all_pass("out", (size_t)STRATEGIES * 2);
}

int main(void)
{
    if (!has_gpu())
        return MESON_SKIP;
    if (getenv("GPUSYNC_TOOL"))
        return sanitize_scenario("stream");
    const struct CMUnitTest tests[] = {
        IN_SANDBOX(ten_packets_leave_nine_in_every_cell),
        IN_SANDBOX(odd_shapes_pass),
        IN_SANDBOX(each_transport_carries_16_bytes_and_16_mib),
        IN_SANDBOX(pinned_packets_are_read_once_in_slices),
        IN_SANDBOX(every_kind_of_backoff_passes),
        IN_SANDBOX(a_spun_pause_lasts_as_long_as_was_asked),
        IN_SANDBOX(device_launches_outlast_the_pending_limit),
        IN_SANDBOX(what_does_not_fit_is_skipped_with_the_capacity),
        IN_SANDBOX(a_stall_shows_in_every_packet_that_it_delays),
        IN_SANDBOX(every_strategy_takes_every_kind_of_arrival),
        IN_SANDBOX(every_strategy_takes_frames_of_many_sizes),
        IN_SANDBOX(blocking_launches_skip_what_would_hang),
        IN_SANDBOX(a_gap_in_a_trace_is_no_hang),
        IN_SANDBOX(every_strategy_runs_beside_a_competitor),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
