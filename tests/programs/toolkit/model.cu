// "Memory Consistency Model" in the PTX ISA, dependent launch, and memory that nothing wrote.
#include "hopper.cuh"

#include <cuda/atomic>

using Flag = cuda::atomic<int, cuda::thread_scope_device>;
__device__ Flag gate;
__device__ int parts[3], count, tickets;
__device__ float total;
__managed__ int seen[64];

// "Release and Acquire Patterns": a store follows only its own thread's release.
__global__ void open_gate()
{
    parts[blockIdx.x] = 1;
    if (gate.fetch_add(1, mended ? cuda::memory_order_acq_rel : cuda::memory_order_release) == 2)
        gate.store(-1, cuda::memory_order_release);
    while (gate.load(cuda::memory_order_acquire) != -1)
        continue;
    seen[blockIdx.x] = parts[0] + parts[1] + parts[2];
}

// "Coherence Order": with no fence, an update may land after a later one to another word.
template <bool TakesMaximum>
__global__ void last_takes_all()
{
    TakesMaximum ? (void)atomicMax(&count, blockIdx.x + 1) : (void)atomicAdd(&total, 1.0F);
    if (mended)
        __threadfence();
    if (atomicAdd(&tickets, 1) != gridDim.x - 1)
        return;
    if (mended)
        __threadfence();
    assert((TakesMaximum ? atomicExch(&count, 0) : (int)atomicExch(&total, 0.0F)) == gridDim.x);
}

// "Morally strong operations": a fence at block scope orders nothing for another block.
__global__ void read_by_update()
{
    if (blockIdx.x == 0) {
        const int own = atomicAdd(&count, 1);
        mended ? __threadfence() : __threadfence_block();
        atomicExch(&tickets, 1);
        seen[0] = own;
        return;
    }
    while (atomicOr(&tickets, 0) != 1)
        continue;
    mended ? __threadfence() : __threadfence_block();
    assert(atomicAdd(&count, 0) == 1);
}

template <class... Arguments>
void launch_early(void (*kernel)(Arguments...), cudaStream_t stream, Arguments... arguments)
{
    cudaLaunchAttribute early = {cudaLaunchAttributeProgrammaticStreamSerialization};
    early.val.programmaticStreamSerializationAllowed = 1;
    const cudaLaunchConfig_t config = {1, 64, 0, stream, &early, 1};
    cudaLaunchKernelEx(&config, kernel, arguments...);
}

// "griddepcontrol": only a wait makes the writes visible, wherever the trigger stands.
__global__ void produce(int *words)
{
    words[threadIdx.x] += 1;
    __threadfence();
    cudaTriggerProgrammaticLaunchCompletion();
}

enum class Early { restricted, one_role, write_first, compiled_out };

template <Early Fault>
__global__ void consume(int *words)
{
    if (Fault == Early::write_first && !mended)
        words[threadIdx.x] = 0;
    if (Fault != Early::compiled_out && (Fault != Early::one_role || mended || threadIdx.x < 32))
        cudaGridDependencySynchronize();
    seen[threadIdx.x] =
        Fault == Early::restricted && !mended ? __ldg(&words[threadIdx.x]) : words[threadIdx.x];
}

template <Early Fault>
void depend()
{
    cudaStream_t stream = new_stream();
    int *words = zeroed_managed(64);
    const auto consumer = mended ? consume<Early::one_role> : consume<Fault>;
    produce<<<1, 64, 0, stream>>>(words);
    launch_early(consumer, stream, words);
}

// A blocking stream still takes turns with the default one.
void depend_after_default_stream()
{
    cudaStream_t stream = new_stream(mended ? cudaStreamDefault : cudaStreamNonBlocking);
    int *words = nullptr, *others = zeroed_managed(64);
    cudaMalloc(&words, 64 * sizeof *words);
    produce<<<1, 64, 0, stream>>>(others);
    cudaMemset(words, 0, 64 * sizeof *words);
    launch_early(consume<Early::restricted>, stream, words);
}

// The tile's last rows are loaded either way.
template <bool Multiplies>
__global__ void weigh_rows(int rows)
{
    __shared__ float tile[64];
    if (threadIdx.x < rows)
        tile[threadIdx.x] = 2;
    __syncthreads();
    const float loaded = ((volatile float *)tile)[threadIdx.x];
    const bool is_inside = threadIdx.x < rows;
    seen[threadIdx.x] = __float_as_int(Multiplies  ? loaded * is_inside
                                       : is_inside ? loaded
                                                   : 0)
                        << 1;
}

__global__ void count_threads(int *counter)
{
    atomicAdd(counter, 1);
}

// With atomics, the poison changes the schedule too.
__global__ void sum_padded_row(float *total)
{
    __shared__ float row[64];
    if (threadIdx.x < 40 || mended)
        row[threadIdx.x] = 1;
    __syncthreads();
    atomicAdd(total, (threadIdx.x < 40) * row[threadIdx.x]);
}

