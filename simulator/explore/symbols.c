#include "simulator/explore/symbols.h"

#include <inttypes.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_LINES_OF_STACK = 6 };

static const char marks[] = {MARK_STACK, MARK_LINE, MARK_VARIABLE, '\0'};

// Only numbers go into these commands. The caller frees the output.
static char *output_of(const char *tool, const char *message)
{
    char *command = NULL;
    size_t bytes = 0;
    FILE *writing = open_memstream(&command, &bytes);
    fprintf(writing, "%s /proc/%d/exe%s", tool, getpid(), *message ? " 0" : "");
    for (const char *at = message; (at = strpbrk(at, marks)); at++)
        if (*at != MARK_VARIABLE)
            fprintf(writing, " %.*s", (int)strspn(at + 1, "0123456789abcdef "), at + 1);
    fclose(writing);
    FILE *pipe = popen(command, "r");
    free(command);
    char *output = NULL;
    bool any = pipe && getdelim(&output, &bytes, '\0', pipe) > 0;
    if (pipe)
        pclose(pipe);
    if (any)
        return output;
    free(output);
    return strdup("");
}

struct line {
    const char *text;
    int length;
};

struct calls {
    struct line lines[MOST_LINES_OF_STACK];
    size_t count;
};

static bool mentions(struct line line, const char *part)
{
    return memmem(line.text, (size_t)line.length, part, strlen(part));
}

// The build gives the simulator's own files the folder <simulator>.
static bool is_the_programs_own(struct line line)
{
    return *line.text != '?' && !mentions(line, ":?") && !mentions(line, "<simulator>") &&
           !mentions(line, "harness/worker/") && !mentions(line, "/include/c++/");
}

static void add_call(struct calls *calls, const char *text)
{
    while (strncmp(text, "./", 2) == 0)
        text += 2;
    struct line line = {text, (int)strcspn(text, "\n")};
    const char *discriminator = memmem(text, (size_t)line.length, " (discriminator", 15);
    if (discriminator)
        line.length = (int)(discriminator - text);
    const struct line *last = calls->count ? &calls->lines[calls->count - 1] : NULL;
    bool repeats =
        last && last->length == line.length && memcmp(last->text, text, (size_t)line.length) == 0;
    if (is_the_programs_own(line) && calls->count < MOST_LINES_OF_STACK && !repeats)
        calls->lines[calls->count++] = line;
}

// addr2line printed each address on a line, and under it a line for each call inlined there.
static void print_calls(FILE *out, const char *addresses, const char *lookup, enum mark mark)
{
    struct calls calls = {0};
    char *next = NULL;
    for (uintmax_t address = 0; (address = strtoumax(addresses, &next, 16)); addresses = next) {
        char heading[32];
        snprintf(heading, sizeof heading, "0x%016jx\n", address);
        const char *at = strstr(lookup, heading);
        while (at && (at = strchr(at, '\n')) && *++at && strncmp(at, "0x", 2) != 0)
            add_call(&calls, at);
    }
    if (mark == MARK_LINE && calls.count)
        fprintf(out, "%.*s", calls.lines[0].length, calls.lines[0].text);
    else if (mark == MARK_LINE)
        fputs("an unknown line", out);
    for (size_t i = 0; i < calls.count && mark == MARK_STACK; i++)
        fprintf(out, "\n    %s %.*s", i ? "from" : "at  ", calls.lines[i].length,
                calls.lines[i].text);
}

static void print_variable(FILE *out, uintmax_t address, const char *symbols)
{
    for (const char *line = symbols; *line; line += strcspn(line, "\n") + 1) {
        char *name = NULL;
        if (strtoumax(line, &name, 16) != address || *name != ' ' || !strtoumax(name, &name, 16) ||
            !strchr("bBdDrRuV", name[1]))
            continue;
        // A function's own variable is named after the whole signature.
        name += 3;
        const size_t length = strcspn(name, "\n");
        const char *colon = memrchr(name, ':', length);
        const char *start = colon ? colon + 1 : name;
        fprintf(out, "%.*s", (int)(name + length - start), start);
        return;
    }
    fprintf(out, "the variable at 0x%jx", address);
}

void symbols_expand(const char *message, FILE *out)
{
    char *lookup = strpbrk(message, marks)
                       ? output_of("addr2line --addresses --inlines -e", message)
                       : strdup("");
    char *symbols =
        strchr(message, MARK_VARIABLE) ? output_of("nm --demangle --print-size", "") : strdup("");
    while (*message) {
        size_t plain = strcspn(message, marks);
        fwrite(message, 1, plain, out);
        message += plain;
        if (*message == MARK_VARIABLE)
            print_variable(out, strtoumax(message + 1, NULL, 16), symbols);
        else if (*message)
            print_calls(out, message + 1, lookup, (enum mark) * message);
        message = strchrnul(message, MARK_END);
        message += *message != '\0';
    }
    free(lookup);
    free(symbols);
}
