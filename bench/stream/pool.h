// Packets and their expected results, made before the clock starts and used round and round.
#pragma once

#include "stream/stream.h"

// A packet is the start of one of a few contents, cut to one of a few lengths.
struct pool {
    uint32_t
        period; // of contents; coprime to the depth, so a buffer never gets what it held before
    uint32_t capacity;
    uint32_t result_words; // of all transforms together
    uint32_t *words;
    uint32_t *lengths; // all different
    uint32_t length_count;
    uint32_t *results; // for each length, for each content; or else for each packet
    bool by_packet;
    uint32_t *turns; // an index into `lengths` for each packet of a lap
    uint32_t turn_count;
    uint32_t first; // the packet with which a lap begins
};

// In words: its size in whole events, or `usual` if it has none.
uint32_t traced_length(struct arrival arrival, uint32_t usual);
// For packets up to `end`. With a trace they take its sizes, from packet `first` on.
bool pool_make(struct pool *pool, struct trial *trial, const struct stream_job *job,
               struct trace trace, uint32_t first, uint32_t end);

static inline uint32_t pool_turn(const struct pool *pool, uint32_t number)
{
    return pool->turn_count == 1 ? 0 : pool->turns[(number - pool->first) % pool->turn_count];
}

static inline struct stream_packet pool_packet(const struct pool *pool, uint32_t number)
{
    return (struct stream_packet){pool->words + (size_t)(number % pool->period) * pool->capacity,
                                  pool->lengths[pool_turn(pool, number)], number};
}

static inline uint32_t *pool_results(const struct pool *pool, uint32_t number)
{
    size_t index = pool->by_packet
                       ? number
                       : (size_t)pool_turn(pool, number) * pool->period + number % pool->period;
    return pool->results + index * pool->result_words;
}