void count_from_rubbish()
{
    int *counter = nullptr, got = 0;
    cudaMallocAsync(&counter, sizeof *counter, nullptr);
    if (mended)
        cudaMemset(counter, 0, sizeof *counter);
    count_threads<<<1, 32>>>(counter);
    cudaMemcpy(&got, counter, sizeof got, cudaMemcpyDeviceToHost);
    assert(got == 32);
}

// Its padding is copied to the host either way.
struct alignas(8) Entry {
    int index;
    char tag;
};

__global__ void fill_entries(Entry *entries)
{
    entries[threadIdx.x].tag = 1;
    if (mended || threadIdx.x)
        entries[threadIdx.x].index = threadIdx.x;
}

__global__ void follow_entries(const Entry *entries, long long *copies)
{
    seen[entries[threadIdx.x].index & 31] = 1;
    copies[threadIdx.x] = ((const volatile long long *)entries)[threadIdx.x];
}

void follow_rubbish()
{
    Entry *entries = nullptr;
    cudaMalloc(&entries, 2 * sizeof *entries);
    fill_entries<<<1, 2>>>(entries);
    follow_entries<<<1, 2>>>(entries, zeroed_managed<long long>(2));
}

// "discard" is a write.
__global__ void discard_line(int *line)
{
    seen[threadIdx.x] = line[threadIdx.x];
    if (mended)
        __syncwarp();
    if (threadIdx.x == 0)
        PTX("discard.global.L2 [%0], 128;", "l"(line));
}

void use_after_reset(bool uses_event)
{
    const bool makes_again = mended;
    cudaStream_t stream = new_stream();
    cudaEvent_t event = nullptr;
    cudaEventCreate(&event);
    cudaDeviceReset();
    if (makes_again || uses_event)
        stream = new_stream();
    if (makes_again || !uses_event)
        cudaEventCreate(&event);
    int *counter = zeroed_managed();
    count_threads<<<1, 1, 0, stream>>>(counter);
    cudaEventRecord(event, stream);
}

void escape_capture()
{
    cudaStream_t stream = new_stream();
    int *first = zeroed_managed(), *second = zeroed_managed();
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t step = nullptr;
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    count_threads<<<1, 1, 0, mended ? stream : nullptr>>>(first);
    count_threads<<<1, 1, 0, stream>>>(second);
    cudaStreamEndCapture(stream, &graph);
    cudaGraphInstantiate(&step, graph);
    cudaGraphLaunch(step, stream);
    cudaGraphLaunch(step, stream);
    cudaDeviceSynchronize();
    assert(*first == *second);
}

// Each waits until the other has begun, which says nothing of its later write.
__global__ void meet_and_read(Flag *flags, int rank)
{
    if (mended)
        parts[rank] = 1;
    flags[rank].store(1);
    while (!flags[!rank].load())
        continue;
    if (!mended)
        parts[rank] = 1;
    seen[rank] = parts[!rank];
}

void meet_in_two_streams()
{
    Flag *flags = zeroed_managed<Flag>(2);
    const cudaStream_t streams[] = {new_stream(), new_stream()};
    for (int rank = 0; rank < 2; rank++)
        meet_and_read<<<1, 1, 0, streams[rank]>>>(flags, rank);
}

int main(int argc, char **argv)
{
    return run_faulty_or_mended(
        argc, argv,
        {{"store-after-releases", [] { open_gate<<<3, 1>>>(); }},
         {"late-float-sum", [] { last_takes_all<false><<<4, 1>>>(); }},
         {"late-maximum", [] { last_takes_all<true><<<4, 1>>>(); }},
         {"stale-update", [] { read_by_update<<<2, 1>>>(); }},
         {"early-restricted", depend<Early::restricted>},
         {"early-one-role", depend<Early::one_role>},
         {"early-write", depend<Early::write_first>},
         {"early-compiled-out", depend<Early::compiled_out>},
         {"early-after-default-stream", depend_after_default_stream},
         {"zero-times-rubbish",
          [] { (mended ? weigh_rows<false> : weigh_rows<true>)<<<1, 64>>>(9); }},
         {"rubbish-in-atomic-sum", [] { sum_padded_row<<<2, 64>>>(zeroed_managed<float>(1)); }},
         {"counter-not-cleared", count_from_rubbish},
         {"index-not-written", follow_rubbish},
         {"discarded-in-use", [] { discard_line<<<1, 32>>>(zeroed_managed(32)); }},
         {"stream-after-reset", [] { use_after_reset(false); }},
         {"event-after-reset", [] { use_after_reset(true); }},
         {"escapes-capture", escape_capture},
         {"kernels-that-signal", meet_in_two_streams}});
}
