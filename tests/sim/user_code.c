// --workload and --strategy, and the examples, on the simulator.
#include "testing.h"

#define EXAMPLE(name) "cp \"$GPUSYNC_SOURCE\"/examples/" name " . && "
#define STRESS "gpusync stress --backend sim --front-end source --schedules 5 -o out --overwrite "

static const char running_sum[] =
    "#include \"gain.h\"\n"
    "struct workload {\n"
    "    struct result { uint32_t sum, packets; };\n"
    "    using state = result;\n"
    "    __device__ static result transform(const uint32_t *words, uint32_t length, uint32_t "
    "index, state &kept) {\n"
    "        if (threadIdx.x != 0) return {};\n"
    "        return kept = {kept.sum + GAIN * words[length - 1] + index, kept.packets + 1};\n"
    "    }\n"
    "#ifdef CPU_GAIN\n"
    "    static result reference(const uint32_t *words, uint32_t length, uint32_t index, state "
    "&kept) {\n"
    "        return kept = {kept.sum + CPU_GAIN * words[length - 1] + index, kept.packets + 1};\n"
    "    }\n"
    "#endif\n"
    "};\n";

static size_t strategies_of(const char *scenario)
{
    return strtoul(expect(0, "gpusync list %s --backend sim | grep ' %s/' | grep -vc broken/",
                          scenario, scenario)
                       .out,
                   NULL, 10);
}

TEST(every_stream_strategy_runs_the_event_camera)
{
    assert_contains(expect(0, EXAMPLE("event_camera.cu") STRESS
                           "stream --workload event_camera.cu --schedules 2")
                        .out,
                    "every result matched the CPU's");
    assert_all_pass("out", strategies_of("stream"));
}

TEST(a_users_barrier_runs_a_users_workload_beside_ours)
{
    expect(0, EXAMPLE("heat.cu") EXAMPLE("my_barrier.cu") STRESS
           "'barrier/*[!w]' --workload heat.cu --strategy my_barrier.cu");
    // With mine, and less dataflow and those that need the PTX front end.
    assert_all_pass("out", strategies_of("barrier") - (has_toolkit() ? 2 : 0));
    assert_string_equal(member_text(saved_case("out", "mine"), "source"), "my_barrier.cu");
    expect(0, "sed -i 's/reference(/unused(/' heat.cu");
    assert_contains(expect(0, STRESS "barrier/grid-sync --workload heat.cu").out,
                    "that of relaunch, since the workload has no reference");
}

TEST(without_its_acquire_the_example_barrier_races_at_named_lines)
{
    expect(0, "mkdir 'a $b' && sed '/; .. the acquire/d' "
              "\"$GPUSYNC_SOURCE\"/examples/my_barrier.cu >'a $b/mine.cu'");
    AUTO_FREE char *cache_beside_it = text_format("%s/work/a $b/cache", getenv("SANDBOX"));
    setenv("XDG_CACHE_HOME", cache_beside_it, true);
    const char *out = expect(1, STRESS "barrier/mine --strategy \"$PWD\"/'a $b/mine.cu'").out;
    assert_contains(out, "barrier/mine: race: ");
    assert_contains(out, "no acquire");
    const char *first = strstr(out, "at   bench/barrier/steps.h:");
    assert_non_null(first);
    const char *second = strstr(first + 1, "at   bench/barrier/steps.h:");
    assert_non_null(second);
    assert_memory_not_equal(first, second, strcspn(first, "\n"));
    assert_lacks(contents("out/results.json"), getenv("SANDBOX"));
    assert_lacks(expect(1, "%s", strstr(out, "replay: ") + strlen("replay: ")).err, "Compiling");
}

TEST(state_headers_and_macros_reach_the_workload_and_the_build_is_cached)
{
    put_file("sum.cu", running_sum);
    expect(0, "mkdir 'my headers' && echo '#define GAIN 3' >'my headers/gain.h'");
    const char *command =
        STRESS "stream/tagged --workload sum.cu -I 'my headers' '-DCPU_GAIN=(1, 3)'";
    assert_contains(expect(0, "%s", command).err, "Compiling sum.cu");
    assert_lacks(expect(0, "touch sum.cu && %s", command).err, "Compiling");
    expect(0, "echo '#define GAIN 4' >'my headers/gain.h'");
    assert_contains(expect(1, "%s", command).out, "wrong: packet 0, transform 0, word 0");
    assert_contains(expect(0, STRESS "stream/tagged --workload sum.cu -I 'my headers'").out,
                    "that of relaunch, since the workload has no reference");
}

