// A kernel for each stage, for the strategies that launch.
#pragma once

#include <gpusync/pipeline/chain.cuh>
#include <gpusync/pipeline/launched_loop.cuh>

namespace gpusync::pipeline
{

struct stage_launch {
    stage_plan plan;
    const char *input;
    const char *const *input_at; // in its place, if the input is known only on the device
    // For the last stage. A graph's arguments never change, so each block counts the frames itself.
    frame_cursor *cursors;
    host_link link;
    bool skips_keep;
    const uint32_t *frame_number; // for the other stages
};

// What a stage's kernel does about the kernel before it and the one after.
struct kernel_boundary {
    static constexpr bool is_programmatic = false;

    __device__ __forceinline__ static void begin() {}
    __device__ __forceinline__ static void wait() {}
    __device__ __forceinline__ static void end() {}
};

template <class Stage>
constexpr int most_registers = registers_of<Stage>();

// The last stage has a spare block, which hands the frame's buffer back.
template <class Stage, class Boundary>
static __global__ void __maxnreg__(most_registers<Stage>)
    stage_kernel(const __grid_constant__ Stage stage, const __grid_constant__ stage_launch launch)
{
    Boundary::begin();
    frame_cursor frame = launch.cursors ? launch.cursors[blockIdx.x] : frame_cursor{};
    auto wait = [&] {
        Boundary::wait();
        const char *input = launch.input_at ? *launch.input_at : launch.input;
        __syncthreads();
        if (launch.cursors && threadIdx.x == 0) // now, so that `run` has the cursor's registers
            launch.cursors[blockIdx.x] = launch.link.after(frame);
        return input;
    };
    if (blockIdx.x < launch.plan.blocks) {
        stage_block block = block_of<Stage>(launch.plan, blockIdx.x, 0,
                                            launch.cursors ? frame.number : *launch.frame_number);
        if (launch.skips_keep) {
            block.kept = nullptr;
        } else if (has_member::keep<Stage>) {
            keep(stage, block);
            if (has_member::prepare<Stage>)
                __syncthreads();
        }
        take_turn(stage, launch.plan, launch.link, frame, block, wait);
    } else if (wait() && threadIdx.x == 0) {
        launch.link.hand_back(frame.number + 1);
    }
    Boundary::end();
}

template <class Chain, class Boundary = kernel_boundary>
struct launched_chain {
    struct step {
        typename Chain::stage stage;
        stage_launch launch;
        uint32_t blocks;
        uint32_t shared_bytes;
        stage_loop loop; // that ends with it
    };

    cudaStream_t stream;
    std::vector<step> steps;
    launched_loop repeater;

    explicit launched_chain(Chain &chain) : stream(chain.host.options.stream)
    {
        setup_memory &memory = chain.host.memory;
        chain.allocate_outputs(1);
        if constexpr (Chain::is_graph)
            repeater = launched_loop::of(chain.host);
        frame_cursor *cursors = memory.on_device<frame_cursor>(chain.all.back().plan.blocks + 1);
        uint32_t most_shared = 0;
        for (auto &stage : chain.all) {
            if (stage.keep_is_optional)
                stage.plan.kept_bytes = 0;
            stage.plan.shared_offset = Chain::staging_bytes(stage);
            stage.plan.kept_offset = stage.plan.shared_offset + stage.shared_bytes;
            bool is_last = &stage == &chain.all.back();
            uint32_t blocks = stage.plan.blocks + is_last;
            const stage_links &links = chain.links[steps.size()];
            const void *before = steps.empty() ? nullptr : steps.back().stage.plan.output;
            steps.push_back(
                {stage,
                 {stage.plan,
                  static_cast<const char *>(links.buffers.input ? links.buffers.input : before),
                  nullptr, is_last ? cursors : nullptr, chain.host.link, stage.keep_is_optional,
                  &cursors[chain.all.back().plan.blocks].number},
                 blocks,
                 stage.plan.kept_offset + stage.plan.kept_bytes,
                 links.loop});
            most_shared = std::max(most_shared, steps.back().shared_bytes);
        }
        for (const step &each : steps)
            Chain::visit(each.stage,
                         [&](const auto &stage) { load(memory, stage, each, most_shared); });
    }

