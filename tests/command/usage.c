// Selectors, axes and options, and the refusal of bad ones before any work.
#include "testing.h"

#include <unistd.h>

static char *listed(const char *selectors)
{
    json_auto_t *list = json_loads(expect(0, "toy-gpusync list --json %s", selectors).out, 0, NULL);
    char *names = NULL;
    for (size_t i = 0; i < json_array_size(list); i++) {
        assert_string_equal(member_text(json_array_get(list, i), "scenario"), "toy");
        text_append(&names, " ", "%s", member_text(json_array_get(list, i), "strategy"));
    }
    return names;
}

TEST(selectors_are_names_or_globs)
{
    assert_string_equal(listed("toy/twin toy/slow 'toy/s*'"), "slow twin");
    assert_string_equal(listed("'*/qu?ck'"), "quick");
    assert_string_equal(listed("toy/broken/"),
                        "broken/late broken/crash broken/freeze broken/long");
    assert_string_equal(listed(""), listed("toy"));
}

TEST(controls_run_only_when_named)
{
    expect(0, "toy-gpusync run '*' 'toy/*' -o out");
    assert_int_equal(json_array_size(saved_cases("out")), 4);
    assert_lacks(contents("visits"), "broken");
}

TEST(list_and_info_describe_the_device)
{
    const char *list = expect(0, "toy-gpusync list toy").out;
    assert_contains(list, "cannot run here: Toy GPU lacks dynamic parallelism");
    assert_contains(list, "-a knob=0");
    assert_contains(expect(0, "toy-gpusync info | tr -s ' '").out, " 256 8 80\n");
}

TEST(bad_input_is_named_with_what_is_allowed)
{
    static const char *const bad[][2] = {
        {"toy/quik", "'toy/quik'; toy has slow, quick, twin, needy"},
        {"tyo", "the scenarios are toy"},
        {"''", "nothing matches ''"},
        {"-a sise=1",
         "unknown axis 'sise'; the selected strategies have size, colour, deadline, knob"},
        {"toy/slow -a knob=1", "unknown axis 'knob'"},
        {"-a size=0", "axis size cannot be '0'; it takes 1 to 4096"},
        {"-a size=-3", "'-3'"},
        {"-a size=99999999999999999999", "'99999999999999999999'"},
        {"-a 'size=1\n2'", "'1 2'"},
        {"-a colour=green", "it takes red, blue, or auto"},
        {"-a size=1 -a size=2", "set twice"},
        {"-a 'size=[1:4096]'", "limit of 256 values"},
        {"-a 'size=[1:200]' -a 'knob=[0:9]'", "limit of 1000 cases"},
        {"--timeout 0", "--timeout cannot be '0'"},
        {"--timeout nan", "'nan'"},
        {"--timeout 5x", "'5x'"},
        {"--repetitions 0", "1 to 1000"},
        {"--seed -1", "--seed"},
        {"--backend opencl", "it takes auto, cuda, sim"},
        {"--device 1", "--device takes 0 to 0"},
        {"-o ''", "--output"},
    };
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        AUTO_FREE char *command = text_format("toy-gpusync run %s", bad[i][0]);
        expect_refusal(command, bad[i][1]);
    }
    expect_refusal("gpusync runn", "the commands are list, info, run");
    expect(2, "gpusync run --no-such-option");
    assert_string_equal(expect(0, "ls -A").out, "");
}

TEST(an_unwritable_folder_is_found_before_measuring)
{
    put_file("file", "");
    expect_refusal("toy-gpusync run -o file/out", "file/out: Not a directory");
    expect_refusal("toy-gpusync run -o /proc/self", "/proc/self");
    assert_int_not_equal(access("visits", F_OK), 0);
}

TEST(earlier_results_are_kept)
{
    expect(0, "toy-gpusync run toy/slow -o 'a b/c'");
    expect_refusal("toy-gpusync run toy/twin -o 'a b/c'", "--overwrite");
    saved_case("a b/c", "slow");
    expect(0, "toy-gpusync run toy/twin -o 'a b/c' --overwrite");
    saved_case("a b/c", "twin");

    expect(0, "toy-gpusync run toy/slow && toy-gpusync run toy/slow");
    assert_string_equal(expect(0, "ls runs/*/results.json | wc -l").out, "2\n");
}

TEST(every_command_has_help_with_an_example)
{
    const char *help =
        expect(0, "for command in $(gpusync --help | awk '/^  / {print $1}'); do "
                  "gpusync $command --help | grep \"^  gpusync $command\" || exit; done")
            .out;
    assert_contains(help, "gpusync run stream");
    assert_string_equal(expect(0, "gpusync --version").out, "gpusync " GPUSYNC_VERSION "\n");
}

TEST(a_missing_gpu_is_no_answer)
{
    assert_contains(expect(3, "CUDA_VISIBLE_DEVICES= gpusync run --backend cuda").err,
                    "no usable GPU");
    assert_string_equal(expect(0, "ls -A").out, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SANDBOX(selectors_are_names_or_globs),
        IN_SANDBOX(controls_run_only_when_named),
        IN_SANDBOX(list_and_info_describe_the_device),
        IN_SANDBOX(bad_input_is_named_with_what_is_allowed),
        IN_SANDBOX(an_unwritable_folder_is_found_before_measuring),
        IN_SANDBOX(earlier_results_are_kept),
        IN_SANDBOX(every_command_has_help_with_an_example),
        IN_SANDBOX(a_missing_gpu_is_no_answer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
