// Right: every thread fences and takes a ticket, so each release carries all the earlier ones. The
// last to arrive sums what all have written, and then a second kernel's threads all read the count.
constexpr unsigned threads = 256, blocks = 128 * TIMES, size = blocks * threads;

__device__ unsigned tickets, parts[size];
__managed__ unsigned total, disagreements;

__global__ void sum()
{
    parts[blockIdx.x * threads + threadIdx.x] = 1;
    __threadfence();
    if (atomicAdd(&tickets, 1) != size - 1)
        return;
    __threadfence();
    for (unsigned part : parts)
        total += part;
}

__global__ void compare()
{
    if (tickets != total)
        atomicAdd(&disagreements, 1);
}

int main()
{
    sum<<<blocks, threads>>>();
    compare<<<blocks, threads>>>();
    cudaDeviceSynchronize();
    return total != size || disagreements != 0;
}
