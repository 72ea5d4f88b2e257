// PTX as tokens, one at a time. An error leaves by longjmp.
#pragma once

#include "simulator/ptx/code.h"

#include <setjmp.h>

enum token_kind {
    TOKEN_END,
    TOKEN_WORD,
    TOKEN_DOTTED, // a directive or a modifier; its text lacks the dot
    TOKEN_INTEGER,
    TOKEN_F32,
    TOKEN_F64,
    TOKEN_STRING, // its text lacks the quotes
    TOKEN_MARK,
};

struct token {
    enum token_kind kind;
    struct text text;
    uint64_t bits; // of a number
    uint32_t line;
};

enum { MOST_NESTING = 64, PARSE_ERROR_BYTES = 256 };

struct tokens {
    struct token next;
    const char *at, *end;
    uint32_t line;
    unsigned nesting;
    char *error; // has PARSE_ERROR_BYTES
    jmp_buf on_error;
};

_Noreturn void parse_error(struct tokens *tokens, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
_Noreturn void expected(struct tokens *tokens, const char *what);

// Returns what was `next`.
struct token advance(struct tokens *tokens);

static inline bool next_is_mark(const struct tokens *tokens, char mark)
{
    return tokens->next.kind == TOKEN_MARK && *tokens->next.text.start == mark;
}

bool accept_mark(struct tokens *tokens, char mark);
bool accept_dotted(struct tokens *tokens, const char *name);
bool accept_word(struct tokens *tokens, const char *word);
void expect_mark(struct tokens *tokens, char mark);
struct text expect_word(struct tokens *tokens);
uint32_t expect_count(struct tokens *tokens, uint32_t most);
void skip_past(struct tokens *tokens, char mark);

// Around whatever is parsed by recursion.
void nesting_enter(struct tokens *tokens);
void nesting_leave(struct tokens *tokens);
