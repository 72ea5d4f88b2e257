// For CuPy's RawModule. Each fault is on the line that carries its name.
constexpr int threads = 256;

extern "C" __global__ void transpose(float *out, const float *in, int side, bool is_mended)
{
    __shared__ float tile[16][17];
    const unsigned x = threadIdx.x % 16, y = threadIdx.x / 16;
    tile[y][x] = in[(blockIdx.y * 16 + y) * side + blockIdx.x * 16 + x];
    if (is_mended)
        __syncthreads();
    const float turned = tile[x][y]; // FAULT no-barrier
    out[(blockIdx.x * 16 + y) * side + blockIdx.y * 16 + x] = turned;
}

extern "C" __global__ void sum_in_last_block(float *parts, unsigned *tickets, const float *in,
                                             bool is_mended)
{
    float sum = 0;
    for (int i = 0; i < threads; i++)
        sum += in[blockIdx.x * threads + i];
    parts[blockIdx.x + 1] = sum; // FAULT no-fence
    if (is_mended)
        __threadfence();
    if (atomicAdd(tickets, 1) + 1 < gridDim.x)
        return;
    __threadfence();
    for (unsigned i = 1; i <= gridDim.x; i++)
        parts[0] += parts[i];
}

extern "C" __global__ void weigh_short_rows(float *out, const float *in, int width, bool is_mended)
{
    __shared__ float row[threads];
    if (threadIdx.x < width || is_mended)
        row[threadIdx.x] = threadIdx.x < width ? in[blockIdx.x * width + threadIdx.x] : 0;
    __syncthreads();
    const float weight = threadIdx.x < width;
    atomicAdd(&out[blockIdx.x], weight * row[threadIdx.x]); // FAULT unwritten-padding
}
