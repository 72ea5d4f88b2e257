#include "forms.h"

#include "testing.h"

#include <ctype.h>
#include <math.h>

// The record holds each value of these.
enum { APPROXIMATE_CASES = 128 };

struct reader {
    struct forms forms;
    struct words names, lists;
    const char *pattern;
};

char *oracle_file(const char *name)
{
    return text_format("%s/tests/oracle/%s", getenv("GPUSYNC_SOURCE"), name);
}

static const struct kind **operand_named(struct form *form, char name)
{
    const char *source = strchr(SOURCE_NAMES, name), *result = strchr(RESULT_NAMES, name);
    assert_true(source || result);
    return source ? &form->sources[SOURCES - strlen(source)]
                  : &form->results[RESULTS - strlen(result)];
}

// Notes the kind of each a:s32, and puts its register in its place.
static void take_operands(struct form *form, const char *text)
{
    for (const char *colon; (colon = strchr(text, ':'));) {
        const size_t length = strspn(colon + 1, "abcdefghijklmnopqrstuvwxyz0123456789");
        const struct kind *kind = kind_named(colon + 1, length);
        *operand_named(form, colon[-1]) = kind;
        text_append(&form->ptx, "", "%.*s%u", (int)(colon - text), text, kind->bits);
        text = colon + 1 + length;
    }
    text_append(&form->ptx, "", "%s", text);
}

static void add_form(struct reader *reader, char *text)
{
    struct form form = {.pattern = reader->pattern};
    char *tilde = strchr(text, '~');
    if (tilde) {
        form.is_absolute = tilde[1] == '~';
        form.tolerance = exp2(strtod(tilde + 2, NULL));
        tilde[-1] = '\0';
    }
    take_operands(&form, text);
    form.cases = tilde ? APPROXIMATE_CASES : form.sources[1] ? CASES : UNPAIRED_CASES;
    form.words = (size_t)form.cases * (form.results[1] ? 2 : 1);
    struct forms *forms = &reader->forms;
    forms->items = reallocate(forms->items, forms->count + 1, sizeof form);
    forms->items[forms->count++] = form;
}

static void add_choices(const struct reader *reader, const char *list, struct words *choices)
{
    char *copy = text_format("%s", list); // the choices point into it
    for (char *word; (word = strsep(&copy, " "));) {
        size_t i = 0;
        while (i < reader->names.count && strcmp(reader->names.items[i], word) != 0)
            i++;
        if (i < reader->names.count)
            add_choices(reader, reader->lists.items[i], choices);
        else
            words_add(choices, strcmp(word, "-") == 0 ? "" : word);
    }
}

static char *with_choice(const char *text, int number, const char *choice)
{
    const char mark[] = {'$', (char)('0' + number), '\0'};
    char *result = NULL;
    for (const char *at; (at = strstr(text, mark)); text = at + strlen(mark))
        text_append(&result, "", "%.*s%s", (int)(at - text), text, choice);
    text_append(&result, "", "%s", text);
    return result;
}

static void expand(struct reader *reader, char *text, int number)
{
    char *list = strchr(text, '<');
    if (!list) {
        add_form(reader, text);
        return;
    }
    *list++ = '\0';
    char *rest = list;
    struct words choices = {0};
    add_choices(reader, strsep(&rest, ">"), &choices);
    assert_non_null(rest);
    AUTO_FREE char *marked = text_format("%s$%d%s", text, number, rest);
    for (size_t i = 0; i < choices.count; i++) {
        AUTO_FREE char *chosen = with_choice(marked, number, choices.items[i]);
        expand(reader, chosen, number + 1);
    }
    free(choices.items);
}

struct forms read_forms(void)
{
    struct reader reader = {0};
    AUTO_FREE char *path = oracle_file("forms.txt");
    for (char *rest = contents(path), *line; (line = strsep(&rest, "\n"));) {
        if (isupper(*line)) {
            words_add(&reader.names, strsep(&line, " "));
            words_add(&reader.lists, line + strlen("= "));
        } else if (*line && *line != '#') {
            AUTO_FREE char *copy = text_format("%s", line);
            reader.pattern = line;
            expand(&reader, copy, 1);
        }
    }
    free(reader.names.items);
    free(reader.lists.items);
    return reader.forms;
}
