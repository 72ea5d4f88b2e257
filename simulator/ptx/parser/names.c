#include "simulator/ptx/parser/names.h"

#include "simulator/ptx/store.h"

// FNV-1a.
uint64_t text_hash(struct text text)
{
    uint64_t hash = 0xcbf29ce484222325U;
    for (size_t i = 0; i < text.length; i++)
        hash = (hash ^ (uint8_t)text.start[i]) * 0x100000001b3U;
    return hash ^ hash >> 32;
}

struct names names_open(size_t expected)
{
    size_t count = 64;
    while (count < expected)
        count *= 2;
    return (struct names){store_take(count * sizeof(struct symbol *)), count};
}

static struct symbol **bucket_of(const struct names *names, struct text name)
{
    return &names->buckets[text_hash(name) & (names->bucket_count - 1)];
}

struct symbol *names_add(struct names *names, struct text name, enum symbol_kind kind)
{
    struct symbol **bucket = bucket_of(names, name);
    struct symbol *symbol = STORE_NEW(struct symbol);
    *symbol = (struct symbol){name, kind, .next = *bucket, .older = names->newest};
    return *bucket = names->newest = symbol;
}

struct symbol *names_find(const struct names *names, struct text name)
{
    struct symbol *symbol = *bucket_of(names, name);
    while (symbol && !text_equals(symbol->name, name))
        symbol = symbol->next;
    return symbol;
}

void names_forget(struct names *names, const struct symbol *kept)
{
    while (names->newest != kept) {
        struct symbol *symbol = names->newest;
        *bucket_of(names, symbol->name) = symbol->next;
        names->newest = symbol->older;
        if (symbol->kind != SYMBOL_VARIABLE) // instructions point at those
            arena_give_back(&code_store.arena, symbol, sizeof *symbol);
    }
}
