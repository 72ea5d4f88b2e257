// Launches and declarations as people write them. <<< and asm("x") in a comment mean nothing.
#include <iostream>
#include <vector>

#define LAUNCH(kernel, ...) kernel<<<2, 32, 32 * sizeof(int)>>>(__VA_ARGS__)

struct pair {
    int first, second;
};

__constant__ int step;
__device__ int total;

__device__ __noinline__ void add(int amount)
{
    atomicAdd(&total, amount);
}

namespace space
{
template <class T, int Times = 1>
__global__ void scaled(T amount)
{
    add((int)amount * Times);
}
} // namespace space

__global__ void optional(const int *extra, pair both = {1, 0})
{
    add(both.first + (extra ? *extra : 0));
}

__device__ int first_of(pair both)
{
    return both.first;
}

__global__ void reverse(int sign)
{
    extern __shared__ int ranks[];
    __shared__ pair pairs[32];
    ranks[threadIdx.x] = (int)(blockIdx.x + threadIdx.x);
    pairs[threadIdx.x] = pair{ranks[threadIdx.x], step};
    __syncthreads();
    assert(first_of(pairs[31 - threadIdx.x]) == (int)(blockIdx.x + 31 - threadIdx.x));
    pair other = pairs[31 - threadIdx.x];
    assert(other.first == ranks[31 - threadIdx.x] &&
           other.first == (int)(blockIdx.x + 31 - threadIdx.x));
    add(sign * other.second);
}

int main()
{
    const int two = 2;
    cudaMemcpyToSymbol(step, &two, sizeof two);
    std::vector<int> amounts = {1, 2};
    size_t next = 0;
    void (*pointer)(int) = reverse;
    space::scaled<<<dim3(2, 2), (8 >> 1)>>>(amounts[next++]);
    ::space::scaled<float, 10><<<1, 1, 0, NULL>>>(2.5F);
    optional<<<1, 1>>>(NULL, {3, 0});
    // clang-format off
    optional << <1, 1 >> > (
        nullptr);
    // clang-format on
    LAUNCH((*pointer), 1);
    int sum = 0;
    cudaMemcpyFromSymbol(&sum, total, sizeof sum);
    std::cout << "<<<"
              << R"(">>>)" << sum << '\n';
    return sum != 16 + 20 + 3 + 1 + 128 || next != 1;
}
