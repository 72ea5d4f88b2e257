// The history of a range of memory, a page at a time. A page that only copies have touched keeps
// one word's history for all of its words.
#pragma once

#include "simulator/model/races.h"

enum { SHADOW_WORD_BYTES = 4, SHADOW_PAGE_BYTES = 1024 };

// Set `bytes`, and leave the rest zero. Offsets count from an address that is a multiple of 8.
struct shadow {
    size_t bytes;
    struct shadow_page *pages;
};

// The pair of words that holds this offset.
struct word *shadow_pair(struct model *model, struct shadow *shadow, size_t offset);
// Records an access to the whole page at this offset, if it does not race and the page's words can
// go on sharing a history.
bool shadow_record_page(struct model *model, struct shadow *shadow, size_t offset,
                        const struct actor *actor, const struct access *access);
void shadow_free(struct model *model, struct shadow *shadow);
