// A workload's stages, made ready for any strategy: checked, given their buffers, and joined to the
// host.
#pragma once

#include <gpusync/pipeline.h>
#include <gpusync/pipeline/lease_keeper.cuh>
#include <gpusync/pipeline/shapes.cuh>
#include <gpusync/pipeline/step.cuh>

namespace gpusync::pipeline
{

// Above this, tags would cost the bus and the host more than a fence does.
constexpr size_t most_tagged_output_bytes = 16 << 10;

constexpr size_t padded(size_t bytes, size_t unit = 16)
{
    return (bytes + unit - 1) / unit * unit;
}

constexpr int sm_registers = 65536;

template <class Stage>
constexpr int registers_of()
{
    if constexpr (has_member::registers<Stage>)
        return Stage::registers;
    else
        return std::min(255, sm_registers / (int)padded(Stage::threads, 128) / 8 * 8);
}

// What a strategy is given, whatever the stages' types.
struct connection {
    setup_memory &memory;
    gpusync_pipeline_options options; // with every default filled in
    gpusync_watchdog watchdog;
    gpusync_watchdog idling; // the same, with the patience for the next frame
    lease leased;
    char *host_frames;
    size_t input_bytes;
    size_t output_bytes;
    host_link link;

    cudaError_t copy_frame(frame_cursor frame, cudaStream_t stream) const
    {
        if (options.transport != GPUSYNC_COPY)
            return cudaSuccess;
        return cudaMemcpyAsync(const_cast<char *>(link.input_of(frame)),
                               host_frames + frame.buffer * link.frame_stride, input_bytes,
                               cudaMemcpyHostToDevice, stream);
    }

    cudaStream_t new_stream() const
    {
        cudaStream_t stream = nullptr;
        require_cuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "making a stream");
        memory.at_end([=] { cudaStreamDestroy(stream); });
        return stream;
    }
};

// It is called for each frame, once that is in its buffer.
using frame_sender = std::function<cudaError_t(frame_cursor)>;

// What a strategy's `open` returns.
struct service {
    frame_sender send;
    term_launcher launch_term; // if its kernels wait for frames
};

// The sender of a strategy whose kernels wait for the doorbell.
inline frame_sender doorbell_sender(const connection &host)
{
    cudaStream_t copies = host.options.transport == GPUSYNC_COPY ? host.new_stream() : nullptr;
    return [host, copies](frame_cursor frame) {
        cudaError_t status = host.copy_frame(frame, copies);
        if (copies && status == cudaSuccess)
            status = cudaStreamSynchronize(copies);
        if (status == cudaSuccess)
            host.link.ring(frame.number + 1, false);
        return status;
    };
}

// A straight chain is compiled with none of what a stage_graph needs.
template <bool IsGraph, class... Types>
struct chain {
    static constexpr bool is_graph = IsGraph;
    static constexpr bool enqueues = (only_enqueues<Types> || ...);
    static constexpr uint32_t widest = std::max({threads_of<Types>()...});
    static constexpr uint32_t threads = widest ? widest : 256;
    static constexpr uint32_t readers = streaming_threads<Types...>; // of streamed weights

    struct stage {
        stage_plan plan;
        uint32_t type; // past the last of Types for a copier
        uint32_t shared_bytes;
        bool keep_is_optional;
        size_t output_bytes;
        alignas(16) char object[sizeof(stages<Types...>::added_stage::object)];
    };

    connection &host;
    std::vector<stage> all; // at least two
    std::vector<std::string> names;
    std::vector<stage_links> links; // for each

    // Calls `use` with the stage's object as its own type.
#pragma nv_exec_check_disable
    template <class Use>
    __host__ __device__ __forceinline__ static void visit(const stage &which, Use use)
    {
        uint32_t type = 0;
        if (!((which.type == type++ &&
               (use(*reinterpret_cast<const Types *>(which.object)), true)) ||
              ...))
            use(*reinterpret_cast<const copy_stage<threads> *>(which.object));
    }

    static constexpr int most_registers()
    {
        return std::max({registers_of<Types>()...});
    }

    static bool is_enqueued(uint32_t type)
    {
        constexpr bool by_type[] = {only_enqueues<Types>..., false};
        return by_type[type];
    }

    static bool streams_weights(uint32_t type)
    {
        constexpr bool by_type[] = {has_member::streamed_weights<Types>..., false};
        return by_type[type];
    }

