// A struct that a call returns straight into memory, or takes straight from it, is an access too.
// Argument: `returned` or `passed`.
struct pair {
    int first, second;
};

__device__ pair shared_pair;
__device__ int sum;

__device__ __noinline__ pair made()
{
    return {1, 2};
}

__device__ __noinline__ int sum_of(pair both)
{
    return both.first + both.second;
}

__global__ void collide(char how)
{
    if (blockIdx.x == 0)
        shared_pair.first = 3;
    else if (how == 'r')
        shared_pair = made();
    else
        sum = sum_of(shared_pair);
}

int main(int, char **argv)
{
    collide<<<2, 1>>>(*argv[1]);
    return cudaDeviceSynchronize();
}
