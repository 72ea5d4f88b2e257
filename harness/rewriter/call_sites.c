#include "rewriter/call_sites.h"

#include "base/base.h"
#include "rewriter/syntax.h"

#include <ctype.h>

#define UPDATES                                                                                    \
    "atomicExch atomicExch_block atomicExch_system atomicAdd atomicAdd_block atomicAdd_system "    \
    "atomicSub atomicSub_block atomicSub_system"
#define UPDATING_MEMBERS "exchange fetch_add fetch_sub"
#define LAUNCHES "cudaLaunchKernel cudaLaunchKernelEx cudaLaunchCooperativeKernel cudaGraphLaunch"

static bool is_whole_statement(struct token *name)
{
    struct token *before = start_of_operand(name) - 1;
    struct token *after = token_partner(name + 1) + 1;
    const bool follows_condition =
        token_is(before, ")") && token_among(token_partner(before) - 1, "if while for constexpr");
    // The last statement of ({ ... }) gives its value.
    return (follows_condition || token_among(before, "; { } else")) && token_is(after, ";") &&
           token_is(token_enclosing(name), "{") &&
           !(token_is(after + 1, "}") && token_is(token_enclosing(name) - 1, "("));
}

static void follow_if_ignored(struct token *name, const char *call)
{
    if (is_whole_statement(name))
        token_append(token_partner(name + 1), call);
}

// The last token of an argument that is `name` or `&name`; or else NULL.
static struct token *simple_argument(struct token *first)
{
    struct token *name = first + token_is(first, "&");
    bool is_name = token_is_name(name) && !isdigit((unsigned char)*name->text) &&
                   !token_among(name, "nullptr __null this");
    return is_name && token_among(name + 1, ", )") ? name : NULL;
}

static void tell_of_argument(struct token *first, struct token *last, const char *call)
{
    AUTO_FREE char *opening = text_format("(%s, ", call);
    token_prepend(first, opening);
    token_append(last, ")");
}

// The compiler knows the size where the argument is an array or the address of a variable.
static void tell_size(struct token *first)
{
    struct token *last = simple_argument(first);
    if (!last)
        return;
    AUTO_FREE char *text = tokens_text(first, last);
    AUTO_FREE char *call =
        text_format("::sim_name_object(%s, __builtin_object_size(%s, 0))", text, text);
    tell_of_argument(first, last, call);
}

void rewrite_call(struct token *name)
{
    if (name->in_system_header || !token_is(name + 1, "("))
        return;
    if (token_among(name, UPDATES) ||
        (token_among(name, UPDATING_MEMBERS) && token_among(name - 1, ". >")))
        follow_if_ignored(name, ", ::sim_result_unused()");
    if (token_among(name, LAUNCHES))
        follow_if_ignored(name, ", ::sim_status_unused()");
    if (token_is(name - 1, "cudaError_t"))
        return;
    if (token_among(name, "cudaMemcpy cudaMemcpyAsync cudaMemset cudaMemsetAsync "
                          "cudaMemcpyFromSymbol cudaMemcpyFromSymbolAsync"))
        tell_size(name + 2);
    if (token_among(name,
                    "cudaMemcpy cudaMemcpyAsync cudaMemcpyToSymbol cudaMemcpyToSymbolAsync") &&
        token_is(end_of_argument(name + 2), ","))
        tell_size(end_of_argument(name + 2) + 1);
}

void rewrite_kernel_arguments(struct token *opening, const struct device_variables *variables)
{
    for (struct token *first = opening + 1; token_among(first - 1, "( ,");
         first = end_of_argument(first) + 1) {
        struct token *name = simple_argument(first);
        if (!name || !names_device_variable(variables, name))
            continue;
        AUTO_FREE char *text = tokens_text(first, name);
        AUTO_FREE char *call = name == first ? text_format("::sim::name_if_array(%s)", text)
                                             : text_format("::sim_name_object(%s, 0)", text);
        tell_of_argument(first, name, call);
    }
}
