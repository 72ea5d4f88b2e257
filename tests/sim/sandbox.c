// `gpusync check` does no harm to the user's files, and every schedule starts from the same ones.
#include "checking.h"

#include "base/files.h"

#include <unistd.h>

#define PROGRAMS "\"$GPUSYNC_SOURCE\"/tests/programs/process/"
#define EFFECTS "\"$BUILT\"/0/unit.o"
#define SNAPSHOT "find . -printf '%%p %%M %%s %%T@ %%l\\n' -type f -exec cat {} + | sort"

enum { SEEDS = 60 };

// Once for all of these tests.
static int build_effects(void **folder)
{
    *folder = make_scratch_folder();
    if (!*folder || setenv("BUILT", *folder, 1) != 0 || chdir(*folder) != 0)
        return -1;
    build_program(FRONT_END_SOURCE, "process/effects");
    return 0;
}

static int remove_effects(void **folder)
{
    remove_folder(*folder);
    free(*folder);
    return 0;
}

// Root is one only with no capabilities.
static const char *as_ordinary_user(void)
{
    return geteuid() == 0 ? "setpriv --inh-caps=-all --bounding-set=-all" : "";
}

static void make_folder(void)
{
    expect(0,
           "mkdir -p all/here/doomed && cd all/here && printf 1 | tee state log old doomed/file");
}

// `shell` comes before the command, and `rest` after it.
static const char *check(int code, const char *shell, const char *rest)
{
    return expect(code, "cd all/here && %s %s gpusync check --front-end source " EFFECTS " %s",
                  shell, as_ordinary_user(), rest)
        .out;
}

TEST(a_folder_is_left_as_it_was)
{
    make_folder();
    const char *before = expect(0, "cd all && " SNAPSHOT).out;
    assert_contains(check(0, "", "--schedules 20 -- change-everything"),
                    "-o DIR keeps what it wrote");
    check(0, "", "--schedules 20 -- change-by-descriptor 3>>old");
    assert_contains(check(0, "", "--schedules 6 -- change-by-shell"), "other programs");
    assert_string_equal(expect(0, "cd all && " SNAPSHOT).out, before);
}

TEST(what_the_reported_schedule_wrote_is_kept)
{
    make_folder();
    check(0, "", "--schedules 5 -o ../../out -- change-everything");
    assert_string_equal(expect(0, "cd out/written && grep -r . | sort").out,
                        "log:12\nmade/deep/copy:1\nnew:1\nstate:2\n");
    assert_string_equal(expect(0, "cat \"out/written-elsewhere/$(pwd -P)/all/beside\"").out, "3");

    check(1, "echo 3 |", "-o ../../out --overwrite -- race-after-writing");
    assert_string_equal(expect(0, "cd out && grep -r . written*").out, "written/log:13\n");

    expect(0, "mkdir -p mine/written");
    expect_refusal("gpusync check a.cu -o mine --overwrite", "mine/written is where");
}

TEST(a_verdict_with_files_and_input_depends_on_no_number_of_jobs_and_replays)
{
    make_folder();
    const char *out = check(1, "echo 5 |", "--jobs 1 -- race-after-writing");
    assert_contains(out, "__syncthreads does not reach other blocks");
    assert_string_equal(check(1, "echo 5 |", "--jobs 2 -- race-after-writing"), out);
    assert_string_equal(
        expect(1, "cd all/here && echo 5 | %s", strstr(out, "gpusync check --seed")).out, out);
}

TEST(every_schedule_gets_the_same_input)
{
    make_folder();
    expect(0, "(echo 5000050000; seq 100000) >numbers");
    check(0, "cat ../../numbers |", "--schedules 6 -- sum-input");
    check(0, "", "--schedules 6 -- sum-input <../../numbers");
    check(0, "yes 2 |", "--schedules 6 -- prompt");
    const char *out = check(3, "", "-- prompt </dev/null");
    assert_contains(out, "prints over 1024 MiB");
    assert_contains(out, "it read standard input and got nothing");
    // A program that reads none leaves it for the next command.
    assert_contains(check(0, "echo unread | {", "--schedules 6 -- launch && cat; }"), "unread");
}

TEST(an_effect_that_cannot_be_isolated_is_never_repeated)
{
    make_folder();
    assert_contains(check(3, "", "-- open-socket"),
                    "inconclusive: the program opens a network socket");
    assert_contains(check(0, "", "--schedules 1 -- open-socket"), "which was not isolated");
    assert_contains(check(3, "", "-- kill-parent"), "on a process that it did not start");
    assert_contains(check(3, "", "-- exec"), "a program that replaces itself");
}

