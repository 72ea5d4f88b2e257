// What a pipeline workload is written against: a chain of stages that each frame passes through. It
// needs C++20. The manual's page on the pipeline scenario has the whole contract.
#pragma once

#include <algorithm>
#include <gpusync/ptx.cuh>
#include <gpusync/setup_memory.cuh>
#include <gpusync/weights.cuh>
#include <string>

namespace gpusync
{

constexpr uint32_t most_stages = 256;
constexpr size_t most_input_bytes = 16 << 20;
constexpr size_t most_output_bytes = 1 << 20;

// Give `slice_bytes` or `output_bytes`.
struct stage_shape {
    uint32_t blocks;
    uint32_t slice_bytes;  // each block writes its own slice, and `output` points at that
    size_t output_bytes;   // or any block writes anywhere, and `output` points at the whole
    uint32_t shared_bytes; // of block.shared
    uint32_t kept_bytes;   // of block.kept
    bool reads_once; // its blocks together read each byte of a frame once, so it can stay on the
                     // host
    bool keep_is_optional; // a strategy that launches then skips `keep`, and block.kept is NULL
    const char *name;      // in the timeline; by default that of the stage's type
};

// One logical block. A persistent kernel plays several in turn, with as many threads as its widest
// stage, so use these in place of blockIdx, gridDim and __syncthreads.
struct stage_block {
    uint32_t index;
    uint32_t threads;
    void *shared;   // dynamic shared memory, from `prepare` to the end of `run`
    void *kept;     // shared memory that `keep` fills, and the others only read
    uint32_t frame; // its number, from 0; not for `keep` or `streamed_weights`

    __device__ __forceinline__ void sync() const { named_barrier_sync(1, threads); }
};

struct block_range {
    uint32_t first;
    uint32_t count;
};

// These two become whichever pointers a stage asks for.
struct stage_input {
    const void *bytes;

    template <class T>
    __host__ __device__ __forceinline__ operator const T *() const
    {
        return static_cast<const T *>(bytes);
    }
};

struct stage_output {
    void *bytes;

