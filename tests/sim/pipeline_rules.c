// Workloads that break a rule of the pipeline's contract are told which; on the simulator.
#include "testing.h"

#define STRESS "gpusync stress --backend sim --front-end source --schedules 4 -o out --overwrite "
#define WINDOWS "cp \"$GPUSYNC_SOURCE\"/tests/programs/windows.cu . && "
#define BREAKING STRESS "--workload \"$GPUSYNC_SOURCE\"/tests/programs/breaks_a_rule.cu "

TEST(a_block_that_reads_more_than_it_says_is_caught)
{
    expect(0, WINDOWS STRESS
           "pipeline/dataflow pipeline/tagged --workload windows.cu -a depth=1,4 --schedules 30");
    assert_all_pass("out", 4);
    assert_contains(expect(1, "sed -i 's/{block.index, 2}/{block.index, 1}/' windows.cu && " STRESS
                              "pipeline/dataflow --workload windows.cu --schedules 30")
                        .out,
                    "pipeline/dataflow: ");
}

TEST(a_race_on_data_beside_the_outputs_names_the_rule)
{
    const char *out =
        expect(1, BREAKING "pipeline/tagged pipeline/grid-sync -DSIDE_BUFFER --schedules 30").out;
    assert_contains(out, "pipeline/tagged: race");
    assert_contains(out, "rule: Only the data that stages declare are ordered");
    assert_contains(contents("out/report.html"), "<p>Only the data that stages declare");
    assert_string_equal(member_text(saved_case("out", "grid-sync"), "verdict"), "pass");
}

TEST(only_a_workload_that_states_the_rule_can_be_advised_to_rely_on_it)
{
    expect(
        0, WINDOWS STRESS
        "pipeline/tagged pipeline/dataflow pipeline/grid-sync --workload windows.cu --schedules 1");
    assert_contains(member_text(saved_case("out", "tagged"), "unstated"), "passes_only_outputs");
    assert_non_null(member_text(saved_case("out", "dataflow"), "unstated"));
    assert_null(member_text(saved_case("out", "grid-sync"), "unstated"));
    expect(0, STRESS "pipeline/tagged pipeline/dataflow -a workload=optics,decode --schedules 1");
    assert_lacks(contents("out/results.json"), "unstated");
}

TEST(a_graph_that_fails_says_what_capture_asks_of_a_stage)
{
    expect(1, BREAKING "pipeline/relaunch pipeline/graph -a frames=20");
    assert_string_equal(member_text(saved_case("out", "relaunch"), "verdict"), "pass");
    assert_contains(member_text(saved_case("out", "graph"), "rule"), "freezes the arguments");
    expect(1, "WAITS=1 " BREAKING "pipeline/relaunch pipeline/graph");
    assert_string_equal(member_text(saved_case("out", "relaunch"), "verdict"), "pass");
    assert_contains(member_text(saved_case("out", "graph"), "rule"), "must not wait for the GPU");
}

TEST(what_does_not_fit_is_skipped_with_the_numbers)
{
    assert_contains(
        expect(3, WINDOWS STRESS
               "pipeline/tagged --workload windows.cu -DEACH=6000 -a transport=in-place")
            .out,
        "up to 65536 bytes between stages, not 72000");
    assert_contains(expect(3, STRESS "pipeline/graph --workload windows.cu -DSHARED=1000000").out,
                    "a block needs 1000000 bytes of shared memory");
}

TEST(a_wrong_signature_says_what_was_expected)
{
    const char *err =
        expect(
            2, WINDOWS
            "sed -i 's/reads(gpusync::stage_block block)/reads(gpusync::stage_block block, int)/; "
            "s/reference(const uint32_t \\*, /reference(/' windows.cu && " STRESS
            "pipeline/graph --workload windows.cu")
            .err;
    assert_contains(err, "expected: __device__ gpusync::block_range reads(");
    assert_contains(err, "expected: static void reference(");
    assert_contains(expect(2, "sed 's/^struct workload {/& static void setup();/' "
                              "\"$GPUSYNC_SOURCE\"/examples/heat.cu >heat.cu && " STRESS
                              "barrier/tree --workload heat.cu")
                        .err,
                    "expected: static data setup(");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SANDBOX(a_block_that_reads_more_than_it_says_is_caught),
        IN_SANDBOX(a_race_on_data_beside_the_outputs_names_the_rule),
        IN_SANDBOX(only_a_workload_that_states_the_rule_can_be_advised_to_rely_on_it),
        IN_SANDBOX(a_graph_that_fails_says_what_capture_asks_of_a_stage),
        IN_SANDBOX(what_does_not_fit_is_skipped_with_the_numbers),
        IN_SANDBOX(a_wrong_signature_says_what_was_expected),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
