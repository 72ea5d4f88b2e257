#include "stream/session.h"

#include "stream/workload.h"

#include <assert.h>
#include <gpusync/tagged_word.h>
#include <inttypes.h>

enum { MOST_PREFETCHED = 64 };

static bool open_strategy(struct session *fed, uint32_t packets)
{
    struct stream_session *session = (struct stream_session *)fed;
    struct trial *trial = session->fed.watch.trial;
    struct stream_job *job = &session->job;
    size_t state_bytes = (size_t)job->transforms * job->state_bytes;
    if (session->strategy->close || session->strategy->prepare)
        device_launches_return_early(trial,
                                     "this strategy starts its work before the packets come");
    job->same_length = session->pool.length_count == 1;
    job->sources = job->pinned ? session->pool.words : NULL;
    job->source_count = session->pool.period;
    job->packets = packets;
    job->watchdog = session->fed.watch.watchdog;
    job->state = device_allocate(trial, state_bytes, "the transforms' state");
    job->answers = device_allocate_mapped(
        trial, sizeof *job->answers * job->depth * job->transforms, "the answers");
    if (device_fill(trial, job->state, stream_workload.first_state_byte, state_bytes))
        session->self = session->strategy->open(trial, job, session->fed.watch.stream);
    return trial_ok(trial);
}

static bool wrong_number(const struct stream_session *session, uint32_t transform, uint64_t answer)
{
    return trial_fail(session->fed.watch.trial, VERDICT_WRONG,
                      "transform %" PRIu32 " answered packet %" PRIu32 " when packet %" PRIu32
                      " was due",
                      transform, tagged_number(answer), session->fed.answered);
}

static bool judge_difference(const struct stream_session *session, uint32_t transform,
                             const uint32_t *found, const uint32_t *expected)
{
    if (stream_workload.agrees && stream_workload.agrees(found, expected))
        return true;
    uint32_t word = 0;
    while (word + 1 < stream_workload.result_words && found[word] == expected[word])
        word++;
    return trial_fail(session->fed.watch.trial, VERDICT_WRONG,
                      "packet %" PRIu32 ", transform %" PRIu32 ", word %" PRIu32
                      ": expected 0x%08" PRIx32 ", got 0x%08" PRIx32 "; the expected result is %s",
                      session->fed.answered, transform, word, expected[word], found[word],
                      stream_workload.authority);
}

// Blocks answer together, so their cache lines can be on the way while the host waits for one.
static void prefetch_answers(const struct stream_answer *first, const struct stream_answer *end)
{
    for (const struct stream_answer *at = first; at < end && at < first + MOST_PREFETCHED; at++)
        __builtin_prefetch(at);
}

// The host's time over each answer adds to the latency, so the usual case has a loop of its own.
static uint32_t skip_right_answers(const struct stream_answer *answers, const uint32_t *expected,
                                   uint32_t number, size_t from, size_t end)
{
    while (from < end && __atomic_load_n(answers[from].words, __ATOMIC_RELAXED) ==
                             tagged_word(number, expected[from]))
        from++;
    return (uint32_t)from;
}

static bool poll_answers(struct session *fed)
{
    struct stream_session *session = (struct stream_session *)fed;
    const struct stream_job *job = &session->job;
    assert(job->depth > 0);
    uint32_t number = session->fed.answered;
    size_t slot = number % job->depth;
    const struct stream_answer *answers = &job->answers[slot * job->transforms];
    const uint32_t *expected = pool_results(&session->pool, number);
    // What an answer holds until it comes: the last lap's, or on the first lap nothing.
    uint32_t earlier = slot == number ? tagged_number(0) : number - job->depth;

    uint32_t words = stream_workload.result_words;
    for (uint32_t transform = session->transforms_seen; transform < job->transforms; transform++) {
        if (words == 1)
            transform =
                skip_right_answers(answers, expected, number, transform, job->transforms - 1);
        uint32_t found[STREAM_MOST_RESULT_WORDS];
        const uint32_t *wanted = &expected[(size_t)transform * words];
        bool differs = false;
        for (uint32_t word = 0; word < words; word++) {
            uint64_t answer = __atomic_load_n(&answers[transform].words[word], __ATOMIC_RELAXED);
            if (tagged_number(answer) != number) {
                prefetch_answers(answers + transform + 1, answers + job->transforms);
                session->transforms_seen = transform;
                return tagged_number(answer) != earlier && wrong_number(session, transform, answer);
            }
            found[word] = tagged_data(answer);
            differs |= found[word] != wanted[word];
        }
        if (differs && !judge_difference(session, transform, found, wanted))
            return false;
    }
    session->transforms_seen = 0;
    return true;
}

static bool has_room(struct session *fed)
{
    const struct stream_session *session = (struct stream_session *)fed;
    return !session->strategy->has_room || session->strategy->has_room(session->self, fed->sent);
}

static bool prepare(struct session *fed, uint32_t number)
{
    const struct stream_session *session = (struct stream_session *)fed;
    return device_check(fed->watch.trial, session->strategy->prepare(session->self, number),
                        "preparing for a packet");
}

static bool send_packet(struct session *fed, uint32_t number)
{
    const struct stream_session *session = (struct stream_session *)fed;
    return device_check(fed->watch.trial,
                        session->strategy->send(session->self, pool_packet(&session->pool, number)),
                        "sending a packet");
}

static void close_strategy(struct session *fed)
{
    const struct stream_session *session = (struct stream_session *)fed;
    session->strategy->close(session->self, fed->sent);
}

// Waits for the device, and checks what the packets left there.
static bool finish(struct session *fed)
{
    const struct stream_session *session = (struct stream_session *)fed;
    struct trial *trial = session->fed.watch.trial;
    size_t bytes = (size_t)session->job.transforms * session->job.state_bytes;
    void *state = trial_allocate(trial, bytes);
    if (!watch_finish(&session->fed.watch, 0))
        return false;
    trial_remark(trial, "every result matched %s", stream_workload.authority);
    return !stream_workload.check_state ||
           (device_copy(trial, state, session->job.state, bytes) &&
            stream_workload.check_state(trial, &session->job, state, fed->sent));
}

// How far each transform got often shows why an answer was wrong.
// The kernel may still be running, so this is a glimpse, and on the simulator it would be a race.
static void explain(const struct session *fed)
{
    const struct stream_session *session = (const struct stream_session *)fed;
    struct trial *trial = session->fed.watch.trial;
    size_t bytes = (size_t)session->job.transforms * session->job.state_bytes;
    void *state = trial_allocate(trial, bytes);
    if (trial_is_stressed(trial) && stream_workload.check_state &&
        cudaMemcpy(state, session->job.state, bytes, cudaMemcpyDeviceToHost) == cudaSuccess)
        stream_workload.check_state(trial, &session->job, state, session->fed.sent);
}

struct stream_session stream_session_for(const struct stream_strategy *strategy,
                                         struct stream_job shape)
{
    static const struct session_steps steps = {.open = open_strategy,
                                               .has_room = has_room,
                                               .prepare = prepare,
                                               .send = send_packet,
                                               .poll = poll_answers,
                                               .close = close_strategy,
                                               .finish = finish,
                                               .explain = explain};
    return (struct stream_session){.fed = {&steps, "the answers to packet",
                                           "a free buffer for packet", strategy->prepare,
                                           strategy->close, shape.depth},
                                   .job = shape,
                                   .strategy = strategy};
}
