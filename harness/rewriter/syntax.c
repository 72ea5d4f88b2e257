#include "rewriter/syntax.h"

#include "base/base.h"

#include <string.h>

bool token_among(const struct token *token, const char *list)
{
    for (size_t length = 0; token->length && *list; list += length + (list[length] == ' ')) {
        length = strcspn(list, " ");
        if (length == (size_t)token->length && memcmp(token->text, list, length) == 0)
            return true;
    }
    return false;
}

struct token *token_partner(struct token *bracket)
{
    static const char brackets[] = "()[]{}<>";
    const ptrdiff_t index = strchr(brackets, *bracket->text) - brackets;
    const int direction = index % 2 ? -1 : 1;
    for (int depth = 0; bracket[direction].length; bracket += direction) {
        if (bracket->length == 1)
            depth += (*bracket->text == brackets[index]) - (*bracket->text == brackets[index ^ 1]);
        if (depth == 0)
            break;
    }
    return bracket;
}

struct token *token_enclosing(struct token *token)
{
    for (token--; token->length && !token_among(token, "( [ {"); token--)
        if (token_among(token, ") ] }"))
            token = token_partner(token);
    return token;
}

struct token *end_of_argument(struct token *first)
{
    for (; first->length && !token_among(first, ", ) ] } ;"); first++)
        if (token_among(first, "( [ {"))
            first = token_partner(first);
    return first;
}

static bool is_operand_name(const struct token *token)
{
    return token_is_name(token) &&
           !token_among(token, "else do return if while for switch constexpr");
}

static bool ends_operand(struct token *token)
{
    if (token_is(token, ")"))
        return !token_among(token_partner(token) - 1, "if while for switch constexpr");
    return is_operand_name(token) || token_is(token, "]");
}

struct token *start_of_operand(struct token *last)
{
    if (token_among(last, ") ]")) {
        struct token *opening = token_partner(last);
        bool is_applied = is_operand_name(opening - 1) || token_among(opening - 1, "> ]");
        return is_applied ? start_of_operand(opening - 1) : opening;
    }
    if (token_is(last, ">"))
        last = token_partner(last) - 1;
    if (token_is(last - 1, "."))
        return start_of_operand(last - 2);
    if (token_is(last - 1, ">") && token_is(last - 2, "-"))
        return start_of_operand(last - 3);
    if (!token_is(last - 1, ":") || !token_is(last - 2, ":"))
        return last;
    return ends_operand(last - 3) || token_is(last - 3, ">") ? start_of_operand(last - 3)
                                                             : last - 2;
}

void tokens_drop(struct token *first, const struct token *last)
{
    for (; first <= last; first++)
        token_replace(first, text_format("%s", ""));
}

char *tokens_text(const struct token *first, const struct token *last)
{
    char *text = text_format("%s", "");
    for (const struct token *at = first; at <= last; at++)
        text_append(&text, at[-1].text + at[-1].length == at->text ? "" : " ", "%.*s", at->length,
                    at->text);
    return text;
}

static void surround(struct token *token, const char *before, const char *after)
{
    AUTO_FREE char *own = tokens_text(token, token);
    token_replace(
        token, text_format("%s%s%s", before, token->replacement ? token->replacement : own, after));
}

void token_prepend(struct token *token, const char *text)
{
    surround(token, text, "");
}

void token_append(struct token *token, const char *text)
{
    surround(token, "", text);
}
