// Right: each of a million words is copied by one thread, between two copies in the same stream.
#include <vector>

constexpr int words = TIMES << 20, threads = 256;

__global__ void copy(int *to, const int *from)
{
    unsigned i = blockIdx.x * threads + threadIdx.x;
    to[i] = from[i];
}

int main()
{
    std::vector<int> in(words), out(words);
    for (int i = 0; i < words; i++)
        in[i] = i;
    int *from, *to;
    cudaMalloc(&from, words * sizeof(int));
    cudaMalloc(&to, words * sizeof(int));
    cudaMemcpy(from, in.data(), words * sizeof(int), cudaMemcpyHostToDevice);
    copy<<<words / threads, threads>>>(to, from);
    cudaMemcpy(out.data(), to, words * sizeof(int), cudaMemcpyDeviceToHost);
    return in != out;
}
