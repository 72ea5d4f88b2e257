// Device variables and ignored results as people write them. The simulator must be told of each
// variable, or else know that it was not.
#include <cuda/atomic>
#include <cuda/semaphore>

struct pair {
    int first, second;
};

constexpr int permits = 1;

__device__ int plain, *pointer, grid[2][3] = {{1, 2, 3}, {4, 5, 6}};
static __device__ __constant__ pair both{1, 2};
__device__ __align__(32) float aligned[8];
__device__ unsigned trailing __attribute__((aligned(8))) = 1U << 3;
__device__ const int fixed = 4;
__device__ __managed__ int total = 0;
__device__ cuda::atomic<int, cuda::thread_scope_device> counter{0};
__device__ cuda::binary_semaphore<cuda::thread_scope_device> numbered(1);
__device__ int twice(int);
__device__ int (*operation)(int) = twice;

namespace outer::inner
{
__constant__ int nested = 5;
}

extern "C" {
__device__ int with_c_linkage;
}

#ifdef UNDECLARABLE
__device__ cuda::binary_semaphore<cuda::thread_scope_device> named(permits);
template <class T>
__device__ T by_type;
__device__ struct {
    int member;
} unnamed;
#endif

__device__ int twice(int value)
{
    return 2 * value;
}

__host__ __device__ inline pair operator+(pair one, pair other)
{
    return {one.first + other.first, one.second + other.second};
}

template <int Threads>
__global__ void __launch_bounds__(Threads, 2) add_up()
{
    static int calls;
    auto triple = [] __device__(int value) { return 3 * value; };
    if (threadIdx.x == 0)
        atomicAdd(&calls, 1);
    else
        counter.fetch_add(1);
    for (atomicExch(&plain, 1); atomicSub(&with_c_linkage, 0);)
        continue;
    int old = (int)atomicAdd(&trailing, 0U);
    atomicAdd(&total, old + triple(fixed) + operation(grid[1][2]) + (both + both).second +
                          outer::inner::nested);
}

template <class T>
static T fetched(const T &symbol)
{
    T value = {};
    assert(cudaMemcpyFromSymbol(&value, symbol, sizeof value) == cudaSuccess);
    return value;
}

int main()
{
    add_up<2><<<1, 3>>>();
    assert(cudaGetLastError() == cudaErrorInvalidValue);
    add_up<4><<<1, 3>>>();
    assert(fetched(plain) == 1 && !fetched(pointer) && fetched(both).second == 2 &&
           fetched(trailing) == 8);
    assert(fetched(fixed) == 4 && fetched(outer::inner::nested) == 5 && !fetched(with_c_linkage) &&
           fetched(operation));
    void *address = nullptr;
    assert(cudaGetSymbolAddress(&address, aligned) == cudaSuccess &&
           cudaGetSymbolAddress(&address, numbered) == cudaSuccess);
#ifdef UNDECLARABLE
    assert(cudaGetSymbolAddress(&address, named) == cudaSuccess);
    assert(!fetched(by_type<int>) && !fetched(unnamed).member);
#endif
    return total != 3 * (8 + 12 + 12 + 4 + 5);
}
