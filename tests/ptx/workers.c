// Users' workloads and strategies that need the PTX front end, stressed on the simulator.
#include "testing.h"

#define EXAMPLES "cp \"$GPUSYNC_SOURCE\"/examples/*.cu . && "
#define STRESS "gpusync stress --backend sim --schedules 2 -o out --overwrite "

TEST(a_workload_may_use_cub)
{
    expect(0, EXAMPLES STRESS "stream/tagged stream/stream-wait --workload event_camera_cub.cu");
    assert_all_pass("out", 2);
}

// A strategy that launches from the device has a worker of its own.
TEST(two_workers_for_one_workload_read_as_one_build)
{
#define LIST_FOR_GPU "gpusync list barrier --backend cuda --workload "
    const struct outcome built = expect(0, EXAMPLES LIST_FOR_GPU "heat.cu");
    assert_contains(built.out, "barrier/dynamic-launch");
    assert_string_equal(built.err, "Compiling heat.cu\n");
    put_file("bad.cu", "#error only once\n");
    assert_string_equal(
        expect(0, LIST_FOR_GPU "bad.cu 2>&1 | grep -c 'error: #error only once'").out, "1\n");
}

TEST(a_race_in_a_strategy_with_inline_ptx_is_found)
{
    expect(0, EXAMPLES "sed -i 's|^.*; // the acquire.*|asm volatile(\"fence.acq_rel.cta;\" ::: "
                       "\"memory\");|' my_barrier.cu");
    const char *out = expect(1, STRESS "barrier/mine --strategy my_barrier.cu --schedules 20").out;
    assert_contains(out, "barrier/mine: race: ");
    assert_contains(out, "scope too narrow");
}

TEST(a_header_that_shadows_another_is_noticed)
{
    put_file("a.cu", "#include \"lib/status.h\"\n__global__ void k() {}\nint main() { k<<<1, "
                     "1>>>(); return STATUS; }\n");
    expect(0, "mkdir -p first/lib second/lib && echo '#define STATUS 0' >second/lib/status.h");
    expect(0, "gpusync check a.cu -Ifirst -Isecond --schedules 1");
    expect(1, "echo '#define STATUS 1' >first/lib/status.h && gpusync check a.cu -Ifirst -Isecond");
}

TEST(a_library_that_changes_is_linked_again)
{
    put_file(
        "a.cu",
        "extern \"C\" uint32_t answer();\n"
        "struct workload {\n"
        "    using result = uint32_t;\n"
        "    __device__ static result transform(const uint32_t *, uint32_t, uint32_t) { return 1; "
        "}\n"
        "    static result reference(const uint32_t *, uint32_t, uint32_t) { return answer(); }\n"
        "};\n");
    for (int answer = 1; answer <= 2; answer++)
        expect(answer - 1,
               "echo 'int answer(void) { return %d; }' >a.c && \"${CC:-cc}\" -c a.c && ar rcs "
               "libanswer.a a.o && "
               "LIBRARY_PATH=$PWD " STRESS
               "stream/relaunch --front-end source --workload a.cu -l answer",
               answer);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SANDBOX(a_workload_may_use_cub),
        IN_SANDBOX(two_workers_for_one_workload_read_as_one_build),
        IN_SANDBOX(a_race_in_a_strategy_with_inline_ptx_is_found),
        IN_SANDBOX(a_header_that_shadows_another_is_noticed),
        IN_SANDBOX(a_library_that_changes_is_linked_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
