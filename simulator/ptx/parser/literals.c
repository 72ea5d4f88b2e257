#include "simulator/ptx/parser/literals.h"

#include "simulator/ptx/parser/names.h"

enum { WARP_SIZE = 32 };

// As in C. A shift is two marks.
static int precedence(const struct tokens *tokens)
{
    static const char *const levels[] = {"|", "^", "&", "<>", "+-", "*/%"};
    for (int i = 0; tokens->next.kind == TOKEN_MARK && i < (int)(sizeof levels / sizeof *levels);
         i++)
        if (strchr(levels[i], *tokens->next.text.start))
            return i + 1;
    return 0;
}

static uint64_t apply(struct tokens *tokens, char mark, uint64_t left, uint64_t right)
{
    if ((mark == '/' || mark == '%') && right == 0)
        parse_error(tokens, "a constant is divided by zero");
    switch (mark) {
    case '|':
        return left | right;
    case '^':
        return left ^ right;
    case '&':
        return left & right;
    case '<':
        return left << right % 64;
    case '>':
        return (uint64_t)((int64_t)left >> right % 64);
    case '+':
        return left + right;
    case '-':
        return left - right;
    case '*':
        return left * right;
    case '/':
        return right == UINT64_MAX ? -left : (uint64_t)((int64_t)left / (int64_t)right);
    default:
        return left % right;
    }
}

static struct literal parse_operations(struct tokens *tokens, struct literal left, int above);

static struct literal parse_term(struct tokens *tokens)
{
    if (tokens->next.kind >= TOKEN_INTEGER && tokens->next.kind <= TOKEN_F64) {
        const struct token number = advance(tokens);
        return (struct literal){number.kind, number.bits};
    }
    if (accept_word(tokens, "WARP_SZ"))
        return (struct literal){TOKEN_INTEGER, WARP_SIZE};
    if (tokens->next.kind != TOKEN_MARK || !strchr("(+-~!", *tokens->next.text.start))
        expected(tokens, "an operand");

    const char mark = *advance(tokens).text.start;
    nesting_enter(tokens);
    struct literal term = mark == '(' ? parse_literal(tokens) : parse_term(tokens);
    nesting_leave(tokens);
    if (mark == '(')
        expect_mark(tokens, ')');
    else if (mark == '-' && term.kind != TOKEN_INTEGER)
        term.bits ^= UINT64_C(1) << (term.kind == TOKEN_F32 ? 31 : 63);
    else if (mark != '+')
        term.bits = mark == '-' ? -term.bits : mark == '~' ? ~term.bits : !term.bits;
    return term;
}

static struct literal parse_operations(struct tokens *tokens, struct literal left, int above)
{
    for (int level = 0; (level = precedence(tokens)) > above;) {
        const char mark = *advance(tokens).text.start;
        if (mark == '<' || mark == '>')
            expect_mark(tokens, mark);
        const struct literal right = parse_operations(tokens, parse_term(tokens), level);
        if (left.kind != TOKEN_INTEGER || right.kind != TOKEN_INTEGER)
            parse_error(tokens, "only whole numbers can be used in a constant expression");
        left.bits = apply(tokens, mark, left.bits, right.bits);
    }
    return left;
}

struct literal parse_literal(struct tokens *tokens)
{
    return parse_operations(tokens, parse_term(tokens), 0);
}

int64_t parse_displacement(struct tokens *tokens)
{
    return next_is_mark(tokens, '+') || next_is_mark(tokens, '-')
               ? (int64_t)parse_literal(tokens).bits
               : 0;
}

uint64_t literal_as(struct literal literal, enum type type)
{
    if (type == TYPE_PRED)
        return literal.bits != 0;
    const bool wants_f32 = type == TYPE_F32 || (type == TYPE_B32 && literal.kind == TOKEN_F64);
    // ptxas does not widen a 0f constant.
    if (wants_f32 ? literal.kind == TOKEN_F32 : type != TYPE_F64 || literal.kind != TOKEN_INTEGER)
        return literal.bits;

    union {
        uint64_t bits;
        float f32;
        double f64;
    } from = {literal.bits}, to = {0};
    const double value = literal.kind == TOKEN_INTEGER ? (double)(int64_t)literal.bits : from.f64;
    if (wants_f32)
        to.f32 = (float)value;
    else
        to.f64 = value;
    return to.bits;
}

#define TYPE_NAME(name, text, bits, class) {text, sizeof(text) - 1},

enum type type_named(struct text name)
{
    static const struct text names[TYPES] = {{0}, PTX_TYPES(TYPE_NAME)};
    for (int type = TYPE_NONE + 1; type < TYPES; type++)
        if (text_equals(names[type], name))
            return (enum type)type;
    return TYPE_NONE;
}
