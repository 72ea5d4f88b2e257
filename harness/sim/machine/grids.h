// Kernels: their blocks wait for room on the device, run, and may launch kernels of their own.
#pragma once

#include "sim/machine/meetings.h"
#include "sim/machine/operations.h"

enum { MOST_BLOCK_THREADS = 1024 };

// How many blocks the device holds. Each is an SM of its own.
extern uint32_t device_blocks;

struct grid {
    struct sim_launch launch;
    uint32_t number; // of all launches, from 1
    uint32_t block_count;
    uint32_t block_size;
    uint32_t first_thread;
    uint32_t *dispatch_order;
    uint32_t dispatched;
    uint32_t ended;
    uint32_t triggered;
    uint32_t *counter; // for grid.sync
    const struct clock *learned;
    bool from_device;

    struct operation *running; // its own blocks
    struct operation *trigger; // lets a programmatic dependent start
    struct operation *family;  // with all children but those of tail launches
    struct operation *last_tail;
    struct operation *complete; // with those too
    struct operation *primary;  // what cudaGridDependencySynchronize waits for
};

struct block {
    struct grid *grid;
    uint32_t index;
    struct sim_size position;
    struct thread *threads;
    uint32_t size;
    uint32_t alive;
    bool triggered;
    struct barrier barriers[BLOCK_BARRIERS];
    struct CUstream_st *null_stream;
    struct shared_page *shared_pages;
};

// The caller says what grid->running follows, and submits it.
struct grid *grid_new(const struct sim_launch *launch);
void block_trigger(struct block *block);
// Launches from the device that have not ended.
uint32_t grids_pending_children(void);
uint32_t grids_blocks_not_resident(void);
void set_built_in_variables(const struct thread *thread);
