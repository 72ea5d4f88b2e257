// Preprocessed C++ as tokens that can be edited and written back with every line in its place.
#pragma once

#include <stdbool.h>
#include <stdio.h>

// A name, a number, a literal, or one character of punctuation.
struct token {
    const char *text;
    int length;
    const char *file; // up to a double quote
    long line;
    bool in_system_header;
    char *replacement;
};

struct tokens {
    const char *source;
    struct token *items; // an empty token stands before the first, and a few after the last
    size_t count;
};

struct tokens tokens_of(const char *source);
bool token_is(const struct token *token, const char *text);
bool token_is_name(const struct token *token);
// Takes over `text`.
void token_replace(struct token *token, char *text);
// Writes the edited source, and frees the tokens.
void tokens_write(struct tokens *tokens, FILE *out);
