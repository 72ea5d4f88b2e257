// Reports as Chromium lays them out, at the widths of a desktop and a phone.
#include "testing.h"

// In a frame, since a headless window cannot be as narrow as a phone.
static json_t *render(const char *folder, int width)
{
    const char *text =
        expect(0,
               "cat %s/report.html \"$GPUSYNC_SOURCE\"/tests/browser/measure.html >page.html && "
               "echo '<iframe src=page.html width=%d height=800></iframe>' >frame.html && "
               "HOME=$PWD chromium --headless --no-sandbox --disable-gpu "
               "--disable-background-networking "
               "--allow-file-access-from-files --dump-dom frame.html | grep -o '{.*}'",
               folder, width)
            .out;
    json_t *seen = json_loads(text, 0, NULL);
    assert_true(json_is_false(json_object_get(seen, "overflows")));
    assert_true(member_is_true(seen, "answer_is_on_first_screen"));
    assert_int_equal(member_integer(seen, "broken"), 0);
    return seen;
}

TEST(a_report_of_times_renders_with_its_plots)
{
    expect(0, "gpusync report \"$GPUSYNC_SOURCE\"/results/h200/stream-rates -o out");
    assert_true(member_integer(render("out", 1280), "plots") >= 6);
    render("out", 375);
}

TEST(no_column_is_cut_off_at_1200_pixels)
{
    for (const char *const *run =
             (const char *[]){"stream-rates", "stream-isolation", "pipeline-decode", NULL};
         *run; run++) {
        expect(0, "gpusync report \"$GPUSYNC_SOURCE\"/results/h200/%s -o %s", *run, *run);
        assert_int_equal(member_integer(render(*run, 1200), "cut_tables"), 0);
    }
    // On a phone they scroll, which shows that the measure can see it.
    assert_true(member_integer(render("stream-rates", 375), "cut_tables") > 0);
}

TEST(a_finding_renders_with_both_source_lines)
{
    expect(1, "gpusync check --front-end source \"$GPUSYNC_SOURCE\"/examples/last_block.cu -o out");
    assert_int_equal(json_array_size(json_object_get(render("out", 1280), "marked_lines")), 2);
    render("out", 375);
    assert_contains(contents("out/report.html"),
                    "The ordering that is missing</h4>\n<p>no release");
    assert_contains(contents("out/report.html"), "gpusync check --seed");
    assert_lacks(contents("out/results.json"), getenv("GPUSYNC_SOURCE"));
}

int main(void)
{
    if (system("command -v chromium && command -v gnuplot") != 0)
        return MESON_SKIP;
    const struct CMUnitTest tests[] = {
        IN_SANDBOX(a_report_of_times_renders_with_its_plots),
        IN_SANDBOX(no_column_is_cut_off_at_1200_pixels),
        IN_SANDBOX(a_finding_renders_with_both_source_lines),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