    template <class T>
    __host__ __device__ __forceinline__ operator T *() const
    {
        return static_cast<T *>(bytes);
    }
};

template <class Stage>
constexpr bool only_enqueues = has_member::enqueue<Stage> && !has_member::run<Stage>;

template <class Stage>
constexpr bool takes_frame_number = requires(const Stage stage, const uint32_t *frame)
{
    stage.enqueue(stage_input{}, stage_output{}, cudaStream_t(), frame);
}
&&!requires(const Stage stage)
{
    stage.enqueue(stage_input{}, stage_output{}, cudaStream_t());
};

template <class Stage>
constexpr uint32_t threads_of()
{
    if constexpr (requires { std::integral_constant<uint32_t, Stage::threads>(); })
        return Stage::threads;
    else
        return 0;
}

// 0 if none of them has streamed_weights.
template <class... Types>
constexpr uint32_t streaming_threads =
    std::max({0U, (has_member::streamed_weights<Types> ? threads_of<Types>() : 0)...});

template <class Stage>
constexpr bool meets_contract(const Stage *stage = nullptr, stage_input input = {},
                              stage_output output = {}, const stage_block *block = nullptr)
{
    static_assert(
        std::is_trivially_copyable_v<Stage> && sizeof(Stage) <= 256 && alignof(Stage) <= 16,
        "a stage must be plain data of up to 256 bytes; put anything larger behind a pointer");
    if constexpr (only_enqueues<Stage>) {
        static_assert(
            requires { stage->enqueue(input, output, cudaStream_t()); } ||
                takes_frame_number<Stage>,
            "expected: void enqueue(const Input *input, Output *output, cudaStream_t stream"
            "[, const uint32_t *frame]) const");
        static_assert(!has_member::keep<Stage> && !has_member::prepare<Stage> &&
                          !has_member::reads<Stage> && !has_member::streamed_weights<Stage>,
                      "keep, prepare, reads and streamed_weights go with run, not with enqueue");
    } else {
        static_assert(!has_member::enqueue<Stage>, "a stage has run or enqueue, not both");
        static_assert(threads_of<Stage>() % 32 == 0 && threads_of<Stage>() - 1 < 1024,
                      "expected: static constexpr uint32_t threads, a multiple of 32 up to 1024");
        static_assert(
            !has_member::registers<Stage> ||
                requires { std::integral_constant<int, Stage::registers>(); },
            "expected: static constexpr int registers");
        static_assert(
            !has_member::keep<Stage> || requires { stage->keep(*block); },
            "expected: __device__ void keep(gpusync::stage_block block) const");
        static_assert(
            !has_member::prepare<Stage> || requires { stage->prepare(*block); },
            "expected: __device__ void prepare(gpusync::stage_block block) const, or one that "
            "returns plain data for run");
        static_assert(
            !has_member::reads<Stage> || requires { block_range(stage->reads(*block)).count; },
            "expected: __device__ gpusync::block_range reads(gpusync::stage_block block) const");
        if constexpr (has_member::streamed_weights<Stage>) {
            static_assert(
                requires { byte_range(stage->streamed_weights(*block)).bytes; },
                "expected: __device__ gpusync::byte_range streamed_weights(gpusync::stage_block "
                "block) const");
            static_assert(
                requires(weights_in_place<32> weights) {
                    stage->run(input, output, *block, weights);
                } ||
                    requires(weights_in_place<32> weights) {
                        stage->run(input, output, *block, *new auto(stage->prepare(*block)),
                                   weights);
                    },
                "a stage with streamed_weights takes `auto &weights` as run's last argument");
        } else if constexpr (requires { new auto(stage->prepare(*block)); })
            static_assert(
                requires { stage->run(input, output, *block, *new auto(stage->prepare(*block))); },
                "expected: __device__ void run(const Input *input, Output *output, "
                "gpusync::stage_block block, "
                "Prepared &prepared) const, where Prepared is what prepare returns");
        else
            static_assert(
                requires { stage->run(input, output, *block); },
                "expected: __device__ void run(const Input *input, Output *output, "
                "gpusync::stage_block block) const");
    }
    return true;
}

// Without its namespaces and template arguments.
template <class Type>
std::string name_of_type()
{
    const std::string signature = __PRETTY_FUNCTION__;
    const size_t start = signature.find("Type = ") + strlen("Type = ");
    std::string name;
    for (size_t at = start, depth = 0; depth || !strchr(";]", signature[at]); at++) {
        depth += signature[at] == '<';
        if (depth == 0)
            name = signature[at] == ':' ? "" : name + signature[at];
        depth -= signature[at] == '>';
    }
    return name;
}

// The stages that a workload adds, in order. `Types` are all the types that they may have.
template <class... Types>
struct stages {
    static_assert((meets_contract<Types>() && ...));
    static_assert(((!has_member::streamed_weights<Types> ||
                    threads_of<Types>() == streaming_threads<Types...>)&&...),
                  "give all stages that have streamed_weights the same number of threads");

    struct added_stage {
        uint32_t type;
        stage_shape shape;
        std::string name;
        alignas(16) char object[std::max({size_t(16), sizeof(Types)...})];
    };

    size_t input_bytes = 0; // of a frame
    size_t bytes_read = 0; // optional: what a frame must read from GPU memory, for "% of bandwidth"
    // State it if a block's writes reach other blocks only as its output, and only those that name
    // it in `reads`. `tagged` and `dataflow` order nothing else.
    bool passes_only_outputs = false;
    std::vector<added_stage> added;

    template <class Stage>
    void add(const Stage &stage, stage_shape shape)
    {
        static_assert((std::is_same_v<Stage, Types> || ...),
                      "list this stage's type in gpusync::stages<...>");
        if (added.size() == most_stages)
            fail_setup(GPUSYNC_INVALID, "a workload may have at most %u stages", most_stages);
        constexpr bool matches[] = {std::is_same_v<Stage, Types>...};
        added.push_back(
            {(uint32_t)(std::find(std::begin(matches), std::end(matches), true) - matches), shape,
             shape.name ? shape.name : name_of_type<Stage>()});
        memcpy(added.back().object, &stage, sizeof stage);
    }
};

// Has the workload describe its chain.
template <class Workload>
typename Workload::stages chain_of(const setup_data<Workload> &data)
{
    typename Workload::stages chain;
    if constexpr (has_member::setup<Workload>) {
        static_assert(
            requires { Workload::describe(data, chain); },
            "expected: static void describe(const data &, stages &chain)");
        Workload::describe(data, chain);
    } else {
        static_assert(
            requires { Workload::describe(chain); },
            "expected: static void describe(stages &chain)");
        Workload::describe(chain);
    }
    return chain;
}

} // namespace gpusync
