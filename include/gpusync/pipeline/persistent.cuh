// One cooperative kernel for all stages of a lease's frames. Each block plays the logical blocks
// whose numbers equal its own modulo the grid. A `Handoff` says how one stage waits for the one
// before.
#pragma once

#include <gpusync/pipeline/chain.cuh>
#include <gpusync/pipeline/frame_gate.cuh>
#include <gpusync/pipeline/graph_handoff.cuh>

namespace gpusync::pipeline
{

// Where the kernel of one term leaves off, for the next.
template <class Handoff>
struct bookmarks {
    static constexpr bool has_state = sizeof(Handoff) > sizeof(handoff);

    frame_cursor *frames; // one a block
    Handoff *handoffs;    // one a thread, if they have state

    __device__ __forceinline__ frame_cursor restore(Handoff &own, uint32_t term) const
    {
        if (has_state && term != 0)
            memcpy(&own, &handoffs[blockIdx.x * blockDim.x + threadIdx.x], sizeof own);
        return frames[blockIdx.x];
    }

    __device__ __forceinline__ void save(const Handoff &own, frame_cursor next) const
    {
        if (has_state)
            memcpy(&handoffs[blockIdx.x * blockDim.x + threadIdx.x], &own, sizeof own);
        if (threadIdx.x == 0)
            frames[blockIdx.x] = next;
    }
};

template <class Chain>
struct resident_chain {
    const typename Chain::stage *stages;
    uint32_t count;
    uint32_t table_offset; // of their copy in shared memory, which an acquire does not evict
    uint32_t unpacked_offset;
};

template <class Stage>
__device__ __forceinline__ block_range blocks_read(const Stage &stage, stage_block block,
                                                   const stage_plan &producer)
{
    if constexpr (has_member::reads<Stage>) {
        if (!producer.is_copier) {
            block_range asked = stage.reads(block);
            uint32_t first = min(asked.first, producer.blocks);
            return {first, min(asked.count, producer.blocks - first)};
        }
    }
    return {0, producer.blocks};
}

// This block's turns in one stage. `producer` is NULL in the first. False once the kernel should
// end. A wait is long code, so only a stage that starts early has a copy of its own.
template <class Chain, class Handoff, class Ring>
__device__ __forceinline__ bool
play_stage(const typename Chain::stage &which, const stage_plan *producer, frame_cursor frame,
           const frame_gate &gate, Handoff &handoff, Ring &ring, char *unpacked)
{
    const stage_plan &plan = which.plan;
    const bool is_last = plan.to >= TO_HOST_TAGGED;
    for (uint32_t index = blockIdx.x, turn = 0; turn == 0 || index < plan.blocks;
         index += gridDim.x, turn++) {
        block_range blocks = {};
        auto wait = [&]() -> const void * {
            if (producer)
                return handoff.wait({*producer, blocks, frame, turn == 0, unpacked, gate.watchdog});
            return (turn == 0 ? gate.enter(frame, handoff.team) : handoff.team.sync_and(true))
                       ? gate.link.input_of(frame)
                       : nullptr;
        };
        bool is_early = false, has_run = false;
        if (index < plan.blocks)
            Chain::visit(which, [&]<class Stage>(const Stage &stage) {
                is_early = starts_early<Stage>;
                if (producer)
                    blocks = blocks_read(stage, block_of<Stage>(plan, index, turn, frame.number),
                                         *producer);
            });
        const void *input = nullptr;
        if (!is_early && !(input = wait()))
            return false;
        if (index >= plan.blocks)
            break;
        const frame_cursor stamped = handoff.stamp(plan, frame);
        Chain::visit(which, [&]<class Stage>(const Stage &stage) {
            const stage_block block = block_of<Stage>(plan, index, turn, frame.number);
            if constexpr (starts_early<Stage>)
                has_run = run_turn(stage, plan, gate.link, stamped, block, wait, ring);
            else
                has_run = run_turn(
                    stage, plan, gate.link, stamped, block, [=] { return input; }, ring);
        });
        if (!has_run)
            return false;
        finish_turn(plan, gate.link, stamped, index, handoff.team);
        if (!is_last)
            handoff.end_turn(plan, index, frame);
    }
    if (is_last)
        gate.leave(frame);
    else
        handoff.end_stage();
    return true;
}

// Until the kernel should end. `frame` is then the next one.
template <class Chain, class Handoff, class Ring>
__device__ __forceinline__ void play_frames(resident_chain<Chain> chain,
                                            const typename Chain::stage *table, frame_cursor &frame,
                                            const frame_gate &gate, Handoff &handoff, Ring &&ring)
{
    if (gate.waits_for_host())
        gate.leased.begin_term(frame.number);
    for (;; frame = gate.link.after(frame))
        for (uint32_t i = 0; i < chain.count;)
            if (!play_stage<Chain>(table[i], i ? &table[i - 1].plan : nullptr, frame, gate, handoff,
                                   ring, dynamic_shared_memory() + chain.unpacked_offset) ||
                !handoff.advance(i, frame, gate.watchdog))
                return;
}

// Two where the stages' caps allow it, so that twice as many logical blocks run in one turn.
template <class Chain, class Ring>
constexpr int least_blocks_an_sm = [] {
    constexpr int registers = Chain::most_registers() + 48; // with those of the waits
    return 2 * (Chain::threads + Ring::threads) * registers <= sm_registers ? 2 : 1;
}();

// Only code that is built for Hopper uses its ring.
template <class Chain, class Handoff, class Ring>
static __global__ void __launch_bounds__(Chain::threads + Ring::threads,
                                         least_blocks_an_sm<Chain, Ring>)
    serve_frames(resident_chain<Chain> chain, const __grid_constant__ frame_gate gate,
                 const Handoff planned, bookmarks<Handoff> marks, [[maybe_unused]] Ring ring)
{
    Handoff handoff = planned;
    frame_cursor frame = marks.restore(handoff, gate.term);
    handoff.begin_term(planned, chain.unpacked_offset);
    auto *table =
        reinterpret_cast<typename Chain::stage *>(dynamic_shared_memory() + chain.table_offset);
    for (uint32_t i = threadIdx.x; i < chain.count; i += blockDim.x)
        table[i] = chain.stages[i];
    if (__syncthreads_or(threadIdx.x == 0 && has_given_up(gate.watchdog)))
        return;
    for (uint32_t i = 0; i < chain.count; i++)
        Chain::visit(table[i], [&](const auto &stage) {
            using Stage = std::decay_t<decltype(stage)>;
            for (uint32_t index = blockIdx.x, turn = 0;
                 has_member::keep<Stage> && index < table[i].plan.blocks; index += gridDim.x) {
                keep(stage, block_of<Stage>(table[i].plan, index, turn++));
                __syncthreads();
            }
        });

#if __CUDA_ARCH__ >= 900
    if constexpr (Ring::threads > 0) {
        ring.open(Chain::readers, gate.watchdog);
        if (threadIdx.x >= Chain::threads)
            return ring.template fill<Chain>(table, chain.count);
        handoff.team = {Chain::threads};
        play_frames(chain, table, frame, gate, handoff, ring);
        ring.close();
    } else
#endif
    {
        handoff.team = {};
        play_frames(chain, table, frame, gate, handoff, no_ring{});
    }
    marks.save(handoff, frame);
}

// Lays out a block's shared memory for a grid of this size, and returns its bytes.
template <class Chain>
size_t lay_out_shared(Chain &chain, resident_chain<Chain> &resident, uint32_t unpacked_bytes,
                      uint32_t blocks)
{
    uint32_t staging = 0;
    uint32_t scratch = 0;
    for (const auto &stage : chain.all) {
        staging = std::max(staging, Chain::staging_bytes(stage));
        scratch = std::max(scratch, stage.shared_bytes);
    }
    resident.unpacked_offset = staging + scratch;
    resident.table_offset = resident.unpacked_offset + (uint32_t)padded(unpacked_bytes);
    size_t bytes = resident.table_offset + chain.all.size() * sizeof chain.all[0];
    for (auto &stage : chain.all) {
        stage.plan.shared_offset = staging;
        stage.plan.kept_offset = (uint32_t)bytes;
        bytes += padded(stage.plan.blocks, blocks) / blocks * stage.plan.kept_bytes;
    }
    return bytes;
}

// The `open` of a persistent strategy. ChainHandoff::prepare(chain) returns its handoff.
template <class ChainHandoff, class WeightRing = no_ring>
struct persistent {
    static constexpr bool waits_on_device = true;

