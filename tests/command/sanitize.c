// The supervisor's side of `sanitize` and of stress on a GPU, with the toy worker and a mock tool.
#include "testing.h"

// Its racecheck objects to any process that ran `twin`, and WITH too if that is set.
static void install_mock_sanitizer(void)
{
    put_file("mock",
             "#!/bin/bash\n"
             "[ $1 = --version ] && exit\n"
             "log=$(sed -E 's/%([^%]|(%))/\\2/g' <<<${3#*=}); rm -f visits; echo '========= "
             "COMPUTE-SANITIZER' >$log\n"
             "\"${@: -1}\"\n"
             "[ $2 = racecheck ] && grep -q twin visits && grep -q \"$WITH\" visits || exit 0\n"
             "echo ========= ${REPORT:-Error: Race reported in toy.cu:7} >>$log; exit 99\n");
    expect(0, "chmod +x mock && mv mock ../bin/compute-sanitizer");
}

TEST(a_finding_is_put_down_to_its_own_case_and_tool)
{
    install_mock_sanitizer();
    const char *out =
        expect(1, "toy-gpusync sanitize -o out >table; status=$?; tr -s ' ' <table; exit $status")
            .out;
    assert_contains(out, "strategy memcheck racecheck synccheck initcheck\n"
                         "slow pass pass pass pass\n"
                         "quick pass pass pass pass\n"
                         "twin pass race pass pass\n"
                         "needy skipped skipped skipped skipped\n");
    assert_contains(out, "toy/twin: race: Error: Race reported in toy.cu:7");
    assert_string_equal(expect(0, "ls out").out, "racecheck-10.log\nreport.html\nresults.json\n");
    assert_lacks(contents("out/results.json"), "us_per_datum");
}

TEST(a_finding_that_does_not_come_again_is_no_pass)
{
    install_mock_sanitizer();
    const char *out = expect(3, "WITH=quick toy-gpusync sanitize --tool racecheck -o out").out;
    assert_contains(out, "toy/twin: inconclusive: racecheck objected to one of 2 cases");
    assert_contains(out, "Race reported in toy.cu:7");
    assert_contains(contents("out/racecheck-from-2.log"), "Race reported in toy.cu:7");

    out = expect(1, "touch fail-once && toy-gpusync sanitize --tool memcheck").out;
    assert_contains(out, "toy/twin: wrong: only this once");
    assert_lacks(out, "inconclusive");
}

TEST(a_strategy_that_asks_for_it_shares_no_process)
{
    install_mock_sanitizer();
    expect(0, "WITH=slow toy-gpusync sanitize --tool racecheck");
}

TEST(only_the_tools_own_refusal_is_a_skip)
{
    install_mock_sanitizer();
    expect(3,
           "REPORT='Error: Device not supported' toy-gpusync sanitize toy/twin --tool racecheck");
    expect(1, "REPORT='Program hit error 801 due to operation not supported' toy-gpusync sanitize "
              "toy/twin --tool racecheck");
}

TEST(a_timeout_ends_the_tool_and_its_target)
{
    install_mock_sanitizer();
    assert_contains(
        expect(1, "toy-gpusync sanitize toy/broken/freeze --tool memcheck --timeout 1 -o out").out,
        "hang");
    expect(1, "sleep 0.2; grep -qs '^State:.[RSD]' /proc/$(cut -d' ' -f1 visits)/status || exit 1");
}

TEST(a_missing_tool_is_no_answer)
{
    assert_contains(expect(3, "PATH=$SANDBOX/bin toy-gpusync sanitize").err, "CUDA Toolkit");
    expect_refusal("toy-gpusync sanitize --tool valgrind", "memcheck, racecheck");
}

TEST(stress_goes_on_until_a_finding_and_gives_its_rate_and_command)
{
    const char *out = expect(1, "toy-gpusync stress toy/broken/late --duration 1m").out;
    assert_contains(out, "rate: one trial in 3");
    assert_contains(
        out,
        "replay: gpusync stress toy/broken/late --backend cuda --seed 3 -a size=1 -a colour=blue");
    expect(0, "toy-gpusync stress toy/broken/late --controls");
    expect(1, "toy-gpusync stress toy/broken/late --controls --seed 4 --duration 10ms");
}