TEST(a_blocked_call_ends_with_the_duration_and_is_named)
{
    make_folder();
    assert_contains(check(3, "timeout 60", "--duration 1 -- pause"), "blocked in pause");
    const char *out = check(3, "timeout 60", "--duration 1 -- wait-for-sleeper");
    assert_contains(out, "blocked in a wait for a child process");
    assert_contains(out, "effects.cu:");
}

TEST(a_childs_end_is_not_the_verdict)
{
    static const struct expectation children[] = {
        {"outlive-children", "pass:", .schedules = 10},
        {"race-after-child", "race:", "no barrier or signal"},
        {"race-in-child", "race:", "effects.cu:"}};
    for (size_t i = 0; i < COUNT_OF(children); i++)
        expect_verdict_in(getenv("BUILT"), "effects", &children[i]);
}

TEST(a_limit_on_addresses_is_enough_or_is_named)
{
    make_folder();
    check(0, "ulimit -v 800000 &&", "--schedules 4 -- allocate-some");
    assert_contains(check(3, "ulimit -v 800000 &&", "-- allocate-much"),
                    "ulimit -v allows a process only 781 MiB");
    assert_contains(
        expect(3, "ulimit -v 100000 && gpusync check --front-end source " PROGRAMS "effects.cu")
            .err,
        "ulimit -v allows");
}

TEST(keep_replaces_only_what_it_made)
{
    put_file("a.cu", "__global__ void k() {}\nint main() { k<<<1, 1>>>(); }\n");
    for (const char *const *name = (const char *[]){"output", "result", "program", NULL}; *name;
         name++) {
        put_file(*name, "mine");
        expect_refusal("gpusync check --front-end source a.cu --keep .", *name);
        assert_string_equal(contents(*name), "mine");
        unlink(*name);
    }
    expect(0, "for time in 1 2; do gpusync check --front-end source a.cu --keep . || exit; done");
    expect_refusal("gpusync check ./program --keep .", "./program");
    expect(0, "echo mine >output");
    expect_refusal("gpusync check --front-end source a.cu --keep .", "./output");
}

TEST(random_calls_do_in_the_overlay_what_they_do_without_it)
{
    expect(0,
           "mkdir -p start/folder/folder && cd start && printf 12345 | tee file locked folder/file "
           "folder/folder/file && chmod 444 locked && ln -s file link && ln -s folder/file "
           "folder/link");
    expect(0, "\"${CXX:-c++}\" -std=c++20 -w -x c++ " PROGRAMS
              "file_calls.cu -o native && mkdir built");
    const char *before = expect(0, "cd start && " SNAPSHOT).out;
    assert_int_equal(chdir("built"), 0);
    build_program(FRONT_END_SOURCE, "process/file_calls");
    assert_int_equal(chdir("../start"), 0);
    for (int seed = 0; seed < SEEDS; seed++) {
        expect(0,
               "cd .. && rm -rf copy && cp -a start copy && cd copy && ../native %d >../expected",
               seed);
        assert_non_null(freopen("../expected", "r", stdin));
        AUTO_FREE char *arguments = text_format("%d", seed);
        expect_verdict_in("../built", "file_calls",
                          &(struct expectation){arguments, "pass:", .schedules = 3});
    }
    assert_string_equal(expect(0, SNAPSHOT).out, before);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SANDBOX(a_folder_is_left_as_it_was),
        IN_SANDBOX(what_the_reported_schedule_wrote_is_kept),
        IN_SANDBOX(a_verdict_with_files_and_input_depends_on_no_number_of_jobs_and_replays),
        IN_SANDBOX(every_schedule_gets_the_same_input),
        IN_SANDBOX(an_effect_that_cannot_be_isolated_is_never_repeated),
        IN_SANDBOX(a_blocked_call_ends_with_the_duration_and_is_named),
        IN_SANDBOX(a_childs_end_is_not_the_verdict),
        IN_SANDBOX(a_limit_on_addresses_is_enough_or_is_named),
        IN_SANDBOX(keep_replaces_only_what_it_made),
        IN_SANDBOX(random_calls_do_in_the_overlay_what_they_do_without_it),
    };
    return cmocka_run_group_tests(tests, build_effects, remove_effects);
}
