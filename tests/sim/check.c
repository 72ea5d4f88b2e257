// `gpusync check` as a user meets it.
#include "testing.h"

#define PROGRAMS "\"$GPUSYNC_SOURCE\"/tests/programs/"

static void copy_barrier(void)
{
    expect(0, "cp " PROGRAMS "spin_barrier.cu 'my barrier.cu'");
}

TEST(a_pass_counts_its_schedules_and_hides_the_output)
{
    copy_barrier();
    const char *out =
        expect(0, "gpusync check --front-end source 'my barrier.cu' --schedules 50").out;
    assert_contains(out, "pass: no fault in 50 schedules");
    assert_lacks(out, "launching");
    assert_string_equal(expect(0, "ls").out, "my barrier.cu\n");
}

TEST(a_race_names_both_lines_and_replays_exactly)
{
    copy_barrier();
    const char *out =
        expect(1, "gpusync check --front-end source -DNO_FENCE 'my barrier.cu' -- 3").out;
    assert_contains(
        out, expect(0, "grep -n '] = round' *.cu | sed 's/:.*//; s/^/at   my barrier.cu:/'").out);
    assert_contains(
        out, expect(0, "grep -n '] == round' *.cu | sed 's/:.*//; s/^/at   my barrier.cu:/'").out);
    assert_contains(out, "of the 1536 allocated at my barrier.cu:");
    assert_contains(out, "no release:");
    assert_contains(out, "in this schedule:\nlaunching 3 blocks\n\n");
    assert_string_equal(expect(1, "%s", strstr(out, "gpusync check --seed")).out, out);
}

TEST(a_hang_says_who_waits_and_who_never_started)
{
    copy_barrier();
    const char *out =
        expect(1, "gpusync check --front-end source 'my barrier.cu' --resident 4 -- 7").out;
    assert_contains(out, "3 blocks never became resident");
    assert_contains(out, "like 3 more, polls arrivals, which stays 0x4");
    assert_contains(
        out, expect(0, "grep -n 'the spin' *.cu | sed 's/:.*//; s/^/at   my barrier.cu:/'").out);
}

TEST(a_persistent_double_buffer_of_60_blocks_passes)
{
    expect(0, "gpusync check --front-end source " PROGRAMS "double_buffer.cu --schedules 3");
}

TEST(launches_are_understood_however_they_are_written)
{
    expect(0, "printf '\\357\\273\\277' >a.cu && sed 's/$/\\r/' " PROGRAMS "syntax.cu >>a.cu");
    expect(0, "gpusync check --front-end source a.cu --schedules 20");
}

TEST(device_variables_are_understood_however_they_are_declared)
{
    expect(0, "gpusync check --front-end source " PROGRAMS "declarations.cu --schedules 20");
    assert_contains(expect(0, "gpusync check --front-end source " PROGRAMS
                              "declarations.cu --schedules 20 -DUNDECLARABLE")
                        .out,
                    "note: the host was free to touch some __device__ variables");
}

TEST(a_pass_says_if_static_shared_memory_could_have_refused_a_launch)
{
    expect(0, "echo '__global__ void k() { __shared__ volatile int fixed[10000]; fixed[0] = 1; }"
              "int main() { k<<<1, 1, BYTES>>>(); return cudaDeviceSynchronize(); }' >a.cu");
    assert_contains(expect(0, "gpusync check --front-end source a.cu -DBYTES=40000").out,
                    "note: a launch may ask for too much shared memory");
    assert_lacks(expect(0, "gpusync check --front-end source a.cu -DBYTES=4000").out, "note:");
}

TEST(a_strict_finding_replays_strictly)
{
    copy_barrier();
    assert_contains(
        expect(0, "gpusync check --front-end source 'my barrier.cu' --schedules 20").out,
        "note: it relies on");
    const char *out = expect(1, "gpusync check --front-end source 'my barrier.cu' --strict").out;
    assert_string_equal(expect(1, "%s", strstr(out, "gpusync check --seed")).out, out);
}