    // `input` is where the frame lies; or `input_at` says that.
    cudaError_t enqueue(const char *input, const char *const *input_at = nullptr) const
    {
        size_t next = 0;
        if constexpr (Chain::is_graph) {
            for (size_t end = 1; end < steps.size(); end++) {
                const stage_loop &loop = steps[end - 1].loop;
                if (!loop.until)
                    continue;
                cudaError_t status = enqueue_steps(next, loop.first, stream, input, input_at);
                if (status == cudaSuccess)
                    status = repeater.enqueue(loop, stream, [&](cudaStream_t in) {
                        return enqueue_steps(loop.first, end, in, input, input_at);
                    });
                if (status != cudaSuccess)
                    return status;
                next = end;
            }
        }
        return enqueue_steps(next, steps.size(), stream, input, input_at);
    }

private:
    cudaError_t enqueue_steps(size_t first, size_t end, cudaStream_t in, const char *input,
                              const char *const *input_at) const
    {
        cudaError_t status = cudaSuccess;
        for (size_t i = first; i < end && status == cudaSuccess; i++) {
            stage_launch launch = steps[i].launch;
            if (i == 0) {
                launch.input = input;
                launch.input_at = input_at;
            }
            bool follows_ours = i > first && !Chain::is_enqueued(steps[i - 1].stage.type);
            Chain::visit(steps[i].stage, [&](const auto &stage) {
                status = enqueue_stage(stage, steps[i], launch, in, follows_ours);
            });
        }
        return status;
    }

    template <class Stage>
    static void load(const setup_memory &memory, const Stage &, const step &each,
                     uint32_t most_shared)
    {
        if constexpr (!only_enqueues<Stage>) {
            auto kernel = stage_kernel<Stage, Boundary>;
            blocks_at_once(memory, kernel, Stage::threads, each.shared_bytes);
            // An SM must drain before it can split L1 and shared memory anew, so all stages take
            // one split.
            if (most_shared > 16 << 10)
                require_cuda(
                    cudaFuncSetAttribute(
                        kernel, cudaFuncAttributePreferredSharedMemoryCarveout,
                        (int)std::min(100U, 3 + 100 * most_shared / memory.most_shared_bytes)),
                    "splitting L1");
        }
    }

    template <class Stage>
    static cudaError_t enqueue_stage(const Stage &stage, const step &each,
                                     const stage_launch &launch, cudaStream_t in,
                                     [[maybe_unused]] bool follows_ours)
    {
        if constexpr (!only_enqueues<Stage>) {
            cudaLaunchAttribute early = {.id = cudaLaunchAttributeProgrammaticStreamSerialization};
            early.val.programmaticStreamSerializationAllowed = true;
            cudaLaunchConfig_t config = {
                each.blocks, Stage::threads, each.shared_bytes,
                in,          &early,         Boundary::is_programmatic && follows_ours};
            return cudaLaunchKernelEx(&config, stage_kernel<Stage, Boundary>, stage, launch);
        } else {
            auto call = [&] {
                const stage_input input = {launch.input};
                const stage_output output = {launch.plan.output};
                if constexpr (takes_frame_number<Stage>)
                    return stage.enqueue(input, output, in, launch.frame_number);
                else
                    return stage.enqueue(input, output, in);
            };
            bool failed = false; // as a library says it, with a status other than 0
            if constexpr (std::is_void_v<decltype(call())>)
                call();
            else
                failed = (int)call() != 0;
            cudaError_t status = cudaGetLastError();
            return failed && status == cudaSuccess ? cudaErrorUnknown : status;
        }
    }
};

// Takes over the graph, and uploads it.
inline cudaGraphExec_t ready_graph(const connection &host, cudaGraph_t graph)
{
    cudaGraphExec_t ready = nullptr;
    cudaError_t status = cudaGraphInstantiateWithFlags(&ready, graph, 0);
    cudaGraphDestroy(graph);
    require_cuda(status, "instantiating the graph");
    host.memory.at_end([=] { cudaGraphExecDestroy(ready); });
    require_cuda(cudaGraphUpload(ready, host.options.stream), "uploading the graph");
    require_cuda(cudaStreamSynchronize(host.options.stream), "uploading the graph");
    return ready;
}

} // namespace gpusync::pipeline
