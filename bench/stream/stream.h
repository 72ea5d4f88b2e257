// The stream scenario's contract. The host feeds packets through `depth` buffers to `transforms`
// blocks, and a packet is done when each block's answer to it is readable on the host.
#pragma once

#include <gpusync/device.h>
#include <gpusync/tagged_word.h>
#include <gpusync/watchdog.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { STREAM_EVENT_WORDS = 4, STREAM_MOST_RESULT_WORDS = 8, STREAM_MOST_DEPTH = 64 };
enum { STREAM_LOADS_IN_FLIGHT = 4 }; // for each thread

enum stream_transport {
    TRANSPORT_MAPPED,   // the GPU fetches it from the host's memory
    TRANSPORT_COPY,     // the host copies into device buffers
    TRANSPORT_ARGUMENT, // the packet is a kernel's argument
    TRANSPORT_IN_PLACE, // each block reads what it needs from the host's memory
};

struct stream_packet {
    const uint32_t *words; // aligned to 16 bytes
    uint32_t length;       // in words, a whole number of events
    uint32_t number;       // from 0
};

// A transform's result in tagged words. It fills a cache line: if blocks shared one, each write
// would have to take the line back from the polling host.
struct stream_answer {
    uint64_t words[STREAM_MOST_RESULT_WORDS];
};

// Kernels take it by value and pass it to stream_serve.
struct stream_job {
    uint32_t transforms;
    uint32_t threads;
    uint32_t depth;
    uint32_t capacity; // the longest packet, in words
    uint32_t work_ns;
    uint32_t state_bytes; // for each transform
    bool sliced;          // each transform reads its own part of a packet
    bool pinned;          // packets come in pinned memory, and stay there until they are answered
    bool same_length;     // every packet is `capacity` long
    uint32_t packets;     // that will be sent
    // As with a camera's buffers, pinned packets come in `source_count` places in turn, each
    // `capacity` long.
    const uint32_t *sources;
    uint32_t source_count;
    char *state;
    struct stream_answer *answers; // mapped: for each packet in flight, for each transform
    struct gpusync_watchdog watchdog;
};

// What a transform sees of a packet. A slice is whole events, and the last ones may be empty.
GPUSYNC_PURE struct stream_packet stream_share(const struct stream_job *job,
                                               struct stream_packet packet, uint32_t transform)
{
    uint32_t first = 0;
    if (job->sliced) {
        uint32_t events = packet.length / STREAM_EVENT_WORDS;
        uint32_t each = (events + job->transforms - 1) / job->transforms * STREAM_EVENT_WORDS;
        first = transform * each < packet.length ? transform * each : packet.length;
        packet.length = each < packet.length - first ? each : packet.length - first;
    }
    packet.words += first;
    return packet;
}

// The driver sends packets in order, never more than `depth` ahead of their answers.
struct stream_strategy {
    struct strategy about;
    // Allocates, and starts any persistent kernel. All kernels go in `stream`. Returns the
    // strategy's own state, which goes unused if the trial has been given a verdict.
    void *(*open)(struct trial *trial, const struct stream_job *job, cudaStream_t stream);
    // Whether this packet's buffer is free. NULL if the answers alone prove that.
    bool (*has_room)(void *self, uint32_t number);
    cudaError_t (*send)(void *self, struct stream_packet packet);
    // Comes in place of packet `count`, and must not wait: earlier ones are still in flight.
    // NULL if there is nothing to stop.
    void (*close)(void *self, uint32_t count);
    // Comes once before each packet, and before its arrival if the host has time. May be NULL.
    cudaError_t (*prepare)(void *self, uint32_t number);
    // The quickest transport for a job that has its sizes, but not yet its threads, which depend on
    // the transport. NULL if `open` chooses.
    enum stream_transport (*usual_transport)(const struct stream_job *job);
};

extern const struct scenario stream_scenario;

// The trial's transport, which is `usual` unless the user or `usual_transport` chose. Skips the
// trial if that is not in `supported`, a set of 1 << transport.
enum stream_transport stream_settle_transport(struct trial *trial, enum stream_transport usual,
                                              unsigned supported);

#ifdef __cplusplus
}
#endif
