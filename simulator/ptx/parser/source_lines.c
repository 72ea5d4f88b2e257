#include "simulator/ptx/parser/source_lines.h"

#include "simulator/ptx/parser/literals.h"
#include "simulator/ptx/parser/names.h"
#include "simulator/ptx/store.h"

#include <stdlib.h>

enum { MOST_FILES = 1 << 16 };

// As in C, a byte may be written in octal.
static const char *unescaped(struct text text)
{
    char *string = store_take(text.length + 1);
    char *to = string;
    for (const char *at = text.start, *end = at + text.length; at < end; to++) {
        const bool is_escaped = *at == '\\';
        at += is_escaped;
        const bool is_octal = is_escaped && end - at >= 3 && *at >= '0' && *at <= '3';
        *to = (char)(is_octal ? strtol((char[]){at[0], at[1], at[2], '\0'}, NULL, 8) : *at);
        at += is_octal ? 3 : 1;
    }
    return string;
}

void parse_file(struct parser *parser)
{
    struct tokens *tokens = &parser->tokens;
    struct module *module = parser->module;
    const uint32_t number = expect_count(tokens, MOST_FILES);
    if (tokens->next.kind != TOKEN_STRING)
        expected(tokens, "a file's name");
    while (module->file_count <= number)
        STORE_APPEND(module->files, module->file_count, NULL);
    module->files[number] = unescaped(advance(tokens).text);
    while (accept_mark(tokens, ',')) // its time and size
        parse_literal(tokens);
}

static struct symbol *string_named(struct module *module, struct text name)
{
    struct symbol *symbol = names_find(&module->names, name);
    return symbol && symbol->kind == SYMBOL_STRING
               ? symbol
               : names_add(&module->names, text_of(store_string(name)), SYMBOL_STRING);
}

static struct source_line parse_position(struct tokens *tokens)
{
    struct source_line line = {expect_count(tokens, MOST_FILES)};
    line.line = expect_count(tokens, UINT32_MAX);
    line.column = expect_count(tokens, UINT32_MAX);
    return line;
}

// Holds the last .loc at this position, or NULL.
static struct source_line **last_at(struct parser *parser, struct source_line position)
{
    struct source_line **link =
        &parser->source_lines[(position.file * 613 + position.line * 31 + position.column) %
                              SOURCE_LINE_BUCKETS];
    while (*link && ((*link)->file != position.file || (*link)->line != position.line ||
                     (*link)->column != position.column))
        link = &(*link)->next;
    return link;
}

// A call is named by its position alone, and the last .loc there says what that was inlined into.
void parse_loc(struct parser *parser)
{
    struct tokens *tokens = &parser->tokens;
    struct source_line line = parse_position(tokens);
    while (accept_mark(tokens, ',')) {
        if (accept_word(tokens, "function_name")) {
            line.function = string_named(parser->module, expect_word(tokens));
            parse_displacement(tokens);
        } else if (accept_word(tokens, "inlined_at")) {
            const struct source_line call = parse_position(tokens);
            line.inlined_at = *last_at(parser, call);
            if (!line.inlined_at)
                line.inlined_at = store_copy(&call, sizeof call);
        } else {
            expected(tokens, "function_name or inlined_at");
        }
    }
    struct source_line **last = last_at(parser, line);
    if (!*last || (*last)->function != line.function || (*last)->inlined_at != line.inlined_at) {
        line.next = *last ? (*last)->next : NULL;
        *last = store_copy(&line, sizeof line);
    }
    parser->line = *last;
}

static const char *parse_string_bytes(struct tokens *tokens)
{
    char *string = NULL;
    size_t length = 0;
    while (accept_dotted(tokens, "b8")) {
        do {
            const char byte = (char)parse_literal(tokens).bits;
            STORE_APPEND(string, length, byte);
        } while (accept_mark(tokens, ','));
    }
    STORE_APPEND(string, length, '\0');
    return string;
}

void parse_section(struct parser *parser)
{
    struct tokens *tokens = &parser->tokens;
    if (accept_dotted(tokens, "debug_str")) {
        expect_mark(tokens, '{');
        while (tokens->next.kind == TOKEN_WORD) {
            struct symbol *symbol = string_named(parser->module, expect_word(tokens));
            expect_mark(tokens, ':');
            symbol->string = parse_string_bytes(tokens);
        }
    }
    skip_past(tokens, '}');
}
