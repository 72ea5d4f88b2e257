"""Triton kernels of the usual kinds. FAULT plants a fault, on the line that carries its name."""

import triton
import triton.language as tl
from triton.language.extra.cuda import gdc_launch_dependents, gdc_wait


@triton.jit
def softmax(out, scores, rows, columns, BLOCK: tl.constexpr):
    for row in tl.range(tl.program_id(0), rows, tl.num_programs(0), num_stages=3):
        column = tl.arange(0, BLOCK)
        is_inside = column < columns
        x = tl.load(scores + row * columns + column, mask=is_inside, other=-float("inf"))
        weight = tl.exp(x - tl.max(x, axis=0))
        tl.store(out + row * columns + column, weight / tl.sum(weight, axis=0), mask=is_inside)


@triton.jit
def layer_norm_backward(
    dx, dw, dy, x, locks, WIDTH: tl.constexpr, GROUPS: tl.constexpr, FAULT: tl.constexpr
):
    """Each row adds its share of the weights' gradient to its group's, under that group's lock."""
    column = tl.arange(0, WIDTH)
    cell = tl.program_id(0) * WIDTH + column
    centred = tl.load(x + cell)
    centred -= tl.sum(centred, axis=0) / WIDTH
    scale = tl.rsqrt(tl.sum(centred * centred, axis=0) / WIDTH + 1e-5)
    normed, gradient = centred * scale, tl.load(dy + cell)
    drift = normed * tl.sum(normed * gradient, axis=0) + tl.sum(gradient, axis=0)
    tl.store(dx + cell, (gradient - drift / WIDTH) * scale)

    group = tl.program_id(0) % GROUPS
    while tl.atomic_cas(locks + group, 0, 1, sem="relaxed" if FAULT == 1 else "acquire") == 1:
        pass
    total = dw + group * WIDTH + column
    tl.store(total, tl.load(total) + gradient * normed)  # FAULT relaxed-lock, early-unlock
    if FAULT != 2:
        tl.debug_barrier()
    tl.atomic_xchg(locks + group, 0)


@triton.jit
def split_k(a, b, c, size, TILE: tl.constexpr, DEPTH: tl.constexpr, FAULT: tl.constexpr):
    row = tl.program_id(0) // (size // TILE) * TILE + tl.arange(0, TILE)
    column = tl.program_id(0) % (size // TILE) * TILE + tl.arange(0, TILE)
    total = tl.zeros((TILE, TILE), tl.float32)
    for first in range(tl.program_id(1) * DEPTH, size, tl.num_programs(1) * DEPTH):
        inner = first + tl.arange(0, DEPTH)
        left = tl.load(a + row[:, None] * size + inner[None, :])
        total = tl.dot(left, tl.load(b + inner[:, None] * size + column[None, :]), total)
    tile = c + row[:, None] * size + column[None, :]
    if FAULT:
        tl.store(tile, tl.load(tile) + total)  # FAULT split-k-without-atomics
    else:
        tl.atomic_add(tile, total)


@triton.jit
def persistent_tma(a, b, c, size, TILE: tl.constexpr, DEPTH: tl.constexpr, SMS: tl.constexpr):
    across = size // TILE
    for tile in tl.range(tl.program_id(0), across * across, SMS, flatten=True):
        row, column = tile // across * TILE, tile % across * TILE
        total = tl.zeros((TILE, TILE), tl.float32)
        for first in range(0, size, DEPTH):
            total = tl.dot(a.load([row, first]), b.load([column, first]).T, total)
        c.store([row, column], total.to(tl.float16))


@triton.jit
def attention(q, k, v, out, length, HEAD: tl.constexpr, QUERIES: tl.constexpr, KEYS: tl.constexpr):
    """Causal, with a running softmax."""
    query = tl.program_id(0) * QUERIES + tl.arange(0, QUERIES)
    lane = tl.program_id(1) * length * HEAD + tl.arange(0, HEAD)[None, :]
    queries = tl.load(q + query[:, None] * HEAD + lane)
    peak = tl.full([QUERIES], -float("inf"), tl.float32)
    mass = tl.zeros([QUERIES], tl.float32)
    total = tl.zeros([QUERIES, HEAD], tl.float32)
    for first in range(0, (tl.program_id(0) + 1) * QUERIES, KEYS):
        key = first + tl.arange(0, KEYS)
        scores = tl.dot(queries, tl.load(k + key[:, None] * HEAD + lane).T) * HEAD**-0.5
        scores = tl.where(query[:, None] >= key[None, :], scores, -1e6)
        new_peak = tl.maximum(peak, tl.max(scores, 1))
        weights, fading = tl.exp(scores - new_peak[:, None]), tl.exp(peak - new_peak)
        values = tl.load(v + key[:, None] * HEAD + lane)
        total = tl.dot(weights.to(tl.float16), values, total * fading[:, None])
        mass, peak = mass * fading + tl.sum(weights, 1), new_peak
    tl.store(out + query[:, None] * HEAD + lane, (total / mass[:, None]).to(tl.float16))


@triton.jit
def double(out, x, BLOCK: tl.constexpr, FAULT: tl.constexpr):
    cell = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    gdc_launch_dependents()
    if not FAULT:
        gdc_wait()
    tl.store(out + cell, 2 * tl.load(x + cell))  # FAULT triton-without-wait
