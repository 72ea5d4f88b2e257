// How cases are repeated and recorded, and what a failing one costs.
#include "testing.h"

#include <stdlib.h>

static const char *verdict_of(const char *strategy)
{
    return member_text(saved_case("out", strategy), "verdict");
}

// A worker that was killed and not yet collected counts as gone.
static void assert_no_worker_is_left(void)
{
    expect(0, "for worker in $(cut -d' ' -f1 visits | sort -u); do for try in $(seq 100); do "
              "grep -qs '^State:.[RSD]' /proc/$worker/status || continue 2; sleep 0.1; done; "
              "exit 1; done");
}

TEST(repetitions_are_interleaved_over_six_processes)
{
    expect(0, "toy-gpusync run toy/slow toy/twin -o out");
    assert_string_equal(expect(0, "cut -d' ' -f2 visits | uniq | wc -l").out, "36\n");
    assert_string_equal(expect(0, "sort visits | uniq -c | awk '{printf $1}'").out, "333333333333");
    assert_no_worker_is_left();
}

TEST(results_hold_medians_percentiles_and_the_floor)
{
    expect(0, "toy-gpusync run toy/slow -a size=2 -o \"$PWD/out\"");
    json_t *slow = saved_case("out", "slow");
    assert_string_equal(
        json_dumps(json_object_get(slow, "us_per_datum"), JSON_REAL_PRECISION(6)),
        "{\"median\": 8.0095, \"low\": 8.002, \"high\": 8.017, \"process_medians\": "
        "[8.002, 8.005, 8.008, 8.011, 8.014, 8.017]}");
    assert_string_equal(json_dumps(json_object_get(slow, "axes"), 0),
                        "{\"size\": 2, \"colour\": \"blue\"}");
    json_t *latency = json_object_get(slow, "latency_us");
    assert_int_equal(member_integer(latency, "count"), 1800);
    assert_float_equal(member_number(latency, "p50"), 16.066, 0.064);
    assert_float_equal(member_number(latency, "max"), 16.135, 0.0001);
    assert_true(json_is_number(json_object_get(latency, "p99")));
    assert_true(json_is_null(json_object_get(latency, "p99.9")));

    json_t *results = saved_results("out");
    assert_float_equal(member_number(json_object_get(results, "floors_us"), "toy_floor"), 0.5, 0);
    assert_float_equal(member_number(json_object_get(results, "floors_us"), "toy_mebibyte"), 20, 0);
    assert_string_equal(member_text(json_object_get(results, "environment"), "command"),
                        "gpusync run toy/slow -a size=2");
    assert_lacks(contents("out/results.json"), getenv("SANDBOX"));
}

TEST(an_interval_needs_six_processes_and_gets_more_with_more_repetitions)
{
    assert_contains(expect(0, "toy-gpusync run toy/slow --repetitions 5 -o few").out, "(n=5)");
    expect(0, "rm visits && toy-gpusync run toy/slow --repetitions 31 -o many");
    assert_string_equal(expect(0, "sort -u visits | wc -l").out, "10\n");
    json_t *slow = saved_case("many", "slow");
    assert_int_equal(member_integer(slow, "repetitions"), 31);
    assert_int_equal(member_integer(slow, "processes"), 10);
    assert_int_equal(
        json_array_size(json_object_get(json_object_get(slow, "latency_us"), "process_medians")),
        10);
}

TEST(the_table_is_fastest_first_and_calls_a_tie_a_tie)
{
    assert_contains(expect(0, "toy-gpusync run -o out | tr -s ' '").out,
                    "1= quick blue 1.01 1.00-1.02 3.97x 2.07 2.13 4.14x pass in practice\n"
                    "1= twin blue 1.01 1.00-1.02 3.96x 2.07 2.14 4.14x pass in practice\n"
                    "3 slow blue 4.01 4.00-4.02 1.00x 8.08 8.13 16.2x pass guaranteed\n"
                    "- needy auto - - - - - - skipped in practice\n");
}

TEST(a_failing_case_costs_only_itself_and_has_no_time)
{
    const char *out =
        expect(1, "toy-gpusync run toy/slow 'toy/broken/[cf]*' toy/broken/late --timeout 1 -o out")
            .out;
    assert_string_equal(verdict_of("broken/late"), "wrong");
    assert_string_equal(verdict_of("broken/crash"), "error");
    assert_string_equal(verdict_of("broken/freeze"), "hang");
    assert_contains(out, "toy/broken/late: wrong: expected 1, got 2");
    assert_contains(out, "Segmentation fault");
    assert_null(json_object_get(saved_case("out", "broken/late"), "us_per_datum"));
    assert_int_equal(member_integer(saved_case("out", "slow"), "repetitions"), 18);
    assert_no_worker_is_left();
}

TEST(a_long_step_that_was_announced_is_no_hang)
{
    expect(0, "toy-gpusync run toy/broken/long --timeout 1 --repetitions 1 -o out");
}

TEST(nothing_run_is_no_answer)
{
    assert_contains(expect(3, "toy-gpusync run toy/needy -o out").out, "lacks dynamic parallelism");
}

static void signal_during_a_frozen_case(const char *signal, int code)
{
    expect(code,
           "toy-gpusync run toy/slow toy/broken/freeze --timeout 60 -o out & "
           "until grep -qs freeze visits; do sleep 0.05; done; kill -%s $!; wait $!",
           signal);
    assert_no_worker_is_left();
}

TEST(an_interrupt_keeps_what_was_measured)
{
    signal_during_a_frozen_case("INT", 130);
    assert_all_pass("out", 1);
    assert_true(json_is_false(json_object_get(saved_results("out"), "complete")));
}

TEST(workers_die_with_a_killed_supervisor)
{
    signal_during_a_frozen_case("KILL", 137);
}

TEST(without_gnuplot_results_are_still_saved)
{
    struct outcome outcome = expect(0, "PATH=$SANDBOX/bin toy-gpusync run toy/slow -o 'my run'");
    assert_contains(outcome.out, "slow");
    assert_contains(outcome.err, "gpusync report 'my run'");
    assert_all_pass("my run", 1);
    assert_contains(expect(3, "PATH=$SANDBOX/bin toy-gpusync report 'my run'").err, "gnuplot");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SANDBOX(repetitions_are_interleaved_over_six_processes),
        IN_SANDBOX(results_hold_medians_percentiles_and_the_floor),
        IN_SANDBOX(an_interval_needs_six_processes_and_gets_more_with_more_repetitions),
        IN_SANDBOX(the_table_is_fastest_first_and_calls_a_tie_a_tie),
        IN_SANDBOX(a_failing_case_costs_only_itself_and_has_no_time),
        IN_SANDBOX(a_long_step_that_was_announced_is_no_hang),
        IN_SANDBOX(nothing_run_is_no_answer),
        IN_SANDBOX(an_interrupt_keeps_what_was_measured),
        IN_SANDBOX(workers_die_with_a_killed_supervisor),
        IN_SANDBOX(without_gnuplot_results_are_still_saved),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
