#include "rewriter/rewrite.h"

#include "base/base.h"
#include "rewriter/call_sites.h"
#include "rewriter/syntax.h"

#include <stdlib.h>
#include <string.h>

// Editors put spaces inside chevrons, and nvcc takes that.
static bool is_triple(const struct token *token, const char *text)
{
    return token_is(token, text) && token_is(token + 1, text) && token_is(token + 2, text);
}

static void rewrite_launch(struct token *opening, const struct device_variables *variables)
{
    struct token *closing = opening;
    while (closing->length && !(is_triple(closing, ">") && token_is(closing + 3, "(")))
        closing++;
    if (!closing->length)
        return; // the compiler will say what is wrong with it

    struct token *first = start_of_operand(opening - 1);
    AUTO_FREE char *kernel = tokens_text(first, opening - 1);
    tokens_drop(first, opening + 2);
    token_replace(
        opening,
        text_format(
            " ::sim::chevrons([=](auto find) -> decltype(find(%s)) { return find(%s); }, "
            "[=](const auto &...arguments) __attribute__((always_inline)) { %s(arguments...); }, ",
            kernel, kernel, kernel));
    tokens_drop(closing, closing + 2);
    token_replace(closing, text_format(")"));
    rewrite_kernel_arguments(closing + 3, variables);
}

// The simulator needs the kernel's type, so the customary cast to void * goes.
static void uncast_kernel(struct token *argument)
{
    if (token_is(argument, "reinterpret_cast"))
        tokens_drop(argument, token_partner(argument + 1));
    else if (token_is(argument, "(") &&
             (token_is(argument + 1, "void") || token_is(argument + 1, "const")))
        tokens_drop(argument, token_partner(argument));
}

static bool ends_statement(const struct token *token)
{
    return !token->length || token_is(token, ";") || token_is(token, "{") || token_is(token, "}");
}

// `extern __shared__ T name[];` becomes a pointer. The preprocessor has made it thread_local.
static void rewrite_dynamic_shared(struct token *keyword)
{
    struct token *external = NULL;
    struct token *bracket = NULL;
    struct token *at = keyword;
    while (!ends_statement(at - 1))
        at--;
    for (; !ends_statement(at); at++) {
        if (token_is(at, "extern"))
            external = at;
        if (token_is(at, "[") && token_is(at + 1, "]"))
            bracket = at;
    }
    if (!external || !bracket || !token_is(at, ";"))
        return;
    tokens_drop(external, external);
    tokens_drop(keyword, keyword);
    tokens_drop(bracket, bracket + 1);
    token_replace(bracket - 1, text_format("(*%.*s)", bracket[-1].length, bracket[-1].text));
    token_replace(at, text_format(" = ::sim::dynamic_shared{};"));
}

// An empty asm statement only restrains the compiler, and may stay.
static bool is_inline_ptx(const struct token *token)
{
    if (token->in_system_header ||
        !(token_is(token, "asm") || token_is(token, "__asm") || token_is(token, "__asm__")))
        return false;
    while (token->length && !token_is(token, "("))
        token++;
    return !token_is(token + 1, "\"\"");
}

char *rewrite_cuda(const char *source, FILE *out)
{
    struct tokens tokens = tokens_of(source);
    struct device_variables variables = rewrite_qualifiers(&tokens);
    char *unsupported = NULL;
    for (struct token *at = tokens.items; at < tokens.items + tokens.count && !unsupported; at++) {
        rewrite_call(at);
        if (is_triple(at, "<") && !token_is(at - 1, "operator"))
            rewrite_launch(at, &variables);
        else if (token_is(at, "cudaLaunchKernel") || token_is(at, "cudaLaunchCooperativeKernel"))
            uncast_kernel(at + 2);
        else if (token_is(at, "thread_local"))
            rewrite_dynamic_shared(at);
        else if (token_is(at, "__noinline__") && !at->in_system_header && !token_is(at - 1, "("))
            tokens_drop(at, at); // not by a macro: the C++ library has an attribute of that name
        else if (is_inline_ptx(at))
            unsupported = text_format("inline PTX, at %.*s:%ld", (int)strcspn(at->file, "\""),
                                      at->file, at->line);
    }
    free(variables.names);
    tokens_write(&tokens, out);
    return unsupported;
}
