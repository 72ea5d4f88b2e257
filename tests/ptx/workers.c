// Users' workloads and strategies that need the PTX front end, stressed on the simulator.
#include "testing.h"

#define EXAMPLES "cp \"$GPUSYNC_SOURCE\"/examples/*.cu . && "
#define STRESS "gpusync stress --backend sim --schedules 2 -o out --overwrite "

TEST(a_workload_may_use_cub)
{
    assert_contains(expect(0, EXAMPLES STRESS "stream/tagged --workload event_camera_cub.cu").out,
                    "every result matched the CPU's");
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

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SANDBOX(a_workload_may_use_cub),
        IN_SANDBOX(a_race_in_a_strategy_with_inline_ptx_is_found),
        IN_SANDBOX(a_header_that_shadows_another_is_noticed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
