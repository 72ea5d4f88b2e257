// Right: a string has not named a symbol since CUDA 5, so the first lookup returns an error, and
// the program falls back on the symbol itself.
__device__ int answer;

__global__ void compute(int *out)
{
    *out = 42;
}

int main()
{
    void *address = nullptr;
    if (cudaGetSymbolAddress(&address, "answer") != cudaSuccess)
        cudaGetSymbolAddress(&address, answer);
    compute<<<1, 1>>>((int *)address);
    int seen = 0;
    cudaMemcpyFromSymbol(&seen, answer, sizeof seen);
    return seen != 42;
}
