#include "testing.h"

// Each case is a strategy's name, its verdict, and its low, median and high times.
static void put_results(const char *path, const char *gpu, const char *const (*cases)[3])
{
    AUTO_FREE char *list = NULL;
    for (; **cases; cases++) {
        double us[3] = {0};
        assert_int_equal(sscanf((*cases)[2], "%lf %lf %lf", &us[0], &us[1], &us[2]), 3);
        text_append(
            &list, ",",
            "{\"scenario\": \"s\", \"strategy\": \"%s\", \"verdict\": \"%s\", \"axes\": {}, "
            "\"us_per_datum\": {\"low\": %g, \"median\": %g, \"high\": %g}}",
            (*cases)[0], (*cases)[1], us[0], us[1], us[2]);
    }
    AUTO_FREE char *text = text_format(
        "{\"format\": 1, \"environment\": {\"gpu\": \"%s\"}, \"cases\": [%s]}", gpu, list);
    put_file(path, text);
}

#define COMPARE "gpusync compare old new %s >table; status=$?; tr -s ' ' <table; exit $status"

TEST(each_case_is_judged_by_its_intervals)
{
    put_results("old", "A",
                (const char *const[][3]){{"same", "pass", "99 100 101"},
                                         {"slow", "pass", "99 100 101"},
                                         {"fast", "pass", "99 100 101"},
                                         {"noisy", "pass", "70 100 130"},
                                         {"gone", "pass", "1 1 1"},
                                         {0}});
    put_results("new", "B",
                (const char *const[][3]){{"same", "pass", "101 102 103"},
                                         {"slow", "pass", "129 130 131"},
                                         {"fast", "pass", "49 50 51"},
                                         {"noisy", "pass", "100 130 160"},
                                         {"come", "pass", "1 1 1"},
                                         {0}});
    struct outcome outcome = expect(1, COMPARE, "");
    assert_contains(outcome.out, "s/same the same 100 us 102 us +2.0%\n"
                                 "s/slow SLOWER 100 us 130 us +30.0%\n"
                                 "s/fast faster 100 us 50.0 us -50.0%\n"
                                 "s/noisy too noisy to tell 100 us 130 us +30.0%\n"
                                 "s/gone only in OLD - - -\n"
                                 "s/come only in NEW - - -\n");
    assert_contains(outcome.err, "the gpu differs: A, then B");
    expect(0, COMPARE, "--threshold 40");
}

TEST(a_worse_verdict_is_a_regression_and_nothing_shared_is_no_answer)
{
    put_results("old", "A", (const char *const[][3]){{"one", "pass", "1 1 1"}, {0}});
    put_results("new", "A", (const char *const[][3]){{"one", "hang", "1 1 1"}, {0}});
    assert_contains(expect(1, COMPARE, "").out, "WORSE: pass, then hang");
    expect(0, "gpusync compare new old");
    put_results("new", "A", (const char *const[][3]){{"other", "pass", "1 1 1"}, {0}});
    expect(3, COMPARE, "");
    expect_refusal("gpusync compare old", "two results files");
    expect_refusal("gpusync compare old absent", "absent: No such file");
}

TEST(cases_of_a_sweep_are_matched_by_their_axes)
{
    expect(0, "toy-gpusync run toy/slow -a size=1,2 -o old && toy-gpusync run toy/slow -a size=2,3 "
              "-o new");
    const char *out = expect(0, COMPARE, "").out;
    assert_contains(out, "toy/slow size=1 KiB only in OLD");
    assert_contains(out, "toy/slow size=2 KiB the same");
}

// Compares one case that has these members beside its time of 1 us, before and after.
static const char *compare_with(int code, const char *before, const char *after)
{
    for (int is_new = 0; is_new < 2; is_new++) {
        AUTO_FREE char *text =
            text_format("{\"format\": 1, \"cases\": [{\"scenario\": \"s\", \"strategy\": \"one\", "
                        "\"verdict\": \"pass\", \"axes\": {}, "
                        "\"us_per_datum\": {\"low\": 1, \"median\": 1, \"high\": 1}, %s}]}",
                        is_new ? after : before);
        put_file(is_new ? "new" : "old", text);
    }
    return expect(code, COMPARE, "").out;
}

#define TIME(us)                                                                                   \
    "\"processes\": 5, \"us_per_datum\": {\"low\": " us ", \"median\": " us ", \"high\": " us "}"
#define MISSES(count)                                                                              \
    "\"deadline\": {\"count\": 1000, \"misses\": " count ", \"longest_run\": " count "}"
#define P99(us, beyond)                                                                            \
    "\"latency_us\": {\"p50\": 5, \"p99\": " us ", \"tail\": [[0.005, " beyond "]]}"

TEST(a_change_beyond_the_noise_fails_in_any_figure)
{
    assert_contains(compare_with(1, TIME("1"), TIME("100")), "SLOWER");
    assert_contains(compare_with(0, TIME("1"), TIME("1.3")), "too noisy");
    assert_contains(compare_with(1, MISSES("0"), MISSES("500")), "deadline misses MORE 0% 50%");
    compare_with(0, MISSES("0"), MISSES("3"));
    assert_contains(compare_with(1, P99("10", "12"), P99("40", "50")), "p99 latency SLOWER");
    compare_with(0, P99("10", "45"), P99("40", "50"));
}

TEST(what_new_did_not_check_is_no_pass)
{
    put_results("old", "A", (const char *const[][3]){{"one", "pass", "1 1 1"}, {0}});
    put_results("new", "A",
                (const char *const[][3]){{"one", "pass", "1 1 1"}, {"two", "wrong", "1 1 1"}, {0}});
    assert_contains(expect(1, COMPARE, "").out, "only in NEW, and wrong");
    put_results("new", "A", (const char *const[][3]){{"one", "skipped", "1 1 1"}, {0}});
    expect(3, COMPARE, "");
    expect(3, "gpusync compare new new");
    expect(0, "sed 's/\"format/\"complete\": false, &/' old >new");
    assert_contains(expect(3, COMPARE, "").out, "NEW is incomplete");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SANDBOX(each_case_is_judged_by_its_intervals),
        IN_SANDBOX(a_worse_verdict_is_a_regression_and_nothing_shared_is_no_answer),
        IN_SANDBOX(cases_of_a_sweep_are_matched_by_their_axes),
        IN_SANDBOX(a_change_beyond_the_noise_fails_in_any_figure),
        IN_SANDBOX(what_new_did_not_check_is_no_pass),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
