// The forms are one block of inline PTX with a table of jumps, which nvcc passes on in a moment. A
// kernel apiece would take it minutes.
#include "program.h"

#include "testing.h"

#include "base/files.h"

// As in runner.cu.
#define FORM "%0"
#define INPUTS "%1"
#define OUTPUTS "%2"

// One line of PTX, as a string in a macro.
#define LINE(file, format, ...) fprintf(file, "\"" format "\\n\" \\\n", __VA_ARGS__)

// The product's low bits are zero. It leaves litter beyond the register's width in the
// interpreter's slot, which no instruction may heed.
static void load(FILE *file, char name, const struct kind *kind, size_t offset)
{
    const unsigned bits = kind->bits;
    if (bits == 1) {
        LINE(file, "ld.global.b32 t32, [%s+%zu]; setp.ne.b32 %c1, t32, 0;", INPUTS, offset, name);
        return;
    }
    LINE(file, "ld.global.b%u %c%u, [%s+%zu];", bits, name, bits, INPUTS, offset);
    if (bits < 64)
        LINE(file, "mad.lo.u%u %c%u, %u, 0x2468, %c%u;", bits, name, bits, 1u << (bits - 1), name,
             bits);
}

static void store(FILE *file, char name, const struct kind *kind, size_t offset)
{
    if (kind->bits == 1)
        LINE(file, "selp.b64 t64, 1, 0, %c1;", name);
    else
        LINE(file, "cvt.u64.u%u t64, %c%u;", kind->bits, name, kind->bits);
    LINE(file, "st.global.b64 [%s+%zu], t64;", OUTPUTS, offset);
}

static void write_form(FILE *file, const struct form *form, size_t number)
{
    LINE(file, "form%zu:", number);
    for (unsigned i = 0; i < SOURCES; i++)
        if (form->sources[i])
            load(file, SOURCE_NAMES[i], form->sources[i], offset_of_inputs(form->sources[i], i));
    const char *percent = strchrnul(form->ptx, '%');
    LINE(file, "%.*s%s%s;", (int)(percent - form->ptx), form->ptx, *percent ? "%" : "", percent);
    for (size_t i = 0; i < RESULTS; i++)
        if (form->results[i])
            store(file, RESULT_NAMES[i], form->results[i], i * form->cases * sizeof(uint64_t));
    LINE(file, "bra %s;", "done");
}

static void write_ptx(FILE *file, struct forms forms)
{
    fputs("#define FORMS \\\n", file);
    for (const char *name = SOURCE_NAMES RESULT_NAMES "tu"; *name; name++) {
        LINE(file, ".reg .pred %c1;", *name);
        for (unsigned bits = 16; bits <= 128; bits *= 2)
            LINE(file, ".reg .b%u %c%u;", bits, *name, bits);
    }
    for (size_t i = 0; i < forms.count; i++)
        LINE(file, "%s form%zu", i ? "," : "forms: .branchtargets", i);
    LINE(file, "; brx.idx %s, forms;", FORM);
    for (size_t i = 0; i < forms.count; i++)
        write_form(file, &forms.items[i], i);
    fputs("\"done:\"\n", file);
}

void generate_program(struct forms forms)
{
    write_inputs("inputs");
    FILE *file = fopen("generated.h", "w");
    assert_non_null(file);
    fprintf(file, "constexpr size_t input_bytes = %zu, most_words = %d;\n", bytes_of_inputs(),
            RESULTS * CASES);
    fputs("constexpr Form forms[] = {\n", file);
    for (size_t i = 0; i < forms.count; i++)
        fprintf(file, "{%u, %zu},\n", forms.items[i].cases, forms.items[i].words);
    fputs("};\n", file);
    write_ptx(file, forms);
    assert_int_equal(fclose(file), 0);
}

uint64_t *read_results(struct forms forms)
{
    size_t expected = 0, bytes = 0;
    for (size_t i = 0; i < forms.count; i++)
        expected += forms.items[i].words * sizeof(uint64_t);
    void *words = read_file("results", expected, &bytes);
    assert_non_null(words);
    assert_int_equal(bytes, expected);
    return words;
}
