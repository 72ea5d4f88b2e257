// Pipelines whose stages share buffers and repeat, from their PTX; and one that Python feeds.
#include "python_module.h"
#include "testing.h"

#define STRESS "gpusync stress --backend sim -o out --overwrite "
#define ORDERING_ONLY_OUTPUTS "pipeline/dataflow pipeline/tagged "

TEST(the_solver_and_the_transformer_pass_under_every_strategy)
{
    expect(0, STRESS "pipeline -a workload=solver -a frames=3 --schedules 10");
    assert_all_pass("out", 9);
    expect(0, STRESS "pipeline -a workload=transformer -a frames=4 --schedules 2");
    assert_all_pass("out", 9);
}

// The short lease closes rings midway.
TEST(weights_of_any_size_come_through_the_ring)
{
#define RANDOM_WEIGHTS STRESS "--workload \"$GPUSYNC_SOURCE\"/tests/programs/random_weights.cu "
    for (int seed = 1; seed <= 4; seed++)
        expect(0,
               "SEED=%d " RANDOM_WEIGHTS
               "pipeline/split-barrier --schedules 2 -a frames=3 -a lease=1",
               seed);
    // Long enough for batches to use their signals again.
    expect(0, "SEED=1 " RANDOM_WEIGHTS
              "pipeline/dataflow --schedules 1 -a frames=12 -a lease=unlimited");
    assert_contains(expect(3, "SEED=1 IN_LOOP=1 " RANDOM_WEIGHTS "pipeline/split-barrier").out,
                    "let weigh read its weights through a pointer");
}

TEST(a_decode_layer_keeps_its_residuals_and_cache_in_buffers)
{
    expect(
        0,
        "cp \"$GPUSYNC_SOURCE\"/examples/programs/decode_layer/* . && " STRESS ORDERING_ONLY_OUTPUTS
        "--workload staged.cu -a frames=3 --schedules 4");
    assert_all_pass("out", 2);
}

TEST(python_feeds_a_built_pipeline)
{
    expect(0, BUILD_JACOBI("graph") "-arch=compute_90 -cudart none "
                                    "-L\"$GPUSYNC_BUILD\"/tests/gpu_stand_in -l:libcuda.so.1");
    assert_string_equal(
        expect(0, "LD_LIBRARY_PATH=\"$GPUSYNC_BUILD\"/tests/gpu_stand_in " FEED_JACOBI).out,
        "fed\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SANDBOX(the_solver_and_the_transformer_pass_under_every_strategy),
        IN_SANDBOX(weights_of_any_size_come_through_the_ring),
        IN_SANDBOX(a_decode_layer_keeps_its_residuals_and_cache_in_buffers),
        IN_SANDBOX(python_feeds_a_built_pipeline)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
