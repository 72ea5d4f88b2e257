// Conjugate gradients for a screened Poisson equation on a square, until the residual is small. A
// frame is the right-hand side, and its output the solution. Each thread has one cell.
#pragma once

#include "pipeline/warp_sums.cuh"

#include <gpusync/atomics.cuh>
#include <gpusync/stage_graph.cuh>
#include <math.h>

namespace solver
{

using gpusync::stage_block;

constexpr uint32_t block_cells = 128, most_laps = 500;
constexpr float tolerance = 1e-5F; // of the residual's root mean square

struct vectors {
    uint32_t side;
    float diagonal;
    float *solution, *residual, *direction, *product;
    float *squares;      // of the residual, summed for each block
    float *last_squares; // their total a lap ago, which each block keeps
    uint32_t *has_converged;

    GPUSYNC_ANYWHERE uint32_t blocks() const { return side * side / block_cells; }

    template <class Number>
    GPUSYNC_ANYWHERE Number apply(const Number *values, uint32_t cell) const
    {
        const uint32_t x = cell % side, y = cell / side;
        return diagonal * values[cell] - (x > 0 ? values[cell - 1] : 0) -
               (x + 1 < side ? values[cell + 1] : 0) - (y > 0 ? values[cell - side] : 0) -
               (y + 1 < side ? values[cell + side] : 0);
    }
};

struct stage : vectors {
    static constexpr uint32_t threads = block_cells;

    __device__ static uint32_t cell_of(stage_block block)
    {
        return block.index * threads + threadIdx.x;
    }

    // Every warp works it out, which spares a barrier.
    __device__ float total_of(const float *parts) const
    {
        float sum = 0;
        for (uint32_t i = threadIdx.x % 32; i < blocks(); i += 32)
            sum += parts[i];
        return warp_sum(sum);
    }

    __device__ static void sum_into(float *part, float value, stage_block block)
    {
        float *by_warp = static_cast<float *>(block.shared);
        value = warp_sum(value);
        if (threadIdx.x % 32 == 0)
            by_warp[threadIdx.x / 32] = value;
        block.sync();
        if (threadIdx.x == 0)
            *part = (by_warp[0] + by_warp[1]) + (by_warp[2] + by_warp[3]);
    }
};

struct begin : stage {
    __device__ void run(const float *wanted, float *part, stage_block block) const
    {
        const uint32_t cell = cell_of(block);
        const float own = residual[cell] = wanted[cell];
        solution[cell] = direction[cell] = 0;
        if (threadIdx.x == 0)
            last_squares[block.index] = INFINITY;
        sum_into(part, own * own, block);
    }
};

struct turn : stage {
    __device__ void run(const float *parts, float *total, stage_block block) const
    {
        const uint32_t cell = cell_of(block);
        const float now = total_of(parts), before = last_squares[block.index];
        direction[cell] = residual[cell] + now / before * direction[cell];
        block.sync();
        if (threadIdx.x == 0)
            *total = now;
        if (cell == 0)
            *has_converged = now <= tolerance * tolerance * (float)(side * side);
    }
};

struct multiply : stage {
    __device__ void run(const float *, float *part, stage_block block) const
    {
        const uint32_t cell = cell_of(block);
        product[cell] = apply(direction, cell);
        sum_into(part, product[cell] * direction[cell], block);
    }
};

struct descend : stage {
    __device__ void run(const float *parts, float *part, stage_block block) const
    {
        const uint32_t cell = cell_of(block);
        const float curvature = total_of(parts);
        const float length = curvature > 0 ? last_squares[block.index] / curvature : 0;
        solution[cell] += length * direction[cell];
        const float own = residual[cell] -= length * product[cell];
        sum_into(part, own * own, block);
    }
};

struct answer : stage {
    __device__ static void run(const float *found, float *slice, stage_block block)
    {
        slice[threadIdx.x] = found[cell_of(block)];
    }
};

// A heavier diagonal takes fewer laps.
template <uint32_t Side, uint32_t DiagonalTenths>
struct workload {
    static constexpr uint32_t cells = Side * Side, blocks = cells / block_cells;

    using input = float;
    using output = float;
    using stages = gpusync::stage_graph<begin, turn, multiply, descend, answer>;

    static vectors setup(gpusync::setup_memory &memory)
    {
        auto floats = [&](uint32_t count) { return memory.on_device<float>(count); };
        return {Side,           DiagonalTenths / 10.0F, floats(cells),
                floats(cells),  floats(cells),          floats(cells),
                floats(blocks), floats(blocks),         memory.on_device<uint32_t>(1)};
    }

    static void describe(const vectors &v, stages &chain)
    {
        const gpusync::stage_shape summing = {.blocks = blocks,
                                              .slice_bytes = sizeof(float),
                                              .shared_bytes = sizeof(float[block_cells / 32]),
                                              .reads_once = true};
        chain.input_bytes = sizeof(float[cells]);
        chain.passes_only_outputs = true;
        chain.add(
            begin{{v}}, summing,
            {.output = v.squares, .writes = {v.solution, v.residual, v.direction, v.last_squares}});
        chain.repeat(most_laps, v.has_converged, [&] {
            chain.add(turn{{v}}, summing,
                      {.output = v.last_squares,
                       .reads = {v.residual},
                       .writes = {v.direction, v.has_converged}});
            chain.add(multiply{{v}}, summing, {.reads = {v.direction}, .writes = {v.product}});
            chain.add(descend{{v}}, summing,
                      {.output = v.squares,
                       .reads = {v.direction, v.product, v.last_squares},
                       .writes = {v.solution, v.residual}});
        });
        chain.add(answer{{v}}, {.blocks = blocks, .slice_bytes = sizeof(float[block_cells])},
                  {.input = v.solution});
    }

    // By Gauss-Seidel in doubles, which shares no mistake with the stages.
    static void reference(const vectors &v, const float *wanted, float *result)
    {
        std::vector<double> found(cells);
        for (double change = 1; change > 1e-7;) {
            change = 0;
            for (uint32_t cell = 0; cell < cells; cell++) {
                const double step = (wanted[cell] - v.apply(found.data(), cell)) / v.diagonal;
                found[cell] += step;
                change = fmax(change, fabs(step));
            }
        }
        std::copy(found.begin(), found.end(), result);
    }

    static bool agrees(float found, float expected) { return fabsf(found - expected) < 1e-3F; }
};

using full = workload<128, 41>;
using shrunk = workload<16, 400>;

} // namespace solver
