// A barrier among the blocks of a grid that spreads its traffic over a table of rising counters.
//
// Everything that touches one address is served in turn, so one counter makes arrivals and polls
// queue behind each other. Here a block adds to its own column in every row, and polls every column
// of its own row; the lanes of a warp do each side at once. More columns share out the arrivals,
// and more rows the polls. Each addition releases and each poll acquires, as in counter_barrier.
// All blocks must be resident at once, as a cooperative launch ensures, and each needs a thread for
// every column.
#pragma once

#include <assert.h>
#include <gpusync/backoff.cuh>
#include <gpusync/counter_barrier.cuh>

namespace gpusync
{

struct sharded_barrier {
    // Far enough apart to land in different slices of L2.
    static constexpr uint32_t words_apart = 1024;

    rising_counters counters; // words() of them
    uint32_t rows;            // both are powers of two, and rows <= columns <= 32
    uint32_t columns;
    // A poll sent straight after arriving comes back too soon to succeed, and the next must wait
    // for it. This pause before the first one saves that round trip.
    uint32_t settle_cycles;
    mutable bool gave_up = false; // each thread keeps its own copy of the struct
    mutable bool has_begun = false;

    // Pass the device's SMs, and what l2_round_trip_cycles measures there; the defaults are an
    // H100's. Blocks that share an SM arrive further apart.
    static uint32_t settle_for(uint32_t blocks, uint32_t multiprocessors = 132,
                               uint32_t round_trip_cycles = 311)
    {
        return 2 * blocks <= 3 * multiprocessors ? round_trip_cycles * 14 / 15
                                                 : round_trip_cycles * 5 / 3 + blocks / 8;
    }

    // The queue at an address grows with the blocks that use it, however many SMs they are on.
    static sharded_barrier laid_out_for(uint32_t blocks, uint32_t settle_cycles)
    {
        if (blocks <= 400)
            return {{}, 1, 1, settle_cycles};
        if (blocks <= 600)
            return {{}, 2, 4, settle_cycles};
        return {{}, 4, 8, settle_cycles};
    }

    size_t words() const { return (size_t)rows * columns * words_apart; }

    __device__ __forceinline__ uint32_t *counter(uint32_t row, uint32_t column) const
    {
        return &counters.words[(size_t)(row * columns + column) * words_apart];
    }

    // Every thread calls it, for rounds 0, 1, 2..., and a later launch may carry on from there.
    // False, for the whole block, in the round after a wait gave up: to spread that news on the way
    // out would hold up every round.
    __device__ __forceinline__ bool sync(uint32_t round, const gpusync_watchdog &watchdog) const
    {
        uint32_t lane = flattened::thread_index();
        uint32_t block = flattened::block_index();
        uint32_t shift = __ffs((int)columns) - 1;
        const uint32_t *polled = counter((block >> shift) & (rows - 1), lane);
        uint32_t everyone = counters.origin +
                            (round + 1) * ((flattened::grid_size() + columns - 1 - lane) >> shift);
        __shared__ uint32_t stopping;
        if (!has_begun && lane == 0) {
            assert(flattened::block_size() >= columns);
            stopping = false;
        }
        has_begun = true;
        if (gave_up)
            atomicOr(&stopping, 1U);
        __syncthreads();
        if (lane < rows)
            add_release(counter(lane, block & (columns - 1)), 1);
        if (stopping)
            return false;
        if (lane < columns) {
            spin_for_cycles(settle_cycles);
            gave_up = !wait_until(watchdog, "the other blocks in round", round, [&] {
                return has_reached(load_acquire<device_scope>(polled), everyone);
            });
        }
        __syncthreads();
        return true;
    }
};

} // namespace gpusync