TEST(a_crash_or_a_hang_in_their_code_is_a_verdict)
{
    expect(0, EXAMPLE("my_barrier.cu") "sed 's/store_relaxed<device_scope>(arrived, "
                                       "0)/arrived[4096] = 0/' my_barrier.cu >crash.cu && "
                                       "sed 's/gridDim.x - 1/gridDim.x/; s/\"mine\"/\"stuck\"/' "
                                       "my_barrier.cu >hang.cu");
    const char *out = expect(1, STRESS "barrier/tree --strategy crash.cu --strategy hang.cu").out;
    assert_contains(out, "barrier/mine: error");
    assert_contains(out, "barrier/stuck: hang");
    assert_contains(out, " hang.cu:");
    assert_string_equal(member_text(saved_case("out", "tree"), "verdict"), "pass");
}

TEST(mistakes_are_named)
{
    put_file("bad.cu", "\n\nint number = undeclared;\n");
    assert_contains(expect(2, STRESS "barrier --strategy bad.cu").err, "bad.cu:3:");
    put_file("empty.cu", "int number;\n");
    assert_contains(expect(2, STRESS "barrier --strategy empty.cu").err, "has no strategy");
    assert_contains(
        expect(2, STRESS "barrier --strategy \"$GPUSYNC_SOURCE\"/strategies/lock/ticket.cu").err,
        "there is already a strategy lock/ticket");
    assert_contains(expect(2, EXAMPLE("my_barrier.cu") STRESS "lock --strategy my_barrier.cu").err,
                    "barrier, which is not selected");
    expect_refusal(STRESS "barrier --strategy absent.cu", "absent.cu: No such file");
    expect_refusal(STRESS "lock --workload bad.cu", "select only stream or pipeline or barrier");
    expect_refusal(STRESS "stream --workload bad.cu -I absent", "headers in absent");
    expect_refusal(STRESS "stream -DX", "-D and -I are for");
}

TEST(the_stand_alone_example_is_short_and_has_no_race)
{
    expect(0, EXAMPLE("stream_packets.cu") "test $(wc -l <stream_packets.cu) -lt 80 && "
                                           "sed -i 's/blocks = 60/blocks = 3/; s/packets = "
                                           "20000/packets = 6/' stream_packets.cu && "
                                           "gpusync check --front-end source stream_packets.cu "
                                           "--schedules 30");
}

static const char plain_workload[] =
    "#include <gain.h>\n"
    "#include <stdlib.h>\n"
    "#include <unistd.h>\n"
    "struct workload {\n"
    "    using result = uint32_t;\n"
    "    __device__ static result transform(const uint32_t *, uint32_t, uint32_t) { return GAIN; "
    "}\n"
    "    static result reference(const uint32_t *, uint32_t, uint32_t) { return 3; }\n"
    "    static void generate(uint32_t *, uint32_t, uint64_t) {\n"
    "        if (const char *how = getenv(\"LEAVE\")) *how == '_' ? _exit(0) : exit(0);\n"
    "    }\n"
    "};\n";

TEST(leaving_early_is_no_pass_and_a_new_header_is_noticed)
{
    put_file("a.cu", plain_workload);
    expect(0, "mkdir first second && echo '#define GAIN 3' >second/gain.h");
    const char *command = STRESS "stream/relaunch --workload a.cu -I first -I second";
    expect(0, "%s", command);
    assert_contains(expect(1, "LEAVE=exit %s", command).out,
                    "called exit(0) before its data had been checked");
    assert_contains(expect(1, "LEAVE=_exit %s", command).out, "called exit(0)");
    assert_contains(expect(1, "echo '#define GAIN 4' >first/gain.h && %s", command).out, "wrong");
}

TEST(odd_names_reach_the_results_and_the_replay)
{
    expect(0, "sed '/; .. the acquire/d; s/\"mine\"/\"my [1]; $x\"/' "
              "\"$GPUSYNC_SOURCE\"/examples/my_barrier.cu >\"$(printf 'caf\\351.cu')\"");
    expect(1, STRESS "'barrier/my*' --strategy caf*.cu -DDATA=\"\\\"$PWD/a b/data.bin\\\"\"");
    assert_lacks(contents("out/results.json"), getenv("SANDBOX"));
    json_t *result = saved_case("out", "my [1]; $x");
    assert_string_equal(member_text(result, "source"), "caf\\xe9.cu");
    assert_contains(member_text(result, "replay"), "'DATA=\"data.bin\"'");
    assert_contains(expect(1, "%s", member_text(result, "replay")).out, "race");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SANDBOX(every_stream_strategy_runs_the_event_camera),
        IN_SANDBOX(a_users_barrier_runs_a_users_workload_beside_ours),
        IN_SANDBOX(without_its_acquire_the_example_barrier_races_at_named_lines),
        IN_SANDBOX(state_headers_and_macros_reach_the_workload_and_the_build_is_cached),
        IN_SANDBOX(a_crash_or_a_hang_in_their_code_is_a_verdict),
        IN_SANDBOX(mistakes_are_named),
        IN_SANDBOX(the_stand_alone_example_is_short_and_has_no_race),
        IN_SANDBOX(leaving_early_is_no_pass_and_a_new_header_is_noticed),
        IN_SANDBOX(odd_names_reach_the_results_and_the_replay),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
