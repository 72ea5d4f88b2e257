// Right: with a width under 32, __shfl_xor_sync may read from an earlier group of lanes. Only a
// lane that reaches for a later group keeps its own value.
__global__ void exchange(unsigned *out)
{
    out[threadIdx.x] = __shfl_xor_sync(~0U, threadIdx.x, 16, 16);
}

int main()
{
    unsigned *out;
    cudaMallocManaged(&out, 32 * sizeof *out);
    exchange<<<1, 32>>>(out);
    cudaDeviceSynchronize();
    for (unsigned lane = 0; lane < 32; lane++)
        if (out[lane] != lane % 16)
            return 1;
    return 0;
}
