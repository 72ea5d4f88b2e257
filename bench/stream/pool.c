#include "stream/pool.h"

#include "stream/workload.h"

#include <gpusync/random.h>
#include <sys/param.h>

// Every length needs its own expected results, which take time and memory.
enum { MOST_BYTES = 1 << 30, REFERENCE_WORDS_A_SECOND = 1 << 22 };

static uint32_t period_for(const struct stream_job *job)
{
    static const uint32_t primes[] = {3, 5, 7, 11, 13};
    const uint32_t *prime = primes;
    while (job->depth % *prime == 0)
        prime++;
    return *prime;
}

uint32_t traced_length(struct arrival arrival, uint32_t usual)
{
    uint64_t events = howmany(arrival.bytes, sizeof(uint32_t[STREAM_EVENT_WORDS]));
    return events ? (uint32_t)events * STREAM_EVENT_WORDS : usual;
}

// Fills in the turns and lengths.
static void choose_lengths(struct pool *pool, struct trial *trial, struct trace trace,
                           uint64_t *random)
{
    uint32_t usual = (uint32_t)trial_axis(trial, "events") * STREAM_EVENT_WORDS;
    uint32_t most_events = pool->capacity / STREAM_EVENT_WORDS;
    // Where time does not matter, lengths mostly vary, to prove that they travel with their
    // packets.
    bool varied = !trial_is_timed(trial) && random_below(random, 4) != 0;
    pool->turn_count = trace.count ? (uint32_t)trace.count : varied ? pool->period : 1;
    pool->turns = trial_allocate(trial, sizeof(uint32_t) * pool->turn_count);
    pool->lengths = trial_allocate(trial, sizeof(uint32_t) * pool->turn_count);
    uint32_t *place_by_events = trial_allocate(trial, sizeof(uint32_t) * (most_events + 1));
    for (uint32_t turn = 0; turn < pool->turn_count; turn++) {
        uint32_t length = trace.count ? traced_length(trace.arrivals[turn], usual) : usual;
        if (!trace.count && turn > 0)
            length = (1 + random_below(random, most_events)) * STREAM_EVENT_WORDS;
        uint32_t *place = &place_by_events[length / STREAM_EVENT_WORDS];
        if (!*place) {
            pool->lengths[pool->length_count] = length;
            *place = ++pool->length_count;
        }
        pool->turns[turn] = *place - 1;
    }
}

static void make_references(const struct pool *pool, const struct stream_job *job)
{
    for (size_t i = 0; i < pool->length_count; i++)
        for (size_t content = 0; content < pool->period; content++)
            stream_workload.reference(
                job,
                (struct stream_packet){pool->words + content * pool->capacity, pool->lengths[i]},
                pool->results + (i * pool->period + content) * pool->result_words);
}

bool pool_make(struct pool *pool, struct trial *trial, const struct stream_job *job,
               struct trace trace, uint32_t first, uint32_t end)
{
    uint64_t random = trial_seed(trial);
    *pool = (struct pool){.period = period_for(job),
                          .capacity = job->capacity,
                          .result_words = job->transforms * stream_workload.result_words,
                          .by_packet = !stream_workload.reference,
                          .first = first};
    choose_lengths(pool, trial, trace, &random);
    uint32_t length_count = pool->length_count;
    size_t distinct_bytes = 0;
    for (uint32_t i = 0; i < length_count; i++)
        distinct_bytes += sizeof(uint32_t) * pool->lengths[i];
    size_t expected = pool->by_packet ? end : length_count * pool->period;
    size_t result_bytes = sizeof(uint32_t) * expected * pool->result_words;
    if (distinct_bytes > MOST_BYTES)
        return trial_fail(
            trial, VERDICT_SKIPPED,
            "the trace's %u different sizes add up to over the limit of 1 GiB; round them",
            length_count);
    if (result_bytes > MOST_BYTES)
        return trial_fail(trial, VERDICT_SKIPPED,
                          "the results expected of %zu packets are over the limit of 1 GiB",
                          expected);
    trial_allow_seconds(trial, (double)expected * job->transforms * job->capacity /
                                   REFERENCE_WORDS_A_SECOND);

    size_t bytes = sizeof(uint32_t) * pool->period * pool->capacity;
    pool->words = job->pinned ? device_allocate_mapped(trial, bytes, "the packets")
                              : trial_allocate(trial, bytes);
    if (!pool->words)
        return false;
    pool->results = trial_allocate(trial, result_bytes);
    for (size_t content = 0; content < pool->period; content++)
        stream_workload.generate(pool->words + content * pool->capacity, pool->capacity,
                                 random_next(&random));
    if (pool->by_packet)
        return stream_workload.replay(trial, job, pool, end);
    make_references(pool, job);
    return true;
}
