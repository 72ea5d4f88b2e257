#include "checking.h"

#include "compile/for_simulator.h"
#include "supervisor/simulate.h"

#include <stdlib.h>

void expect_verdict_in(const char *folder, const char *program, const struct expectation *expected)
{
    AUTO_FREE char *text = text_format("%s %s", program, expected->arguments);
    // Other tests keep the other cores busy, and a second job would only run on past a finding.
    struct simulation simulation = {.seed = 1,
                                    .jobs = 1,
                                    .schedules = expected->schedules ? expected->schedules : 200,
                                    .resident = 64,
                                    .strict = expected->strict,
                                    .devices = expected->devices};
    for (char *rest = text; rest;)
        words_add(&simulation.arguments, strsep(&rest, " "));
    AUTO_FREE struct exploration_result *result = allocate(1, sizeof *result);
    assert_int_equal(simulate(&simulation, folder, result), EXIT_ALL_WELL);
    free(simulation.arguments.items);

    AUTO_FREE char *message = exploration_text(result);
    AUTO_FREE char *said =
        text_format("%s -> %s: %s", expected->arguments, result->verdict, message);
    AUTO_FREE char *verdict = text_format("-> %s", expected->verdict);
    assert_contains(said, verdict);
    if (expected->detail)
        assert_contains(said, expected->detail);
    if (expected->lacks)
        assert_lacks(said, expected->lacks);
}

void build_program(enum front_end_kind front_end, const char *program)
{
    AUTO_FREE char *source =
        text_format("%s/tests/programs/%s.cu", getenv("GPUSYNC_SOURCE"), program);
    assert_int_equal(build_for_simulator((struct simulator_build){front_end,
                                                                  {(const char *[]){source}, 1},
                                                                  .home = getenv("GPUSYNC_BUILD"),
                                                                  .folder = "."}),
                     BUILT);
}

void expect_verdicts_of_built(const char *program, const struct expectation *expectations)
{
    for (; expectations->arguments; expectations++)
        expect_verdict_in(".", program, expectations);
}

void expect_verdicts_under(enum front_end_kind front_end, const char *program,
                           const struct expectation *expectations)
{
    build_program(front_end, program);
    expect_verdicts_of_built(program, expectations);
}

void expect_verdicts(const char *program, const struct expectation *expectations)
{
    const char *chosen = getenv("GPUSYNC_TEST_FRONT_END");
    const bool is_ptx = chosen && strcmp(chosen, "ptx") == 0;
    build_program(is_ptx ? FRONT_END_PTX : FRONT_END_SOURCE, program);
    for (; expectations->arguments; expectations++)
        if (!is_ptx || !expectations->is_for_source)
            expect_verdict_in(".", program, expectations);
}

void expect_faults_and_mends(struct faulty_program faulty)
{
    expect_verdicts_under(FRONT_END_PTX, faulty.program, faulty.faults);
    for (const struct expectation *fault = faulty.faults; fault->arguments; fault++) {
        AUTO_FREE char *mended = text_format("%s mended", fault->arguments);
        expect_verdict_in(
            ".", faulty.program,
            &(struct expectation){mended,
                                  "pass:", .schedules = fault->schedules ? fault->schedules : 30,
                                  .lacks = "mbarrier at .cta", .devices = fault->devices});
    }
}

void expect_mends_on_gpu(struct faulty_program faulty)
{
    expect(0,
           "nvcc -std=c++17 -w -gencode arch=compute_90a,code=sm_90a "
           "\"$GPUSYNC_SOURCE\"/tests/programs/%s.cu",
           faulty.program);
    for (const struct expectation *fault = faulty.faults; fault->arguments; fault++)
        expect(0, "timeout 20 ./a.out %s mended", fault->arguments);
}
