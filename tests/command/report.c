// Plots and pages, from our own results and from files that were damaged or made to hurt.
#include "report/gnuplot.h"
#include "testing.h"

#include <unistd.h>

static const char least_results[] =
    "{\"format\": 1, \"cases\": [{\"scenario\": \"stream\", \"strategy\": \"mine\", \"axes\": {},\n"
    "\"verdict\": \"pass\", \"us_per_datum\": {\"median\": 2, \"low\": 1, \"high\": 3}}]}\n";

TEST(a_sweep_gets_every_plot_in_one_page)
{
    const char *table = expect(0, "toy-gpusync run -a 'size=[1,64]' -a colour=red,blue "
                                  "-a 'knob=[0:2]' -o out")
                            .out;
    assert_string_equal(expect(0, "gpusync report out -o again").out, table);
    expect(0, "for plot in comparison latency time-by-size latency-by-size time-by-colour "
              "time-by-knob; do grep -q quick again/toy-$plot.svg && "
              "head -c 4 again/toy-$plot.png | grep -q PNG || exit; done");
    assert_contains(contents("again/toy-time-by-size.svg"), "size of each thing");
    assert_contains(contents("again/toy-time-by-size.svg"), "64 KiB");
    assert_contains(contents("again/toy-time-by-knob.svg"), "knob: its own");
    assert_contains(contents("again/toy-latency-by-size.svg"), "floor: round trip + bytes");
    assert_lacks(contents("again/toy-latency-by-knob.svg"), "limit");
    assert_string_equal(expect(0, "grep -c 'src=\"data:image/svg' again/report.html").out, "11\n");
    assert_string_equal(expect(0, "grep -c -e src= -e href=\\\" again/report.html").out, "11\n");
}

TEST(a_file_needs_only_the_documented_keys)
{
    put_file("a.json", least_results);
    const char *table = expect(0, "gpusync report a.json").out;
    assert_contains(table, "1.00-3.00");
    assert_contains(contents("stream-comparison.svg"), "mine");
    expect(0, "printf '\\357\\273\\277' >windows.json && sed 's/$/\\r/; s/: 1,/: 1.0,/' a.json "
              ">>windows.json");
    assert_string_equal(expect(0, "gpusync report windows.json").out, table);
}

TEST(a_pipeline_gets_a_timeline_and_its_lines_to_take_home)
{
    put_file("a.json", least_results);
    expect(
        0,
        "sed -i 's/\"verdict\"/\"timeline_us\": [[0, 1, 2, 3], null, [4, 6, 5, 7], \"damaged\"], "
        "\"take_home\": [\"#include <mine>\", 7], \"latency_us\": {\"p50\": 9}, &/' a.json");
    assert_contains(expect(0, "gpusync report a.json").out,
                    "your own program:\n    #include <mine>\n");
    assert_contains(contents("stream-timeline.svg"), "mine");
    assert_contains(contents("report.html"), "<pre>#include &#60;mine&#62;");
}

TEST(the_timeline_names_its_stages_as_text)
{
    put_file("a.json", least_results);
    json_auto_t *results = json_load_file("a.json", 0, NULL);
    json_object_update_new(json_array_get(json_object_get(results, "cases"), 0),
                           json_pack("{s:[[i, i, i, i], [i, i, i, i], [i, i, i, i]], s:[s, s, i]}",
                                     "timeline_us", 0, 0, 1, 1, 1, 1, 90, 90, 90, 90, 99, 99,
                                     "stage_names", "brief_one",
                                     "`touch $SANDBOX/ran`<script>\"%n\n", 7));
    put_file("a.json", json_dumps(results, 0));
    expect(0, "gpusync report a.json");
    const char *plot = contents("stream-timeline.svg");
    assert_contains(plot, "1  brief_one"); // in the key, since its box is too small
    assert_contains(plot, ">`touch $SANDBOX/ran`&lt;script>'%n");
    assert_int_not_equal(access("../ran", F_OK), 0);
}

TEST(an_overloaded_strategy_puts_the_bars_on_a_log_scale)
{
    expect(0, "toy-gpusync run toy/slow toy/quick --repetitions 1 -o out");
    assert_lacks(contents("out/toy-comparison.svg"), "log scale");
    json_t *results = saved_results("out");
    json_object_set_new(
        json_object_get(json_array_get(json_object_get(results, "cases"), 0), "latency_us"), "p99",
        json_real(5000));
    put_file("a.json", json_dumps(results, 0));
    expect(0, "gpusync report a.json");
    assert_contains(contents("toy-comparison.svg"), "(p50 / p99), log scale");
    assert_lacks(contents("toy-comparison.svg"), "interval), log scale");
}

TEST(names_from_a_file_stay_text)
{
    const char *name =
        "../`touch $SANDBOX/ran`<script>\";system('touch $SANDBOX/ran')\\\n\t\033[2J%n";
    json_t *cases = json_array();
    for (int size = 1; size <= 2; size++)
        json_array_append_new(
            cases, json_pack("{s:s, s:s, s:s, s:{s:o}, s:{s:i, s:i, s:i}, s:{s:i, s:[[i, i]]}}",
                             "scenario", name, "strategy", name, "verdict", "pass", "axes", name,
                             json_sprintf("%s%d", name, size), "us_per_datum", "median", 1, "low",
                             1, "high", 1, "latency_us", "p50", 1, "tail", 1, 1));
    put_file("a.json", json_dumps(json_pack("{s:i, s:{s:s}, s:o}", "format", 1, "environment",
                                            "gpu", name, "cases", cases),
                                  0));
    assert_lacks(expect(0, "gpusync report a.json -o out").out, "\033");
    assert_int_not_equal(access("../ran", F_OK), 0);
    assert_string_equal(expect(0, "ls").out, "a.json\nout\n");
    assert_lacks(expect(0, "cat out/*.html out/*.svg").out, "<script");
    assert_contains(expect(0, "cat out/*comparison.svg").out, "`touch");
}

