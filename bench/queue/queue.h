// The queue scenario's contract. Producer warps turn inputs into a data-dependent number of items,
// and a strategy gets each item to exactly one lane of a consumer warp.
#pragma once

#include "common/watch.h"

#ifdef __cplusplus
extern "C" {
#endif

// Too large to move in one atomic access, so a strategy has to order it.
struct queue_item {
    uint32_t id;
    uint32_t payload;
    uint32_t born_ns;
    uint32_t seal; // from the other three
} __attribute__((aligned(16)));

// It yields the items from `first_id` up to the next input's.
struct queue_input {
    uint32_t first_id;
    uint32_t count;
};

// What consuming an item leaves behind.
struct queue_receipt {
    uint32_t payload_sum;
    uint32_t deliveries;
    uint32_t torn;
    uint32_t latency_ns;
} __attribute__((aligned(16)));

// Kernels take it by value and pass it to the functions of queue/roles.cuh.
struct queue_job {
    uint32_t producers; // warps
    uint32_t consumers; // warps
    uint32_t items;
    uint32_t capacity; // a multiple of 32
    uint32_t yield;    // the most items from one input
    uint32_t work_ns;
    uint32_t end_at; // 1 + the id of an item that ends the job; 0 for none
    uint32_t seed;
    uint32_t input_count;
    bool counts_deliveries; // with atomics, which show an item that came twice but would cost time
    const struct queue_input *inputs;
    struct queue_receipt *receipts; // one for each item
    struct gpusync_watchdog watchdog;
};

struct queue_strategy {
    struct strategy about;
    // Allocates and loads. What it returns is called once, and `stream` ends when the job has.
    struct enqueuer (*open)(struct trial *trial, const struct queue_job *job, cudaStream_t stream);
};

extern const struct scenario queue_scenario;

#ifdef __cplusplus
}
#endif