TEST(the_tools_own_failure_is_no_answer)
{
    install_mock_sanitizer();
    assert_contains(expect(3, "REPORT='Internal Sanitizer Error: out of memory' toy-gpusync "
                              "sanitize toy/twin toy/quick --tool racecheck")
                        .out,
                    "toy/twin: inconclusive: compute-sanitizer failed: Internal Sanitizer Error");
    put_file("mock", "#!/bin/sh\n[ $1 = --version ] || exit 255\n");
    assert_contains(expect(3, "chmod +x mock && mv mock ../bin/compute-sanitizer && toy-gpusync "
                              "sanitize toy/twin toy/quick")
                        .out,
                    "it did not start the worker");
}

TEST(a_fault_in_a_graph_counts_only_if_the_tool_names_the_access)
{
    install_mock_sanitizer();
    expect(1, "TOY_FAULT='(cudaErrorIllegalAddress)' toy-gpusync sanitize toy/twin");
    setenv("TOY_GRAPHS", "1", true);
    assert_contains(expect(3, "REPORT='Program hit cudaErrorIllegalAddress (error 700)' "
                              "toy-gpusync sanitize toy/twin --tool racecheck")
                        .out,
                    "toy/twin: inconclusive: compute-sanitizer failed: it met an illegal address");
    assert_contains(expect(3, "TOY_FAULT='illegal (cudaErrorIllegalAddress)' toy-gpusync sanitize "
                              "toy/twin toy/quick --tool initcheck")
                        .out,
                    "names no access");
    expect(1, "REPORT='Invalid __global__ read of size 4' "
              "toy-gpusync sanitize toy/twin --tool racecheck");
    expect(1, "TOY_FAULT='(cudaErrorAssert)' toy-gpusync sanitize toy/twin --tool initcheck");
    unsetenv("TOY_GRAPHS");
}

TEST(a_percent_sign_in_the_folder_is_no_pattern)
{
    install_mock_sanitizer();
    assert_contains(expect(1, "toy-gpusync sanitize toy/twin --tool racecheck -o 100%%p").out,
                    "race");
    assert_contains(contents("100%p/racecheck-1.log"), "Race reported");
}

TEST(a_slow_wait_on_a_shared_gpu_is_no_finding)
{
#define STRESS_TWIN "%s TOY_WAIT_NS=%d000000000 toy-gpusync stress toy/twin --duration 1m"
    assert_contains(expect(3, STRESS_TWIN, "TOY_BUSY=1", 2).out,
                    "waited too long, but another process had the GPU too");
    expect(3, STRESS_TWIN, "TOY_BUSY=1 TOY_FULL=1", 2);
    assert_contains(expect(1, STRESS_TWIN, "TOY_BUSY=1", 20).out, "toy/twin: hang");
    assert_contains(expect(1, STRESS_TWIN, "", 2).out, "toy/twin: hang");
}

TEST(nor_is_it_one_when_timed_or_sanitized)
{
#define SLOW_WAIT "TOY_WAIT_NS=20000000000 toy-gpusync %s toy/quick toy/twin --seed 2"
    install_mock_sanitizer();
    const char *out = expect(3, "TOY_BUSY=1 " SLOW_WAIT, "run -o out").out;
    assert_contains(out, "toy/twin: inconclusive: block 0 waited too long, but another process");
    assert_string_equal(expect(0, "grep -c '\"us_per_datum\": *{' out/results.json").out, "1\n");
    expect(1, SLOW_WAIT, "run");
    assert_contains(expect(3, "TOY_BUSY=1 " SLOW_WAIT, "sanitize --tool memcheck").out,
                    "toy/twin: inconclusive: block 0 waited too long, but another process");
    expect(1, SLOW_WAIT, "sanitize --tool memcheck");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SANDBOX(a_finding_is_put_down_to_its_own_case_and_tool),
        IN_SANDBOX(a_finding_that_does_not_come_again_is_no_pass),
        IN_SANDBOX(a_strategy_that_asks_for_it_shares_no_process),
        IN_SANDBOX(only_the_tools_own_refusal_is_a_skip),
        IN_SANDBOX(a_timeout_ends_the_tool_and_its_target),
        IN_SANDBOX(a_missing_tool_is_no_answer),
        IN_SANDBOX(stress_goes_on_until_a_finding_and_gives_its_rate_and_command),
        IN_SANDBOX(the_tools_own_failure_is_no_answer),
        IN_SANDBOX(a_fault_in_a_graph_counts_only_if_the_tool_names_the_access),
        IN_SANDBOX(a_percent_sign_in_the_folder_is_no_pattern),
        IN_SANDBOX(a_slow_wait_on_a_shared_gpu_is_no_finding),
        IN_SANDBOX(nor_is_it_one_when_timed_or_sanitized),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
