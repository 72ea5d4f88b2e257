// The mended programs that the simulator passes are held to a GPU of compute capability 9.0.
#include "hopper.h"

TEST(each_mended_situation_passes)
{
    if (!has_hopper())
        skip();
    for (size_t i = 0; i < COUNT_OF(hopper_programs); i++) {
        expect(0, "nvcc -std=c++17 -w -gencode arch=compute_90a,code=sm_90a \"$GPUSYNC_SOURCE\"/tests/programs/%s.cu", hopper_programs[i].program);
        for (const struct expectation *at = hopper_programs[i].faults; at->arguments; at++)
            expect(0, "timeout 20 ./a.out %s mended", at->arguments);
    }
}

int main(void)
{
    if (!has_gpu() || getenv("GPUSYNC_TOOL"))
        return MESON_SKIP;
    const struct CMUnitTest tests[] = {IN_SANDBOX(each_mended_situation_passes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
