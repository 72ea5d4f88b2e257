#include "python_module.h"
#include "testing.h"

#define PROGRAMS                                                                                   \
    "cp -r \"$GPUSYNC_SOURCE\"/tests/programs/* \"$GPUSYNC_SOURCE\"/examples/beamformer/* . && "

enum { STRATEGIES = 9 };

TEST(optics_passes_by_every_transport)
{
    expect(0, RUN "'pipeline/[!t]*' -a frames=30 -a transport=mapped,copy,in-place -a depth=1,5 -a "
                  "source=pageable");
    assert_all_pass("out", (size_t)(STRATEGIES - 1) * 3 * 2);
}

TEST(decode_has_a_bandwidth_a_timeline_and_lines_to_take_home)
{
    assert_contains(expect(0, RUN "pipeline -a workload=decode-small -a frames=10").out,
                    "GPUSYNC_PIPELINE(");
    assert_all_pass("out", STRATEGIES);
    json_t *graph = saved_case("out", "graph");
    assert_between(member_number(json_object_get(graph, "metrics"), "% of bandwidth"), 1, 105);
    assert_int_equal(json_array_size(json_object_get(graph, "timeline_us")), 1 + 64);
}

TEST(it_runs_beside_streams_of_kernels_however_isolated)
{
    assert_contains(
        expect(0, RUN
               "pipeline/graph pipeline/split-barrier stream/tagged -a frames=20 -a packets=20 -a "
               "competitor=compute-kernels,memory-kernels -a isolation=none,priority,partition")
            .out,
        "competitor lost %");
}

TEST(unchanged_kernels_and_cublas_pass_where_the_host_launches)
{
    expect(0, PROGRAMS RUN "pipeline --workload as_written.cu -l cublas -a frames=20");
    assert_string_equal(expect(0, "grep -c '\"pass\"' out/results.json").out, "4\n");
}

TEST(a_mebibyte_of_output_passes)
{
    expect(0, PROGRAMS RUN "'pipeline/[!t]*' --workload windows.cu -DEACH=87380 -a frames=8");
    assert_all_pass("out", STRATEGIES - 1);
}

TEST(stage_graphs_pass_under_every_strategy)
{
    expect(0, RUN "pipeline -a workload=solver,transformer -a frames=10");
    assert_all_pass("out", (size_t)2 * STRATEGIES);
    for (int seed = 1; seed <= 8; seed++) {
        expect(0, PROGRAMS "SEED=%d " RUN "pipeline --workload random_graph.cu -a frames=100",
               seed);
        assert_all_pass("out", STRATEGIES);
    }
}

TEST(weights_of_any_size_are_streamed_or_read_in_place)
{
    for (int seed = 1; seed <= 4; seed++) {
        expect(0, PROGRAMS "SEED=%d " RUN "pipeline --workload random_weights.cu -a frames=100",
               seed);
        assert_all_pass("out", STRATEGIES);
    }
}

TEST(python_feeds_it_arrays_from_either_side)
{
    if (system("python3 -c 'import cupy'") != 0)
        skip();
    expect(0, BUILD_JACOBI("tagged") "-arch=native && " FEED_JACOBI " gpu");
}

TEST(it_can_be_taken_home)
{
    expect(0, PROGRAMS "nvcc -std=c++20 -arch=native -I\"$GPUSYNC_SOURCE\"/include take_home.cu && "
                       "for strategy in 0 2 3 4 5; do ./a.out $strategy || exit; done");
}

int main(void)
{
    if (!has_gpu())
        return MESON_SKIP;
    if (getenv("GPUSYNC_TOOL"))
        return sanitize_scenario("pipeline");
    const struct CMUnitTest tests[] = {
        IN_SANDBOX(optics_passes_by_every_transport),
        IN_SANDBOX(decode_has_a_bandwidth_a_timeline_and_lines_to_take_home),
        IN_SANDBOX(it_runs_beside_streams_of_kernels_however_isolated),
        IN_SANDBOX(unchanged_kernels_and_cublas_pass_where_the_host_launches),
        IN_SANDBOX(a_mebibyte_of_output_passes),
        IN_SANDBOX(stage_graphs_pass_under_every_strategy),
        IN_SANDBOX(weights_of_any_size_are_streamed_or_read_in_place),
        IN_SANDBOX(python_feeds_it_arrays_from_either_side),
        IN_SANDBOX(it_can_be_taken_home),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