    chain(connection &to_host,
          const std::conditional_t<IsGraph, stage_graph<Types...>, stages<Types...>> &described,
          bool waits_on_device)
        : host(to_host)
    {
        check_stages(described);
        host.input_bytes = described.input_bytes;
        const auto &first = described.added.front();
        gpusync_transport &transport = host.options.transport;
        if (transport == GPUSYNC_AUTOMATIC)
            transport = first.shape.reads_once       ? GPUSYNC_IN_PLACE
                        : host.input_bytes > 1 << 20 ? GPUSYNC_COPY
                                                     : GPUSYNC_MAPPED;
        // A stage that only enqueues needs its input at one address, unless it is enqueued for
        // each buffer.
        if (transport == GPUSYNC_MAPPED || (waits_on_device && is_enqueued(first.type)) ||
            needs_fetching(described))
            add_copier("fetch frame", host.input_bytes, 2048);
        for (const auto &added : described.added)
            add(added.type, added.name, added.shape, added.object, sizeof added.object);
        if constexpr (IsGraph)
            add_links(described);
        host.output_bytes = all.back().output_bytes;
        bool is_small = host.output_bytes <= most_tagged_output_bytes;
        if (all.size() == 1 || !is_small || !all.back().plan.slice_bytes ||
            links.back().buffers.output || links.back().loop.until)
            add_copier("return output", host.output_bytes, is_small ? 512 : 2048);
        all.back().plan.to = is_small ? TO_HOST_TAGGED : TO_HOST_WITH_FLAG;
        connect_input();
        connect_output();
    }

    // For all stages but the last. `copies` is how many frames may be under way.
    void allocate_outputs(uint32_t copies)
    {
        for (stage &each : all) {
            size_t bytes =
                padded(each.output_bytes, 128) * (each.plan.to == TO_DEVICE_TAGGED ? 2 : 1);
            each.plan.output_stride = copies > 1 ? bytes : 0;
            void *buffer = links[(size_t)(&each - all.data())].buffers.output;
            if (buffer && each.plan.to == TO_DEVICE)
                each.plan.output = static_cast<char *>(buffer);
            else if (&each != &all.back())
                each.plan.output = host.memory.on_device<char>(copies * bytes);
            if (host.options.records_timeline)
                each.plan.times = host.memory.on_device<block_times>(each.plan.blocks);
        }
    }

    static uint32_t staging_bytes(const stage &each)
    {
        bool is_tagged = each.plan.to == TO_HOST_TAGGED || each.plan.to == TO_DEVICE_TAGGED;
        return is_tagged ? (uint32_t)padded(each.plan.slice_bytes) : 0;
    }

private:
    static bool needs_fetching(const stages<Types...> &)
    {
        return false;
    }

    // The first stage lets the frame in, so it must run once, and on the frame.
    static bool needs_fetching(const stage_graph<Types...> &described)
    {
        return described.frame_buffer || described.links.front().buffers.input ||
               std::any_of(described.links.begin(), described.links.end(),
                           [](auto &each) { return each.loop.until && each.loop.first == 0; });
    }

    void add_links(const stage_graph<Types...> &described)
    {
        check_buffers(host.memory, described);
        const uint32_t copiers = (uint32_t)(all.size() - described.links.size());
        std::copy(described.links.begin(), described.links.end(), links.begin() + copiers);
        if (described.frame_buffer)
            links.front().buffers.output = described.frame_buffer;
        for (stage_links &each : links) {
            if (!each.loop.until)
                continue;
            // A later lap must find what the loop has since written there.
            stage_links *first = &links[each.loop.first += copiers];
            if (!first->buffers.input)
                first->buffers.input = first[-1].buffers.output;
        }
    }

    void add(uint32_t type, const std::string &name, stage_shape shape, const void *object,
             size_t bytes)
    {
        names.push_back(name);
        links.emplace_back();
        all.push_back({{.blocks = shape.blocks,
                        .slice_bytes = shape.slice_bytes,
                        .is_copier = type == sizeof...(Types),
                        .kept_bytes = (uint32_t)padded(shape.kept_bytes)},
                       type,
                       (uint32_t)padded(shape.shared_bytes),
                       shape.keep_is_optional,
                       output_bytes_of(shape)});
        memcpy(all.back().object, object, bytes);
    }

    void add_copier(const char *name, size_t bytes, size_t least_slice)
    {
        constexpr size_t most_blocks = 64; // enough to fill the bus
        size_t slice =
            std::min(padded(bytes),
                     std::max(least_slice, padded(padded(bytes, most_blocks) / most_blocks, 128)));
        copy_stage<threads> object = {(uint32_t)(padded(bytes) / 16), (uint32_t)(slice / 16)};
        add(sizeof...(Types), name, {(uint32_t)(padded(bytes, slice) / slice), (uint32_t)slice},
            &object, sizeof object);
    }

