// Right: 262,144 threads each add atomically to one of a few bins, which a copy has cleared first.
constexpr unsigned samples = TIMES << 18, threads = 256, bin_count = 4;

__global__ void histogram(unsigned *bins)
{
    atomicAdd(&bins[(blockIdx.x * threads + threadIdx.x) % bin_count], 1);
}

int main()
{
    unsigned *bins, counts[bin_count] = {};
    cudaMalloc(&bins, sizeof counts);
    cudaMemcpy(bins, counts, sizeof counts, cudaMemcpyHostToDevice);
    histogram<<<samples / threads, threads>>>(bins);
    cudaMemcpy(counts, bins, sizeof counts, cudaMemcpyDeviceToHost);
    for (unsigned count : counts)
        if (count != samples / bin_count)
            return 1;
    return 0;
}
