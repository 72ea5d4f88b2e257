// One thread's part in one round of each workload. The CPU reference runs the same functions one
// after another, so the results must agree to the bit.
#pragma once

#include "barrier/barrier.h"

#include <gpusync/tagged_word.h>
#include <math.h>

GPUSYNC_PURE uint32_t barrier_size(const struct barrier_job *job)
{
    return job->blocks * job->threads;
}

// exchange and stencil keep two arrays of a word a thread. A round reads one and writes the other.
GPUSYNC_PURE uint32_t *words_before(const struct barrier_job *job, uint32_t round)
{
    return job->state + (size_t)(round % 2) * barrier_size(job);
}

// It can be undone, so a wrong input shows in every later round.
GPUSYNC_PURE uint32_t next_word(uint32_t input, uint32_t index)
{
    return input * 0x9e3779b1U + index;
}

// The partner block changes every round, so only a true barrier passes.
GPUSYNC_PURE const uint32_t *exchange_input(const struct barrier_job *job, uint32_t round,
                                            uint32_t index)
{
    uint32_t size = barrier_size(job);
    uint32_t partner = index + ((round & job->partner_mask) + 1) * job->threads;
    return &words_before(job, round)[partner - (partner >= size ? size : 0)];
}

GPUSYNC_PURE void exchange_step(const struct barrier_job *job, uint32_t round, uint32_t index)
{
    // Two lines, so that a race names its read and its write apart.
    uint32_t partners_word = *exchange_input(job, round, index);
    words_before(job, round + 1)[index] = next_word(partners_word, index);
}

// Not a plain sum: a difference that spreads both ways round the ring would meet itself and cancel.
GPUSYNC_PURE uint32_t stencil_combine(uint32_t left, uint32_t right, uint32_t index)
{
    return next_word(left + (right ^ right >> 15), index);
}

// Each word comes from the two beside it, in a ring, so a block's neighbours never change.
GPUSYNC_PURE void stencil_step(const struct barrier_job *job, uint32_t round, uint32_t index)
{
    const uint32_t *before = words_before(job, round);
    uint32_t last = barrier_size(job) - 1;
    words_before(job, round + 1)[index] = stencil_combine(
        before[index ? index - 1 : last], before[index < last ? index + 1 : 0], index);
}

struct complex_float {
    float re, im;
} __attribute__((aligned(8)));

#define FFT_STAGE_SCALE 0.70710678F

// A stage of a radix-2 Stockham FFT, over two arrays of points and then the twiddles. Each stage is
// scaled to keep the norm, so that transform can follow transform. No product feeds a plain sum,
// which leaves the compilers nothing to fuse differently.
GPUSYNC_PURE void fft_step(const struct barrier_job *job, uint32_t round, uint32_t index)
{
    size_t pairs = (size_t)1 << (job->log_points - 1);
    if (index >= pairs)
        return;
    struct complex_float *points = (struct complex_float *)job->state;
    const struct complex_float *from = points + round % 2 * (2 * pairs);
    struct complex_float *to = points + (round + 1) % 2 * (2 * pairs);
    uint32_t stride = 1U << round % job->log_points;
    uint32_t group = index & ~(stride - 1);
    struct complex_float one = from[index];
    struct complex_float other = from[index + pairs];
    struct complex_float twiddle = points[4 * pairs + group];
    struct complex_float sum = {(one.re + other.re) * FFT_STAGE_SCALE,
                                (one.im + other.im) * FFT_STAGE_SCALE};
    struct complex_float apart = {one.re - other.re, one.im - other.im};
    struct complex_float turned = {fmaf(apart.re, twiddle.re, -(apart.im * twiddle.im)),
                                   fmaf(apart.re, twiddle.im, apart.im * twiddle.re)};
    to[index + group] = sum;
    to[index + group + stride] = turned;
}

enum { SW_MATCH = 2, SW_MISMATCH = -1, SW_GAP = -2 };
// The arrays of a word a thread, in order. The subject is longer by one for each round.
enum { SW_DIAGONALS = 3, SW_ROW_SUMS = SW_DIAGONALS, SW_QUERY, SW_SUBJECT };

GPUSYNC_PURE int32_t *sw_array(const struct barrier_job *job, uint32_t array)
{
    return (int32_t *)job->state + (size_t)array * barrier_size(job);
}

GPUSYNC_PURE int32_t larger(int32_t one, int32_t other)
{
    return one > other ? one : other;
}

// An anti-diagonal of a local alignment, a thread a row. It begins at the first one that is full.
GPUSYNC_PURE void smith_waterman_step(const struct barrier_job *job, uint32_t round, uint32_t row)
{
    const int32_t *last = sw_array(job, (round + 2) % SW_DIAGONALS);
    const int32_t *before_last = sw_array(job, (round + 1) % SW_DIAGONALS);
    uint32_t column = round + barrier_size(job) - 1 - row;
    bool same = sw_array(job, SW_QUERY)[row] == sw_array(job, SW_SUBJECT)[column];
    int32_t aligned = (row ? before_last[row - 1] : 0) + (same ? SW_MATCH : SW_MISMATCH);
    int32_t gapped = larger(last[row], row ? last[row - 1] : 0) + SW_GAP;
    int32_t score = larger(0, larger(aligned, gapped));
    sw_array(job, round % SW_DIAGONALS)[row] = score;
    ((uint32_t *)sw_array(job, SW_ROW_SUMS))[row] += (uint32_t)score;
}

// A step of a bitonic sorting network, in place. Sorts go up and down in turn, so keys keep moving.
GPUSYNC_PURE void bitonic_step(const struct barrier_job *job, uint32_t round, uint32_t index)
{
    if (index >= 1U << (job->log_points - 1))
        return;
    uint32_t steps_a_sort = job->log_points * (job->log_points + 1) / 2;
    uint32_t step = round % steps_a_sort;
    uint32_t level = 1;
    for (; step >= level; level++)
        step -= level;
    uint32_t distance = 1U << (level - 1 - step);
    uint32_t low = index + (index & ~(distance - 1));
    bool falling = (low >> level ^ round / steps_a_sort) & 1;
    uint32_t one = job->state[low];
    uint32_t other = job->state[low + distance];
    if ((one > other) != falling) {
        job->state[low] = other;
        job->state[low + distance] = one;
    }
}
