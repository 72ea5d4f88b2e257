// `gpusync check ./app`, on programs that were built without us.
#include "testing.h"

#define BUILD "nvcc -std=c++17 -lineinfo "
#define WITH_PTX "-gencode arch=compute_90,code=compute_90 "

static void put_program(void)
{
    put_file("a.cu", "#include <cstdlib>\n#include <thread>\n"
                     "__global__ void add(int *word) {\n"
                     "    ++*word;\n"
                     "}\n"
                     "int main(int, char **argv) {\n"
                     "    int *word, sum = 0;\n"
                     "    cudaMalloc(&word, sizeof *word);\n"
                     "    cudaMemset(word, 0, sizeof *word);\n"
                     "    std::thread([=] { add<<<1, atoi(argv[1])>>>(word); }).join();\n"
                     "    cudaMemcpy(&sum, word, sizeof sum, cudaMemcpyDeviceToHost);\n"
                     "    if (argv[2]) cudaIpcCloseMemHandle(word);\n"
                     "    return sum != 1;\n"
                     "}\n");
}

TEST(a_binary_with_ptx_and_the_shared_runtime_is_checked)
{
    put_program();
    expect(0, BUILD WITH_PTX "-cudart shared a.cu -o 'my app'");
    assert_contains(expect(0, "gpusync check './my app' --schedules 20 -- 1").out,
                    "the host's own reads and writes were not checked");
    const char *out = expect(1, "gpusync check './my app' -- 2").out;
    assert_contains(out, "a.cu:4\n");
    assert_string_equal(expect(1, "%s", strstr(out, "gpusync check --seed")).out, out);
    assert_contains(expect(3, "gpusync check './my app' -- 1 more").out, "cudaIpcCloseMemHandle");
    expect_refusal("gpusync check './my app' -DX", "is already built");
}

TEST(any_other_is_told_the_settings_that_it_needs)
{
    put_program();
    expect(0, BUILD WITH_PTX "a.cu -o static && " BUILD
                             "-gencode arch=compute_90,code=sm_90 -cudart shared a.cu -o closed");
    assert_contains(expect(3, "gpusync check ./static -- 1").err,
                    "-DCMAKE_CUDA_RUNTIME_LIBRARY=Shared");
    assert_contains(expect(3, "gpusync check ./closed -- 1").out, "code=compute_90");
    expect_refusal("gpusync check /bin/true", "is no CUDA program");
}

TEST(broken_ptx_is_bad_input)
{
    put_program();
    expect(0, BUILD WITH_PTX
           "-cudart shared -Xfatbin=-compress=false a.cu && sed -i 's/ret;/ret[/' a.out");
    expect_refusal("gpusync check ./a.out -- 1", "the program's PTX is broken: line ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SANDBOX(a_binary_with_ptx_and_the_shared_runtime_is_checked),
        IN_SANDBOX(any_other_is_told_the_settings_that_it_needs),
        IN_SANDBOX(broken_ptx_is_bad_input)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
