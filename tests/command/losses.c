// Whatever happens to a run, it keeps its results, and claims no more than it checked.
#include "testing.h"

#define FROZEN                                                                                     \
    "toy-gpusync run toy/broken/freeze --timeout 60 -o out & until grep -qs freeze visits; do "    \
    "sleep 0.05; done; "

TEST(a_case_that_checked_nothing_is_no_pass)
{
    assert_contains(expect(3, "TOY_HOLLOW=1 toy-gpusync run toy/slow -o out").out,
                    "no data checked");
    assert_lacks(contents("out/results.json"), "us_per_datum");
    expect(3, "TOY_HOLLOW=1 toy-gpusync stress toy/slow --duration 10ms");
}

TEST(runs_that_start_together_get_folders_of_their_own)
{
    expect(0, "for run in $(seq 12); do PATH=$SANDBOX/bin toy-gpusync run toy/slow --repetitions 1 "
              "& done; wait");
    assert_string_equal(expect(0, "ls runs/*/results.json | wc -l").out, "12\n");
}

TEST(one_folder_takes_one_run_at_a_time)
{
    assert_contains(expect(2, FROZEN "toy-gpusync run toy/slow -o ./out/ --overwrite; status=$?; "
                                     "kill -KILL $!; wait; exit $status")
                        .err,
                    "another gpusync is writing to ./out/");
    expect(0, "toy-gpusync run toy/slow -o out --overwrite");
    expect(1, "test -e out/.lock");
}

TEST(a_closed_pipe_costs_neither_the_report_nor_the_exit_code)
{
#define CLOSED                                                                                     \
    "mkfifo gone; (exec >gone; sleep 0.1; toy-gpusync run %s -o out --overwrite 2>&1) & true "     \
    "<gone; rm gone; wait $!"
    expect(0, CLOSED, "toy/slow");
    assert_contains(contents("out/report.html"), "</html>");
    expect(1, CLOSED, "toy/broken/late");
    expect(2, "toy-gpusync list >/dev/full");
}

// The compiler leaves a temporary file and a child, as nvcc does.
static void signal_during_a_build(const char *signal, int code)
{
    put_file("compiler", "#!/bin/sh\ntouch \"$TMPDIR\"/litter; sleep 600 & echo $! "
                         ">\"$SANDBOX\"/work/child; wait\n");
    put_file("a.cu", "int main() {}\n");
    expect(code,
           "chmod +x compiler; rm -f child; mkdir -p tmp; TMPDIR=$PWD/tmp CXX=$PWD/compiler "
           "gpusync check --front-end source a.cu & "
           "until test -s child; do sleep 0.05; done; kill -%s $!; wait $!",
           signal);
    expect(0, "for try in $(seq 100); do test -z \"$(ls -A tmp)\" && ! grep -qs '^State:.[RSD]' "
              "/proc/$(cat child)/status && exit; "
              "sleep 0.1; done; exit 1");
}

TEST(no_signal_leaves_a_compiler_or_its_files)
{
    signal_during_a_build("TERM", 130);
    signal_during_a_build("KILL", 137);
}

TEST(a_full_disk_is_not_the_codes_fault)
{
    put_file("compiler", "#!/bin/sh\necho 'cc1plus: fatal error: error writing to unit.s: No space "
                         "left on device' >&2; exit 1\n");
    put_file("a.cu", "int main() { return \"No space left on device\"; }\n");
    const char *err =
        expect(3, "chmod +x compiler; CXX=$PWD/compiler gpusync check --front-end source a.cu").err;
    assert_contains(err, "No space left on device; the code is not at fault");
    assert_lacks(err, "does not compile");
    assert_contains(expect(2, "gpusync check --front-end source a.cu").err, "does not compile");
}

TEST(exports_have_every_case_once)
{
    expect(1, "toy-gpusync run toy/slow toy/needy toy/broken/late -a colour=auto,blue --schedules "
              "3 -o out");
    assert_string_equal(
        expect(0, "gpusync report out out --format gbench | grep run_name | sort -u | wc -l").out,
        "8\n");
    expect(0, "sed -i 's/got 2/<\\\\u0001\\&>/' out/results.json && gpusync report out --format "
              "junit -o out");
    const char *xml = contents("out/junit.xml");
    assert_contains(xml, "tests=\"6\" failures=\"2\" errors=\"0\" skipped=\"2\"");
    assert_contains(xml, "<failure type=\"wrong\" message=\"expected 1, &#60; &#38;&#62;\">");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SANDBOX(a_case_that_checked_nothing_is_no_pass),
        IN_SANDBOX(runs_that_start_together_get_folders_of_their_own),
        IN_SANDBOX(one_folder_takes_one_run_at_a_time),
        IN_SANDBOX(a_closed_pipe_costs_neither_the_report_nor_the_exit_code),
        IN_SANDBOX(no_signal_leaves_a_compiler_or_its_files),
        IN_SANDBOX(a_full_disk_is_not_the_codes_fault),
        IN_SANDBOX(exports_have_every_case_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
