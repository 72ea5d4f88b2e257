#include "rewriter/qualifiers.h"

#include "base/base.h"
#include "rewriter/syntax.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define SPACES "__device__ __constant__ __managed__"
#define TAKES_OPERANDS "__attribute__ alignas decltype __typeof__ typeof __launch_bounds__"
#define RECORD                                                                                     \
    "__attribute__((used, section(\"sim_variables\"), aligned(8))) static const ::sim_variable"

static bool is_same_name(const struct token *one, const struct token *other)
{
    return one->length == other->length && memcmp(one->text, other->text, (size_t)one->length) == 0;
}

bool names_device_variable(const struct device_variables *variables, const struct token *token)
{
    for (size_t i = 0; i < variables->count; i++)
        if (is_same_name(variables->names[i], token))
            return true;
    return false;
}

static struct token *start_of_declaration(struct token *token)
{
    while (token[-1].length && !token_among(token - 1, "; { }"))
        token--;
    return token;
}

static const struct token *find_between(const struct token *first, const struct token *end,
                                        const char *list)
{
    for (; first < end; first++)
        if (token_among(first, list))
            return first;
    return NULL;
}

static bool is_at_namespace_scope(struct token *token)
{
    struct token *opening = token_enclosing(token);
    return !opening->length ||
           (token_is(opening, "{") &&
            (*opening[-1].text == '"' ||
             find_between(start_of_declaration(opening), opening, "namespace")));
}

// The token after a declarator's name: the first of ( [ = , ; { that is not part of its type.
static struct token *after_name(struct token *at)
{
    for (; at->length && !token_among(at, "( [ = , ; { operator"); at++) {
        if (token_among(at, TAKES_OPERANDS) && token_is(at + 1, "("))
            at = token_partner(at + 1);
        else if (token_is(at, "<"))
            at = token_partner(at);
    }
    return at;
}

enum declared { A_FUNCTION, A_VARIABLE, EITHER };

// `T name(N);` is a variable or a function, according to what N is.
static enum declared what_is_declared(struct token *after)
{
    if (token_is(after, "operator") || (token_is(after, "[") && token_is(after + 1, "[")))
        return A_FUNCTION;
    if (!token_is(after, "("))
        return A_VARIABLE;
    struct token *closing = token_partner(after);
    if (token_is(after + 1, "*") ||
        (isdigit((unsigned char)*after[1].text) && token_among(closing + 1, "; ,")))
        return A_VARIABLE;
    bool is_one_name =
        closing == after + 2 &&
        !token_among(after + 1,
                     "void int unsigned long float double bool char size_t uint32_t uint64_t");
    return is_one_name && token_is(closing + 1, ";") ? EITHER : A_FUNCTION;
}

static struct token *body_after(struct token *at)
{
    for (; at->length && !token_among(at, "{ ;"); at++)
        if (token_is(at, "("))
            at = token_partner(at);
    return token_is(at, "{") ? at : NULL;
}

// __CUDA_ARCH__ is defined for host code too, so such a function takes its device branch there.
static bool is_used_by_host_and_device(struct tokens *tokens, const struct token *name)
{
    for (struct token *at = tokens->items; at < tokens->items + tokens->count; at++) {
        if (at->in_system_header || !token_is(at, "__host__") ||
            !find_between(at - 2, at + 3, "__device__"))
            continue;
        struct token *body = body_after(at);
        for (const struct token *end = body ? token_partner(body) : NULL; body < end; body++)
            if (is_same_name(body, name))
                return true;
    }
    return false;
}

static void declare_variables(struct tokens *tokens, struct token *first, struct token *after,
                              struct device_variables *variables)
{
    const char *kind = find_between(first, after, "__managed__")    ? "MANAGED"
                       : find_between(first, after, "__constant__") ? "CONSTANT"
                                                                    : "DEVICE";
    AUTO_FREE char *records = text_format("%s", "");
    for (;; after = after_name(after + 1)) {
        const struct token *name = after - 1;
        if (token_is(after, "(") && token_is(after + 1, "*"))
            name = after_name(after + 1) < token_partner(after) ? after_name(after + 1) - 1
                                                                : token_partner(after) - 1;
        while (token_is(name, ")")) // an attribute follows it
            name = token_partner((struct token *)name) - 2;
        AUTO_FREE char *whole = tokens_text(start_of_operand((struct token *)name), name);
        text_append(
            &records, "",
            " " RECORD
            " sim_variable_%td = {__builtin_addressof(%s), sizeof %s, SIM_%s_VARIABLE, %d};",
            name - tokens->items, whole, whole, kind, is_used_by_host_and_device(tokens, name));
        variables->names =
            reallocate(variables->names, variables->count + 1, sizeof(struct token *));
        variables->names[variables->count++] = name;
        after = end_of_argument(after);
        if (!token_is(after, ","))
            break;
    }
    token_append(after, records);
}

// An initializer may hide a comma in a template's arguments.
static bool has_plain_declarators(struct token *after)
{
    for (; after->length && !token_is(after, ";"); after++) {
        if (token_is(after, "<") && !token_is(after - 1, "<") && !token_is(after + 1, "<"))
            return false;
        if (token_among(after, "( [ {"))
            after = token_partner(after);
    }
    return true;
}

// Returns false if it may be a variable that could not be declared to the simulator.
static bool note_declaration(struct tokens *tokens, struct token *qualifier,
                             struct device_variables *variables)
{
    struct token *first = start_of_declaration(qualifier);
    struct token *after = after_name(qualifier);
    const enum declared declared = what_is_declared(after);
    if (declared == A_FUNCTION || token_is(qualifier - 1, "]") ||
        find_between(first, qualifier, SPACES) || find_between(first, after, "thread_local"))
        return true;
    if (!is_at_namespace_scope(qualifier))
        return declared == EITHER;
    const bool defines_type =
        token_is(after, "{") && find_between(first, after, "struct class union enum");
    if (declared == EITHER || defines_type || find_between(first, after, "template extern") ||
        !has_plain_declarators(after))
        return false;
    declare_variables(tokens, first, after, variables);
    return true;
}

// The bound goes in a section, with an address within the kernel. No attribute could put it there
// from a template.
static void note_launch_bounds(struct token *keyword)
{
    struct token *closing = token_partner(keyword + 1);
    struct token *body = body_after(closing + 1);
    AUTO_FREE char *bounds = tokens_text(keyword + 1, closing);
    AUTO_FREE char *record =
        text_format(" asm volatile(\"1: .pushsection sim_launch_bounds, \\\"a?\\\"; .balign 8; "
                    ".quad 1b, %%c0; .popsection\" :: \"i\"(::std::integral_constant<unsigned, "
                    "::sim::most_threads%s>::value));",
                    bounds);
    if (body)
        token_append(body, record);
    tokens_drop(keyword, closing);
}

struct device_variables rewrite_qualifiers(struct tokens *tokens)
{
    struct device_variables variables = {0};
    bool is_complete = true;
    for (struct token *at = tokens->items; at < tokens->items + tokens->count; at++) {
        if (*at->text != '_')
            continue;
        if (token_among(at, SPACES))
            is_complete &= note_declaration(tokens, at, &variables);
        if (token_among(at, SPACES " __host__"))
            tokens_drop(at, at);
        else if (token_is(at, "__launch_bounds__") && token_is(at + 1, "("))
            note_launch_bounds(at);
    }
    if (!is_complete)
        token_append(&tokens->items[tokens->count - 1], " " RECORD " sim_variables_missing = {};");
    return variables;
}
