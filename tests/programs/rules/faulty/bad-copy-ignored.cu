// The copy reaches past the end of its allocation, so it is refused, and nobody looks at its
// status. The host then checks its own zeros instead of the kernel's results. FIXED copies the
// right size.
constexpr int threads = 32;

__global__ void test(int *failed)
{
    failed[threadIdx.x] = __shfl_xor_sync(~0U, threadIdx.x, 1) != (threadIdx.x ^ 1);
}

int main()
{
    int *device, failed[2 * threads] = {};
    cudaMalloc(&device, threads * sizeof *device);
    test<<<1, threads>>>(device);
#ifdef FIXED
    cudaMemcpy(failed, device, threads * sizeof *device, cudaMemcpyDeviceToHost);
#else
    cudaMemcpy(failed, device, sizeof failed, cudaMemcpyDeviceToHost);
#endif
    for (int i = 0; i < threads; i++)
        if (failed[i])
            return 1;
    return 0;
}