    template <class Chain>
    static service open(Chain &chain)
    {
        if constexpr (Chain::enqueues) {
            refuse_enqueued_stages();
        } else {
            const connection &host = chain.host;
            using Handoff =
                std::conditional_t<Chain::is_graph, graph_handoff<ChainHandoff>, ChainHandoff>;
            Handoff handoff = Handoff::prepare(chain);
            chain.allocate_outputs(handoff.buffers_each_frame ? host.link.depth : 1);
            using Ring =
                std::conditional_t<Chain::readers && Chain::threads + WeightRing::threads <= 1024,
                                   WeightRing, no_ring>;
            auto kernel = serve_frames<Chain, Handoff, Ring>;
            Ring ring = {};
            uint32_t threads = Chain::threads;
            size_t ring_bytes = 0;
            if constexpr (Ring::threads > 0) {
                if (architecture_of(kernel) >= 90) {
                    threads += Ring::threads;
                    ring_bytes = Ring::least_bytes(Chain::readers);
                }
            }
            resident_chain<Chain> resident = {.count = (uint32_t)chain.all.size()};
            uint32_t blocks = 0;
            for (const auto &stage : chain.all)
                blocks = std::max(blocks, stage.plan.blocks + 1); // with the gate's
            // Fewer blocks each keep more, so still fewer may fit.
            size_t shared_bytes = 0;
            for (uint32_t tried = 0; tried != blocks;) {
                tried = blocks;
                shared_bytes = lay_out_shared(chain, resident, handoff.unpacked_bytes, blocks);
                blocks = std::min(blocks, blocks_at_once(host.memory, kernel, threads,
                                                         shared_bytes + ring_bytes));
            }
            if constexpr (Ring::threads > 0)
                if (ring_bytes)
                    shared_bytes = ring.lay_out(chain, kernel, blocks, shared_bytes);
            resident.stages = host.memory.uploaded(chain.all.data(), chain.all.size());
            frame_gate gate = {host.link,
                               host.watchdog,
                               host.idling,
                               host.leased,
                               host.memory.on_device<gate_slot>(host.link.depth),
                               handoff.overlaps_frames};
            *host.link.consumed = gate.done_before(0); // the count must never fall
            bookmarks<Handoff> marks = {host.memory.on_device<frame_cursor>(blocks)};
            if (marks.has_state)
                marks.handoffs = host.memory.on_device<Handoff>((size_t)blocks * threads);
            return {doorbell_sender(host),
                    [=, stream = host.options.stream](uint32_t term) mutable {
                        gate.term = term;
                        void *arguments[] = {&resident, &gate, &handoff, &marks, &ring};
                        // CUDA 12.4 cannot deduce the type.
                        return cudaLaunchCooperativeKernel<std::remove_pointer_t<decltype(kernel)>>(
                            kernel, blocks, threads, arguments, shared_bytes, stream);
                    }};
        }
    } // NOLINT(clang-analyzer-cplusplus.NewDeleteLeaks): the service owns its functions
};

} // namespace gpusync::pipeline
