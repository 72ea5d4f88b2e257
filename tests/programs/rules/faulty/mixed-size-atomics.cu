// Two blocks hand data over through one counter, by a 32-bit and a 64-bit atomic. In PTX each
// update is indivisible, but only accesses that overlap completely synchronize. FIXED uses 64 bits
// for both.
__device__ unsigned long long tickets;
__device__ int parts[2];
__managed__ int total;

__device__ unsigned take_ticket()
{
#ifndef FIXED
    if (blockIdx.x == 1)
        return atomicAdd(reinterpret_cast<unsigned *>(&tickets), 1U);
#endif
    return atomicAdd(&tickets, 1ULL);
}

__global__ void sum()
{
    parts[blockIdx.x] = 21;
    __threadfence();
    if (take_ticket() == 0)
        return;
    __threadfence();
    total = parts[0] + parts[1];
}

int main()
{
    sum<<<2, 1>>>();
    cudaDeviceSynchronize();
    return total != 42;
}
