#include "simulator/ptx/parser/declarations.h"

#include "simulator/ptx/parser/draft.h"
#include "simulator/ptx/parser/literals.h"
#include "simulator/ptx/parser/names.h"
#include "simulator/ptx/store.h"

#include <sys/param.h>

enum { MOST_ALIGNMENT = 1 << 16, MOST_VARIABLE_GIB = 64 };

static size_t element_bytes(enum type type)
{
    return howmany(type_bits(type), 8);
}

// What a parameter points at is of no concern.
static void skip_pointee(struct tokens *tokens)
{
    static const char *const spaces[] = {"global", "const", "shared", "local"};
    for (size_t i = 0; i < sizeof spaces / sizeof *spaces; i++)
        accept_dotted(tokens, spaces[i]);
    if (accept_dotted(tokens, "align"))
        expect_count(tokens, UINT32_MAX);
}

struct attributes parse_attributes(struct tokens *tokens)
{
    struct attributes attributes = {.elements = 1};
    while (tokens->next.kind == TOKEN_DOTTED) {
        if (type_named(tokens->next.text)) {
            attributes.type = type_named(advance(tokens).text);
        } else if (accept_dotted(tokens, "texref") || accept_dotted(tokens, "surfref") ||
                   accept_dotted(tokens, "samplerref")) {
            attributes.type = TYPE_B64;
        } else if (accept_dotted(tokens, "align")) {
            attributes.alignment = expect_count(tokens, MOST_ALIGNMENT);
        } else if (accept_dotted(tokens, "v2")) {
            attributes.elements = 2;
        } else if (accept_dotted(tokens, "v4")) {
            attributes.elements = 4;
        } else if (accept_dotted(tokens, "ptr")) {
            skip_pointee(tokens);
        } else if (accept_dotted(tokens, "attribute")) {
            expect_mark(tokens, '(');
            attributes.is_managed = accept_dotted(tokens, "managed");
            skip_past(tokens, ')');
        } else {
            break;
        }
    }
    if (!attributes.type)
        expected(tokens, "a type");
    if (!powerof2(attributes.alignment))
        parse_error(tokens, "an alignment of %zu is no power of two", attributes.alignment);
    if (!attributes.alignment)
        attributes.alignment = element_bytes(attributes.type) * attributes.elements;
    return attributes;
}

size_t parse_dimensions(struct tokens *tokens, struct attributes attributes)
{
    size_t bytes = element_bytes(attributes.type) * attributes.elements;
    while (accept_mark(tokens, '[')) {
        const uint64_t length = next_is_mark(tokens, ']') ? 0 : parse_literal(tokens).bits;
        if (__builtin_mul_overflow(bytes, length, &bytes) || bytes >> 30 >= MOST_VARIABLE_GIB)
            parse_error(tokens, "a variable has %d GiB or more", MOST_VARIABLE_GIB);
        expect_mark(tokens, ']');
    }
    return bytes;
}

// `name`, `generic(name)` or either with `+ 8`.
static void parse_relocation(struct parser *parser, struct variable *variable, size_t bytes,
                             uint64_t mask)
{
    struct tokens *tokens = &parser->tokens;
    const bool is_generic = accept_word(tokens, "generic");
    if (is_generic)
        expect_mark(tokens, '(');
    const struct symbol *target = names_find(&parser->module->names, tokens->next.text);
    if (!target || target->kind == SYMBOL_STRING)
        expected(tokens, "a variable or a function that has been declared");
    advance(tokens);
    if (is_generic)
        expect_mark(tokens, ')');
    if (target->kind == SYMBOL_FUNCTION)
        target->function->has_address_taken = true;
    const struct relocation relocation = {target, parse_displacement(tokens),
                                          variable->initial_bytes, (uint8_t)MIN(bytes, 8),
                                          (uint8_t)(mask ? __builtin_ctzll(mask) : 0)};
    STORE_APPEND(variable->relocations, variable->relocation_count, relocation);
}