TEST(a_failed_exit_is_wrong_and_headers_are_found)
{
    expect(0, "mkdir headers && echo '__global__ void k() {} inline void go() { k<<<1, 1>>>(); }' "
              ">headers/go.h");
    put_file("a.cu", "#include <go.h>\nint main() { go(); return STATUS; }\n");
    assert_contains(expect(1, "gpusync check --front-end source a.cu -I headers -D STATUS=7").out,
                    "wrong: the program exited with 7");
}

TEST(what_is_unsupported_is_refused_by_name)
{
    static const char *const programs[][2] = {
        {"\n__global__ void k() { asm volatile(\"membar.gl;\"); }",
         "does not support inline PTX, at a.cu:2; use --front-end ptx"},
        {"#include <thrust/sort.h>", "does not support thrust/sort.h"},
        {"void f() { cudaIpcCloseMemHandle(0); }", "does not support cudaIpcCloseMemHandle"},
        {"#include <cuda_fp16.h>", "does not support cuda_fp16.h"},
        {"#include <cooperative_groups.h>\nvoid f() { cooperative_groups::this_cluster(); }",
         "does not support this_cluster"},
    };
    for (size_t i = 0; i < COUNT_OF(programs); i++) {
        put_file("a.cu", programs[i][0]);
        assert_contains(expect(3, "gpusync check --front-end source a.cu").err, programs[i][1]);
    }
}

TEST(bad_input_is_told_apart_from_a_missing_compiler)
{
    put_file("a.cu", "\nint main() { return typo; }\n");
    assert_contains(expect(2, "gpusync check --front-end source a.cu").err, "a.cu:2");
    assert_contains(expect(3, "CXX=no-such-compiler gpusync check --front-end source a.cu").err,
                    "no-such-compiler");
    expect_refusal("gpusync check --front-end source absent.cu", "absent.cu: No such file");
    expect_refusal("gpusync check --front-end source a.cu --resident 0", "1 to 4096");
    expect_refusal("gpusync check", "needs a CUDA source file");
    expect_refusal("echo 'import torch' >a.py && gpusync check a.py", "a.py is a Python program");
    expect_refusal("echo '#!/bin/sh' >go && gpusync check ./go", "./go is a shell script");
}

TEST(a_page_that_cannot_be_written_is_no_success)
{
    copy_barrier();
    expect(2, "mkdir -p out/report.html/in-the-way && gpusync check --front-end source 'my "
              "barrier.cu' --schedules 2 -o out");
}

TEST(a_budget_that_runs_out_is_never_a_pass)
{
    put_file("a.cu", "__device__ int n;\n__global__ void k() { for (;;) n++; }\n"
                     "int main() { k<<<1, 1>>>(); cudaDeviceSynchronize(); }\n");
    assert_contains(expect(3, "gpusync check --front-end source a.cu --jobs 1").out,
                    "inconclusive: too large");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SANDBOX(a_pass_counts_its_schedules_and_hides_the_output),
        IN_SANDBOX(a_race_names_both_lines_and_replays_exactly),
        IN_SANDBOX(a_hang_says_who_waits_and_who_never_started),
        IN_SANDBOX(a_persistent_double_buffer_of_60_blocks_passes),
        IN_SANDBOX(launches_are_understood_however_they_are_written),
        IN_SANDBOX(device_variables_are_understood_however_they_are_declared),
        IN_SANDBOX(a_pass_says_if_static_shared_memory_could_have_refused_a_launch),
        IN_SANDBOX(a_strict_finding_replays_strictly),
        IN_SANDBOX(a_failed_exit_is_wrong_and_headers_are_found),
        IN_SANDBOX(what_is_unsupported_is_refused_by_name),
        IN_SANDBOX(bad_input_is_told_apart_from_a_missing_compiler),
        IN_SANDBOX(a_page_that_cannot_be_written_is_no_success),
        IN_SANDBOX(a_budget_that_runs_out_is_never_a_pass),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
