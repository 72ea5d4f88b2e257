#include "testing.h"

// All but dataflow, which is no barrier, and graph-pdl and cluster, which older GPUs skip.
#define TRUE_BARRIERS                                                                              \
    "'barrier/[!cdg]*' barrier/clock-backoff barrier/cuda-barrier barrier/dynamic-launch "         \
    "barrier/graph barrier/grid-sync "
enum { BARRIERS = 10 };

TEST(every_workload_passes_from_one_block_to_full_occupancy)
{
    expect(0,
           RUN "barrier -a rounds=200 -a blocks=1,7,auto,%ld -a "
               "workload=exchange,stencil,fft,smith-waterman,bitonic",
           full_occupancy(256));
    assert_lacks(contents("out/results.json"), "at once");
    expect(0, RUN TRUE_BARRIERS "-a rounds=1,50 -a threads=32 -a blocks=%ld", full_occupancy(32));
    assert_all_pass("out", (size_t)BARRIERS * 2);
}

TEST(a_straggler_of_a_millisecond_breaks_none)
{
    expect(0, RUN "barrier -a rounds=30 -a straggle=1000000");
    assert_true(member_number(json_object_get(saved_case("out", "sharded"), "us_per_datum"),
                              "median") >= 1000);
}

TEST(one_block_too_many_is_skipped_with_the_capacity)
{
    AUTO_FREE char *capacity = text_format("; %ld fit", full_occupancy(256));
    assert_contains(
        expect(3, RUN "barrier/spin-barrier -a blocks=%ld", full_occupancy(256) + 1).out, capacity);
}

TEST(what_needs_sm_90_is_skipped_in_code_for_an_older_gpu)
{
    put_file("nvcc", "#!/usr/bin/env bash\nexec nvcc "
                     "\"${@/#-gencode=*/-gencode=arch=compute_75,code=compute_75}\"\n");
    const char *out =
        expect(3, "chmod +x nvcc && sed 's/\"graph-pdl/\"older/; s#\"rounds#\"barrier/rounds#' "
                  "\"$GPUSYNC_SOURCE\"/strategies/barrier/graph-pdl.cu >older.cu && "
                  "NVCC=$PWD/nvcc " RUN "barrier/older --strategy older.cu")
            .out;
    assert_contains(out, "programmatic dependent launch");
    out = expect(3, "sed 's/\"mbarrier\"/\"older\"/; s#\"mbarrier_#\"queue/mbarrier_#' "
                    "\"$GPUSYNC_SOURCE\"/strategies/queue/mbarrier.cu >older.cu && "
                    "NVCC=$PWD/nvcc " RUN "queue/older --strategy older.cu")
              .out;
    assert_contains(out, "clusters and asynchronous barriers");
}

int main(void)
{
    if (!has_gpu())
        return MESON_SKIP;
    if (getenv("GPUSYNC_TOOL"))
        return sanitize_scenario("barrier");
    const struct CMUnitTest tests[] = {
        IN_SANDBOX(every_workload_passes_from_one_block_to_full_occupancy),
        IN_SANDBOX(a_straggler_of_a_millisecond_breaks_none),
        IN_SANDBOX(one_block_too_many_is_skipped_with_the_capacity),
        IN_SANDBOX(what_needs_sm_90_is_skipped_in_code_for_an_older_gpu),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
