// CUDA's rules: a program that breaks one is told which and where.
#include "checking.h"

TEST(each_faulty_program_is_caught_at_its_line)
{
    // The last is part of the line that the finding must name.
    static const char *const programs[][3] = {
        {"assert-in-destructor", "wrong: assert(sum == 32) failed", "assert(sum"},
        {"bad-copy-ignored", "is out of bounds", "sizeof failed"},
        {"barrier-in-each-branch", "from two places", "^        __syncthreads"},
        {"block-too-deep", "be 64 deep", "<<<"},
        {"counter-reset-overtaken", "landed late", "atomicExch"},
        {"dynamic-shared-too-small", "the launch asked for 0 bytes", "] = (int)"},
        {"host-and-device-add", "not atomic against the host", "__atomic_fetch_add"},
        {"host-reads-device-variable", "__device__ variable", "seen = answer"},
        {"kernel-in-flight-at-exit", "race: two unordered accesses to count", "count++"},
        {"lazy-load-behind-spinner", "loaded lazily", "flag = 1"},
        {"memset-on-wrong-stream", "no event orders the default stream and non-blocking",
         "sizeof(unsigned));$"},
        {"mixed-size-atomics", "atomics of different sizes", "total = parts"},
        {"no-kernel-ran", "nobody fetched", "2048>>>"},
        {"read-only-load-of-written-data", "a read-only load of parts", "__ldg(&"},
        {"shuffle-meets-ballot", "different warp primitives", "__ballot_sync"},
        {"spinner-at-exit", "a kernel that never ends", "while (!"},
        {"sync-during-capture", "cudaErrorStreamCaptureUnsupported", "^    cudaStreamSynchronize"},
    };
    for (size_t i = 0; i < COUNT_OF(programs); i++) {
        const char *name = programs[i][0];
        const char *out = expect(1, RULES "faulty/%s.cu", name).out;
        assert_contains(out, programs[i][1]);
        assert_contains(out, expect(0,
                                    "cd \"$GPUSYNC_SOURCE\"/tests/programs/rules/faulty && grep "
                                    "-Hn -m1 '%s' %s.cu | cut -d: -f1,2 | tr -d '\\n'",
                                    programs[i][2], name)
                                 .out);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SANDBOX(each_faulty_program_is_caught_at_its_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