    void connect_input()
    {
        const gpusync_pipeline_options &options = host.options;
        host_link &link = host.link;
        link.depth = options.depth;
        link.buffers = options.buffers ? options.buffer_count : 2 * options.depth + 1;
        link.frame_stride = options.buffers ? options.buffer_stride : padded(host.input_bytes, 128);
        if (link.buffers <= link.depth || link.frame_stride < host.input_bytes ||
            (link.frame_stride | reinterpret_cast<uintptr_t>(options.buffers)) % 16 != 0)
            fail_setup(GPUSYNC_INVALID,
                       "there must be at least %u buffers of %zu bytes, each aligned to 16",
                       link.depth + 1, host.input_bytes);
        size_t bytes = link.buffers * link.frame_stride;
        host.host_frames = options.buffers ? static_cast<char *>(options.buffers)
                                           : host.memory.on_host<char>(bytes);
        void *mapped = nullptr;
        if (cudaHostGetDevicePointer(&mapped, host.host_frames, 0) != cudaSuccess &&
            cudaGetLastError() != cudaSuccess)
            fail_setup(GPUSYNC_INVALID,
                       "the buffers are not pinned; use cudaHostAlloc or cudaHostRegister");
        link.frames = options.transport == GPUSYNC_COPY ? host.memory.on_device<char>(bytes)
                                                        : static_cast<char *>(mapped);
        link.doorbell = host.memory.on_host<uint64_t>(1);
        link.consumed = host.memory.on_host<uint32_t>(1);
    }

    void connect_output()
    {
        host_link &link = host.link;
        const stage &last = all.back();
        bool is_tagged = last.plan.to == TO_HOST_TAGGED;
        link.answer_words = (uint32_t)padded(is_tagged ? last.output_bytes / sizeof(uint32_t)
                                                       : last.plan.blocks * host_link::line_words,
                                             host_link::line_words);
        link.answers = host.memory.on_host<uint64_t>((size_t)(link.depth + 1) * link.answer_words);
        link.large_stride = (uint32_t)padded(last.output_bytes, 128);
        link.large_outputs =
            is_tagged ? nullptr
                      : host.memory.on_host<char>((size_t)(link.depth + 1) * link.large_stride);
    }
};

template <class... Types>
chain(connection &, const stages<Types...> &, bool) -> chain<false, Types...>;
template <class... Types>
chain(connection &, const stage_graph<Types...> &, bool) -> chain<true, Types...>;

[[noreturn]] inline void refuse_enqueued_stages()
{
    fail_setup(GPUSYNC_UNSUPPORTED,
               "it cannot run a stage that only enqueues; make that a device function");
}

// What the kernel's code was built for, such as 90. Older code runs on a newer GPU too.
template <class Kernel>
int architecture_of(Kernel *kernel)
{
    cudaFuncAttributes built = {};
    require_cuda(cudaFuncGetAttributes(&built, kernel), "loading a kernel");
    return built.ptxVersion;
}

// Loads the kernel, and says how many of its blocks fit at once. It fails, with the numbers, if
// none does.
template <class Kernel>
uint32_t blocks_at_once(const setup_memory &memory, Kernel *kernel, uint32_t threads,
                        size_t shared_bytes)
{
    cudaFuncAttributes needs = {};
    require_cuda(cudaFuncGetAttributes(&needs, kernel), "loading a kernel");
    if (shared_bytes + needs.sharedSizeBytes > memory.most_shared_bytes)
        fail_setup(GPUSYNC_UNSUPPORTED,
                   "a block needs %zu bytes of shared memory, and this GPU allows %u",
                   shared_bytes + needs.sharedSizeBytes, memory.most_shared_bytes);
    require_cuda(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                      (int)(memory.most_shared_bytes - needs.sharedSizeBytes)),
                 "allowing a kernel its shared memory");
    int each = 0;
    require_cuda(
        cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, kernel, (int)threads, shared_bytes),
        "asking what fits");
    if (each == 0)
        fail_setup(GPUSYNC_UNSUPPORTED,
                   "a block of %u threads with %d registers each does not fit an SM", threads,
                   needs.numRegs);
    return (uint32_t)each * memory.multiprocessors;
}

} // namespace gpusync::pipeline
