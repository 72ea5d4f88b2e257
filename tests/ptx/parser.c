// The parser takes any text: it either decodes it, or says where it is broken.
#include "testing.h"

#include "gpusync/random.h"
#include "simulator/ptx/parser/module.h"

#define HEADER ".version 8.0 .target sm_90 .address_size 64\n"
#define KERNEL HEADER ".entry k() { .reg .b32 r;\n"

enum { MUTANTS = 4000, MOST_EDITS = 3, MOST_MOVED = 24 };

static void expect_error(const char *start, const char *repeated, size_t times, const char *cause)
{
    const size_t length = strlen(start) + times * strlen(repeated);
    AUTO_FREE char *text = allocate(length + 1, 1);
    char *end = stpcpy(text, start);
    while (times--)
        end = stpcpy(end, repeated);
    char error[PARSE_ERROR_BYTES] = "";
    assert_null(parse_module((struct text){text, length}, error));
    assert_contains(error, cause);
}

TEST(broken_text_is_named_with_its_line)
{
    expect_error("", "", 0, "line 1: PTX begins with .version and .target");
    expect_error(KERNEL "mov.b32 r, q;}", "", 0, "line 3: ");
    expect_error(KERNEL "bra nowhere;}", "", 0, "nowhere");
    expect_error(KERNEL "mov.b32 r, 99999999999999999999;}", "", 0, "no number that fits");
    expect_error(KERNEL "mov.b32 r, 1 / 0;}", "", 0, "zero");
    expect_error(KERNEL "/* ", "", 0, "a comment never ends");
    expect_error(KERNEL "\xff", "", 0, "a stray byte, 0xff");
    expect_error(KERNEL "ret;", "", 0, "the text ends");
}

TEST(each_limit_is_kept)
{
    expect_error(KERNEL, "{", 100000, "nested over 64 deep");
    expect_error(KERNEL "mov.b32 r, ", "(", 100000, "nested over 64 deep");
    expect_error(KERNEL "mov.b32 r, ", "-", 100000, "nested over 64 deep");
    expect_error(KERNEL "mov.b32 r", ", r", 1000, "320");
    expect_error(KERNEL "mov", ".b32", 1000, "16");
    expect_error(KERNEL, ".reg .b32 many<4000000>;", 2, "registers");
    expect_error(KERNEL ".local .b8 large[20000000];", "", 0, "16 MiB of local memory");
    expect_error(KERNEL, "ret;", 2200000, "instructions");
    char error[PARSE_ERROR_BYTES];
    assert_null(parse_module((struct text){"", ((size_t)MOST_PTX_MIB << 20) + 1}, error));
    assert_contains(error, "256 MiB");
}

static void mutate(char *text, size_t length, uint64_t *seed)
{
    static const char marks[] = "{}[]()<>,;:.%@!|-+\"0 9x\n";
    const size_t to = random_next(seed) % (length - MOST_MOVED),
                 from = random_next(seed) % (length - MOST_MOVED);
    const size_t bytes = 1 + random_next(seed) % MOST_MOVED;
    switch (random_next(seed) % 3) {
    case 0:
        text[to] = marks[from % strlen(marks)];
        break;
    case 1:
        memset(text + to, ' ', bytes);
        break;
    default:
        memmove(text + to, text + from, bytes);
    }
}

// Each mutant has the module's declarations and one function, so that the edits are soon reached.
TEST(mutants_of_real_ptx_are_decoded_or_refused)
{
    expect(0,
           "for name in asynchronous matrices; do nvcc -w -std=c++17 -ptx -lineinfo -arch=sm_90a "
           "\"$GPUSYNC_SOURCE\"/tests/programs/toolkit/$name.cu || exit; done");
    const char *const texts[] = {contents("asynchronous.ptx"), contents("matrices.ptx")};
    uint64_t seed = 1;
    unsigned decoded = 0;
    for (unsigned i = 0; i < MUTANTS; i++) {
        const char *whole = texts[i % COUNT_OF(texts)];
        const char *first = strstr(whole, ".visible .entry");
        const char *chosen = strstr(first + random_next(&seed) % strlen(first), ".visible .entry");
        chosen = chosen ? chosen : first;
        AUTO_FREE char *text = text_format("%.*s%.*s", (int)(first - whole), whole,
                                           (int)(strstr(chosen, "\n\n}\n") + 4 - chosen), chosen);
        const size_t length = strlen(text), kept = i % 8 ? (size_t)(first - whole) : 0;
        for (unsigned edit = 0; edit <= i % MOST_EDITS; edit++)
            mutate(text + kept, length - kept, &seed);
        char error[PARSE_ERROR_BYTES] = "";
        if (parse_module((struct text){text, length}, error))
            decoded++;
        else
            assert_contains(error, "line ");
    }
    assert_between(decoded, MUTANTS / 100, MUTANTS - MUTANTS / 100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(broken_text_is_named_with_its_line),
                                       cmocka_unit_test(each_limit_is_kept),
                                       IN_SANDBOX(mutants_of_real_ptx_are_decoded_or_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
