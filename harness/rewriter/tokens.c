#include "rewriter/tokens.h"

#include "base/base.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { PADDING = 8 };

static bool continues_name(char character)
{
    return isalnum((unsigned char)character) || character == '_' || character & 0x80;
}

static const char *end_of_literal(const char *at)
{
    char quote = *at++;
    while (*at && *at != quote && *at != '\n')
        at += *at == '\\' && at[1] ? 2 : 1;
    return at + (*at == quote);
}

static const char *end_of_raw_literal(const char *quote)
{
    AUTO_FREE char *closer = text_format(")%.*s\"", (int)strcspn(quote + 1, "("), quote + 1);
    const char *end = strstr(quote, closer);
    return end ? end + strlen(closer) : quote + strlen(quote);
}

static const char *end_of_token(const char *at)
{
    if (*at == '"' || *at == '\'')
        return end_of_literal(at);
    if (!continues_name(*at))
        return at + 1;
    bool is_number = isdigit((unsigned char)*at);
    while (continues_name(*at) || (is_number && *at == '\''))
        at++;
    return *at == '"' && at[-1] == 'R' ? end_of_raw_literal(at) : at;
}

// A line such as: # 12 "file.cu" 3. The flag 3 marks a system header.
static const char *read_directive(const char *at, struct token *place)
{
    const char *end = strchrnul(at, '\n');
    char *after_number = NULL;
    long line = strtol(at + 1, &after_number, 10);
    if (after_number[0] == ' ' && after_number[1] == '"') {
        const char *flags = end_of_literal(after_number + 1);
        place->file = after_number + 2;
        place->line = line - 1;
        place->in_system_header = memchr(flags, '3', (size_t)(end - flags));
    }
    return end;
}

struct tokens tokens_of(const char *source)
{
    struct token *items = allocate(strlen(source) + 2 * (size_t)PADDING, sizeof *items);
    struct tokens tokens = {source, items + PADDING, 0};
    struct token place = {.file = "\"", .line = 1};
    for (const char *at = source; *at;) {
        if (*at == '#' && (at == source || at[-1] == '\n')) {
            at = read_directive(at, &place);
        } else if (isspace((unsigned char)*at)) {
            place.line += *at++ == '\n';
        } else {
            place.text = at;
            at = end_of_token(at);
            place.length = (int)(at - place.text);
            tokens.items[tokens.count++] = place;
        }
    }
    return tokens;
}

bool token_is(const struct token *token, const char *text)
{
    return (size_t)token->length == strlen(text) && memcmp(token->text, text, strlen(text)) == 0;
}

bool token_is_name(const struct token *token)
{
    return token->length && continues_name(*token->text);
}

void token_replace(struct token *token, char *text)
{
    free(token->replacement);
    token->replacement = text;
}

void tokens_write(struct tokens *tokens, FILE *out)
{
    const char *written = tokens->source;
    for (struct token *token = tokens->items; token < tokens->items + tokens->count; token++) {
        if (!token->replacement)
            continue;
        fprintf(out, "%.*s%s", (int)(token->text - written), written, token->replacement);
        written = token->text + token->length;
        free(token->replacement);
    }
    fputs(written, out);
    free(tokens->items - PADDING);
}