static void parse_initializer(struct parser *parser, struct variable *variable, enum type type)
{
    struct tokens *tokens = &parser->tokens;
    if (accept_mark(tokens, '{')) {
        nesting_enter(tokens);
        do
            parse_initializer(parser, variable, type);
        while (accept_mark(tokens, ','));
        nesting_leave(tokens);
        expect_mark(tokens, '}');
        return;
    }
    uint64_t value = 0;
    if (tokens->next.kind == TOKEN_WORD)
        parse_relocation(parser, variable, element_bytes(type), 0);
    else
        value = literal_as(parse_literal(tokens), type);
    if (accept_mark(tokens, '(')) { // that was a mask, which picks one byte of an address
        parse_relocation(parser, variable, 1, value);
        expect_mark(tokens, ')');
    }
    for (size_t i = 0; i < element_bytes(type); i++, value >>= 8)
        STORE_APPEND(variable->initial, variable->initial_bytes, (uint8_t)value);
}

static struct symbol *declare_variable(struct parser *parser, struct names *scope, struct text name)
{
    struct symbol *symbol = scope == &parser->locals ? NULL : names_find(scope, name);
    if (symbol && symbol->kind == SYMBOL_VARIABLE)
        return symbol;
    symbol = names_add(scope, text_of(store_string(name)), SYMBOL_VARIABLE);
    symbol->variable = STORE_NEW(struct variable);
    symbol->variable->name = symbol->name.start;
    symbol->variable->number = (uint32_t)code_store.variable_count;
    STORE_APPEND(code_store.variables, code_store.variable_count, symbol->variable);
    return symbol;
}

static void parse_variable(struct parser *parser, struct variable *variable,
                           struct attributes attributes)
{
    struct tokens *tokens = &parser->tokens;
    variable->is_managed = attributes.is_managed;
    variable->alignment = attributes.alignment;
    variable->bytes = parse_dimensions(tokens, attributes);
    if (accept_mark(tokens, '='))
        parse_initializer(parser, variable, attributes.type);
    if (!variable->bytes)
        variable->bytes = variable->initial_bytes;
    if (variable->initial_bytes > variable->bytes)
        parse_error(tokens, "%.64s has more initial values than it can hold", variable->name);
}

bool parse_variables(struct parser *parser, struct names *scope, enum linkage linkage)
{
    struct tokens *tokens = &parser->tokens;
    const enum state_space space = accept_dotted(tokens, "global")   ? IN_GLOBAL
                                   : accept_dotted(tokens, "const")  ? IN_CONST
                                   : accept_dotted(tokens, "shared") ? IN_SHARED
                                                                     : IN_GENERIC;
    if (space == IN_GENERIC)
        return false;
    const struct attributes attributes = parse_attributes(tokens);
    do {
        struct symbol *symbol = declare_variable(parser, scope, expect_word(tokens));
        symbol->is_linked = linkage != LINKAGE_NONE;
        symbol->variable->space = space;
        symbol->variable->is_defined |= linkage != LINKAGE_EXTERN;
        parse_variable(parser, symbol->variable, attributes);
    } while (accept_mark(tokens, ','));
    expect_mark(tokens, ';');
    return true;
}

static void declare_register(struct parser *parser, struct symbol *symbol,
                             struct attributes attributes)
{
    symbol->width = (uint32_t)attributes.elements * (attributes.type == TYPE_B128 ? 2 : 1);
    symbol->count = 1;
    symbol->is_predicate = attributes.type == TYPE_PRED;
    if (accept_mark(&parser->tokens, '<')) {
        symbol->kind = SYMBOL_REGISTERS;
        symbol->count = expect_count(&parser->tokens, MOST_REGISTERS);
        expect_mark(&parser->tokens, '>');
    }
    symbol->number = draft_registers(parser, (uint64_t)symbol->count * symbol->width);
}

bool parse_local_declaration(struct parser *parser)
{
    struct tokens *tokens = &parser->tokens;
    const bool is_register = accept_dotted(tokens, "reg");
    if (!is_register && !accept_dotted(tokens, "local") && !accept_dotted(tokens, "param"))
        return parse_variables(parser, &parser->locals,
                               accept_dotted(tokens, "extern") ? LINKAGE_EXTERN : LINKAGE_NONE);
    const struct attributes attributes = parse_attributes(tokens);
    do {
        struct symbol *symbol = names_add(&parser->locals, expect_word(tokens),
                                          is_register ? SYMBOL_REGISTER : SYMBOL_IN_FRAME);
        if (is_register)
            declare_register(parser, symbol, attributes);
        else
            symbol->number = draft_frame_memory(parser, parse_dimensions(tokens, attributes),
                                                attributes.alignment);
    } while (accept_mark(tokens, ','));
    expect_mark(tokens, ';');
    return true;
}
