// As much of C++'s grammar as the rewriter needs.
#pragma once

#include "rewriter/tokens.h"

// `list` has spaces between its words.
bool token_among(const struct token *token, const char *list);
// For one of ( [ { or their closers, its partner. For < or >, it counts only those.
struct token *token_partner(struct token *bracket);
// The innermost bracket that is open here, or the empty token before the first.
struct token *token_enclosing(struct token *token);
// The comma or closing bracket that ends the argument which starts here.
struct token *end_of_argument(struct token *first);
// Steps back over such as `space::name<int, 2>`, `(*pointer)` or `object.array[i]`.
struct token *start_of_operand(struct token *last);

void tokens_drop(struct token *first, const struct token *last);
// With a space wherever the source has any. The caller frees it.
char *tokens_text(const struct token *first, const struct token *last);
void token_prepend(struct token *token, const char *text);
void token_append(struct token *token, const char *text);