TEST(other_formats_keep_the_figures_and_names_as_text)
{
    put_file("a.json", least_results);
    expect(0, "sed -i 's/mine/=A1|<b>\\\\\"/' a.json");
    assert_string_equal(expect(0, "gpusync report a.json --format csv").out,
                        "\"scenario\",\"strategy\",\"verdict\",\"us_per_datum.median\",\"us_per_"
                        "datum.low\",\"us_per_datum.high\"\n"
                        "\"stream\",\"'=A1|<b>\"\"\",\"pass\",2,1,3\n");
    assert_contains(expect(0, "gpusync report a.json --format markdown").out,
                    "| 1 | =A1\\|\\<b\\>\" | 2.00 | 1.00-3.00 | pass |\n");
    expect(0, "gpusync report a.json --format gbench -o out");
    json_t *entry = json_array_get(
        json_object_get(json_load_file("out/gbench.json", 0, NULL), "benchmarks"), 0);
    assert_string_equal(member_text(entry, "name"), "stream/=A1|<b>\"");
    assert_float_equal(member_number(entry, "real_time"), 2, 0);
}

TEST(a_damaged_file_is_refused_by_name)
{
    static const char *const damage[][2] = {
        {"head -c 60", "bad.json is cut short"},
        {"head -c 0", "bad.json is cut short"},
        {"sed 's/\"format\": 1/\"format\": 2/'", "bad.json has format 2, from a newer gpusync"},
        {"sed s/cases/benchmarks/", "bad.json is not a gpusync results file"},
        {"sed s/pass/great/", "bad.json, case 1: its verdict"},
        {"sed 's/\"low\": 1/\"low\": 9/'", "low <= median <= high"},
        {"iconv -t UTF-16", "bad.json is not UTF-8"},
    };
    put_file("good.json", least_results);
    for (size_t i = 0; i < COUNT_OF(damage); i++) {
        expect(0, "%s <good.json >bad.json", damage[i][0]);
        expect_refusal("gpusync report good.json bad.json", damage[i][1]);
    }
    expect_refusal("gpusync report absent.json", "absent.json: No such file");
    expect_refusal("gpusync report /dev/zero", "limit of 32 MiB");
    assert_int_not_equal(access("report.html", F_OK), 0);
}

TEST(the_published_results_open)
{
    assert_contains(
        expect(0, "gpusync report \"$GPUSYNC_SOURCE\"/results/*/results.json -o out").out,
        "tagged");
}

TEST(an_earlier_file_opens_whole_and_matches_todays_cases)
{
    expect(0, "cp \"$GPUSYNC_SOURCE\"/tests/results/before-deadlines.json old.json");
    assert_string_equal(expect(0, "gpusync report old.json -o out | grep -c ' pass '").out, "31\n");
    const char *out = expect(0, "gpusync compare old.json \"$GPUSYNC_SOURCE\"/results/h200 "
                                "--threshold 1000 | awk '/only in OLD/ {print $1}'")
                          .out;
    assert_string_equal(out, "barrier/sharded\n"); // whose `settle` has become automatic
}

TEST(a_strategy_keeps_its_colour_and_misses_get_a_plot)
{
    expect(0, "toy-gpusync run toy/quick -a deadline=1,3 -o alone && toy-gpusync run toy/quick "
              "toy/twin -o both");
    const char *colours = "grep -oP 'polygon fill = .\\Krgb\\([ 0-9,]+\\)' %s/toy-comparison.svg | "
                          "sort -u >%s.colours";
    expect(0, colours, "alone", "alone");
    expect(0, colours, "both", "both");
    assert_string_equal(expect(0, "comm -23 alone.colours both.colours").out, "");
    assert_string_equal(expect(0, "comm -13 alone.colours both.colours | wc -l").out, "1\n");
    assert_contains(contents("alone/toy-misses-by-deadline.svg"), "that missed the deadline");
}

int main(void)
{
    if (!gnuplot_is_installed())
        return MESON_SKIP;
    const struct CMUnitTest tests[] = {
        IN_SANDBOX(a_sweep_gets_every_plot_in_one_page),
        IN_SANDBOX(a_file_needs_only_the_documented_keys),
        IN_SANDBOX(a_pipeline_gets_a_timeline_and_its_lines_to_take_home),
        IN_SANDBOX(the_timeline_names_its_stages_as_text),
        IN_SANDBOX(an_overloaded_strategy_puts_the_bars_on_a_log_scale),
        IN_SANDBOX(names_from_a_file_stay_text),
        IN_SANDBOX(other_formats_keep_the_figures_and_names_as_text),
        IN_SANDBOX(a_damaged_file_is_refused_by_name),
        IN_SANDBOX(the_published_results_open),
        IN_SANDBOX(an_earlier_file_opens_whole_and_matches_todays_cases),
        IN_SANDBOX(a_strategy_keeps_its_colour_and_misses_get_a_plot),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
