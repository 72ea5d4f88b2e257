#include "simulator/model/shadow.h"

#include <sys/param.h>

enum { PAIR_BYTES = 2 * SHADOW_WORD_BYTES };

struct shadow_page {
    struct word *words; // NULL while they all have the common history
    struct word common;
};

static size_t page_count(const struct shadow *shadow)
{
    return howmany(shadow->bytes, SHADOW_PAGE_BYTES);
}

static size_t words_in(const struct shadow *shadow, size_t page)
{
    return 2 *
           howmany(MIN(shadow->bytes - page * SHADOW_PAGE_BYTES, SHADOW_PAGE_BYTES), PAIR_BYTES);
}

static struct shadow_page *page_at(struct model *model, struct shadow *shadow, size_t offset)
{
    if (!shadow->pages)
        shadow->pages = arena_take(&model->arena, page_count(shadow) * sizeof *shadow->pages);
    return &shadow->pages[offset / SHADOW_PAGE_BYTES];
}

struct word *shadow_pair(struct model *model, struct shadow *shadow, size_t offset)
{
    struct shadow_page *page = page_at(model, shadow, offset);
    if (!page->words) {
        size_t count = words_in(shadow, offset / SHADOW_PAGE_BYTES);
        page->words = arena_take(&model->arena, count * sizeof *page->words);
        for (size_t i = 0; i < count && (page->common.write.bytes || page->common.read.bytes); i++)
            page->words[i] = page->common;
    }
    return &page->words[offset % SHADOW_PAGE_BYTES / PAIR_BYTES * 2];
}

bool shadow_record_page(struct model *model, struct shadow *shadow, size_t offset,
                        const struct actor *actor, const struct access *access)
{
    struct shadow_page *page = page_at(model, shadow, offset);
    struct access rival;
    return !page->words && !race_find(model, &page->common, 0, actor, access, &rival) &&
           race_record_epoch(model, &page->common, actor, access);
}

void shadow_free(struct model *model, struct shadow *shadow)
{
    for (size_t page = 0; shadow->pages && page < page_count(shadow); page++) {
        struct word *words = shadow->pages[page].words;
        size_t count = words_in(shadow, page);
        for (size_t i = 0; words && i < count; i++)
            if (words[i].marker == FULL_RECORD)
                word_forget(model, &words[i]);
        arena_give_back(&model->arena, words, count * sizeof *words);
    }
    arena_give_back(&model->arena, shadow->pages, page_count(shadow) * sizeof *shadow->pages);
    shadow->pages = NULL;
}
