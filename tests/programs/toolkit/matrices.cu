// Matrix instructions, against the fragments and layouts in the PTX ISA's "Warp Level" and
// "Asynchronous Warpgroup Level Matrix Multiply-Accumulate Instructions". Every sum is exact.
#include "hopper.cuh"

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>

__device__ int a_at(int row, int k)
{
    return (row * 5 + k * 3 + row * k / 7) % 7 - 3;
}

__device__ int b_at(int column, int k)
{
    return (column * 3 + k * k + column / 8) % 5 - 2;
}

__device__ int product_at(int row, int column, int depth)
{
    int sum = 0;
    for (int k = 0; k < depth; k++)
        sum += a_at(row, k) * b_at(column, k);
    return sum;
}

// A lane's nth register of a factor that has so many rows.
template <class T, class Register = unsigned>
__device__ Register fragment(int (*at)(int, int), int rows, int n, int first_row = 0)
{
    constexpr int each = sizeof(Register) / sizeof(T);
    const int lane = threadIdx.x % 32, down = rows / 8;
    T elements[each];
    for (int i = 0; i < each; i++)
        elements[i] =
            T(float(at(first_row + lane / 4 + n % down * 8, (n / down * 4 + lane % 4) * each + i)));
    Register bits;
    memcpy(&bits, elements, sizeof bits);
    return bits;
}

template <class T, int count>
__device__ void expect_sums(const T (&sums)[count], int depth, int times = 1, int plus = 0)
{
    const int lane = threadIdx.x % 32;
    for (int i = 0; i < count; i++)
        assert(float(sums[i]) ==
               plus + times * product_at(threadIdx.x / 32 * 16 + lane / 4 + i / 2 % 2 * 8,
                                         i / 4 * 8 + lane % 4 * 2 + i % 2, depth));
}

#define MMA(T, Sum, kind, depth, types)                                                            \
    do {                                                                                           \
        Sum sums[] = {9, 9, 9, 9};                                                                 \
        asm("mma.sync.aligned.m16n8k" #depth ".row.col." types                                     \
            " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"                     \
            : kind(sums[0]), kind(sums[1]), kind(sums[2]), kind(sums[3])                           \
            : "r"(fragment<T>(a_at, 16, 0)), "r"(fragment<T>(a_at, 16, 1)),                        \
              "r"(fragment<T>(a_at, 16, 2)), "r"(fragment<T>(a_at, 16, 3)),                        \
              "r"(fragment<T>(b_at, 8, 0)), "r"(fragment<T>(b_at, 8, 1)));                         \
        expect_sums(sums, depth, 1, 9);                                                            \
    } while (false)

__global__ void multiply_in_warp()
{
    MMA(__half, float, "+f", 16, "f32.f16.f16.f32");
    MMA(__nv_bfloat16, float, "+f", 16, "f32.bf16.bf16.f32");
    MMA(float, float, "+f", 8, "f32.tf32.tf32.f32");
    MMA(__nv_fp8_e4m3, float, "+f", 32, "f32.e4m3.e4m3.f32");
    MMA(int8_t, int, "+r", 32, "s32.s8.s8.s32");

    unsigned packed[2] = {};
    asm("mma.sync.aligned.m16n8k8.row.col.f16.f16.f16.f16 {%0, %1}, {%2, %3}, {%4}, {%0, %1};"
        : "+r"(packed[0]), "+r"(packed[1])
        : "r"(fragment<__half>(a_at, 16, 0)), "r"(fragment<__half>(a_at, 16, 1)),
          "r"(fragment<__half>(b_at, 8, 0)));
    __half halves[4];
    memcpy(halves, packed, sizeof halves);
    expect_sums(halves, 8);

    double doubles[2] = {};
    asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
        : "+d"(doubles[0]), "+d"(doubles[1])
        : "d"(fragment<double, double>(a_at, 8, 0)), "d"(fragment<double, double>(b_at, 8, 0)));
    expect_sums(doubles, 4);
}

// "ldmatrix": its .sync orders no memory.
__global__ void move_matrices()
{
    __shared__ alignas(16) uint16_t rows[32][8], stored[32][8];
    const unsigned lane = threadIdx.x, group = lane / 4, pair = lane % 4 * 2;
    for (unsigned i = 0; i < 8; i++)
        rows[31 - lane][i] = (31 - lane) * 8 + i;
    if (mended)
        __syncwarp();
    unsigned held[4], turned[2], moved;
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(held[0]), "=r"(held[1]), "=r"(held[2]), "=r"(held[3])
                 : "r"(shared(rows[lane]))
                 : "memory");
    asm volatile("ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {%0, %1}, [%2];"
                 : "=r"(turned[0]), "=r"(turned[1])
                 : "r"(shared(rows[lane]))
                 : "memory");
    asm("movmatrix.sync.aligned.m8n8.trans.b16 %0, %1;" : "=r"(moved) : "r"(held[1]));
    assert(held[3] == (192 + group * 8 + pair) * 0x10001 + 0x10000);
    assert(turned[1] == (64 + pair * 8 + group) * 0x10001 + 0x80000 && moved == turned[1]);
    PTX("stmatrix.sync.aligned.m8n8.x2.trans.shared.b16 [%0], {%1, %2};", "r"(shared(stored[lane])),
        "r"(turned[0]), "r"(turned[1]));
    __syncwarp();
    assert(stored[lane / 2][lane % 8] == lane / 2 * 8 + lane % 8);
}

struct Layout {
    unsigned swizzle_bytes; // 16 for none
    bool is_transposed;
};

// Lays a factor out in this memory, and returns its descriptor.
template <class T>
__device__ uint64_t lay_out(char *memory, int (*at)(int, int), unsigned rows, Layout layout)
{
    constexpr unsigned depth = 32 / sizeof(T);
    const unsigned span = layout.swizzle_bytes, lines = layout.is_transposed ? depth : rows;
    const unsigned to_next_lines = 8 * span, to_next_span = lines * span;
    for (unsigned i = threadIdx.x; i < rows * depth; i += blockDim.x) {
        const unsigned row = i / depth, k = i % depth;
        const unsigned line = layout.is_transposed ? k : row,
                       along = (layout.is_transposed ? row : k) * sizeof(T);
        const unsigned place = line * span + along % span + along / span * to_next_span;
        *(T *)&memory[place ^ (place / 128 * 16 % span)] = T(float(at(row, k)));
    }
    const bool swaps = layout.is_transposed && span == 16;
    const uint64_t leading = swaps ? to_next_lines : to_next_span,
                   stride = swaps ? to_next_span : to_next_lines;
    const uint64_t mode = span == 128 ? 1 : span == 64 ? 2 : span == 32 ? 3 : 0;
    return shared(memory) / 16 % 0x4000 | leading / 16 << 16 | stride / 16 << 32 | mode << 62;
}

#define SUMS(kind)                                                                                 \
    kind(sums[0]), kind(sums[1]), kind(sums[2]), kind(sums[3]), kind(sums[4]), kind(sums[5]),      \
        kind(sums[6]), kind(sums[7])
#define WGMMA(kind, form, rest, ...)                                                               \
    asm volatile("wgmma.mma_async.sync.aligned.m64n16" form                                        \
                 " {%0, %1, %2, %3, %4, %5, %6, %7}, " rest ";"                                    \
                 : SUMS(kind)                                                                      \
                 : __VA_ARGS__                                                                     \
                 : "memory")
#define BEGIN_WGMMA(kind) asm volatile("wgmma.fence.sync.aligned;" : SUMS(kind)::"memory")
#define END_WGMMA(kind, pending)                                                                   \
    asm volatile("wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned " #pending ";"    \
                 : SUMS(kind)::"memory")

__shared__ alignas(1024) char a_memory[8192], b_memory[2048];

struct Factors {
    uint64_t a, b;
};

template <class T>
__device__ Factors lay_out_both(Layout layout, bool fences = true)
{
    __syncthreads();
    const Factors factors = {lay_out<T>(a_memory, a_at, 64, layout),
                             lay_out<T>(b_memory, b_at, 16, layout)};
    if (fences)
        fence_proxy();
    __syncthreads();
    return factors;
}

__global__ void multiply_in_warpgroup()
{
    for (unsigned span = 16; span <= 128; span *= 2) {
        float sums[8] = {};
        Factors in = lay_out_both<__half>({span, false});
        BEGIN_WGMMA("+f");
        WGMMA("+f", "k16.f32.f16.f16", "%8, %9, 0, 1, 1, 0, 0", "l"(in.a), "l"(in.b));
        WGMMA("+f", "k16.f32.f16.f16", "%8, %9, 1, -1, -1, 0, 0", "l"(in.a), "l"(in.b));
        END_WGMMA("+f", 0);
        expect_sums(sums, 16, 2);

        in = lay_out_both<__nv_bfloat16>({span, true});
        BEGIN_WGMMA("+f");
        WGMMA("+f", "k16.f32.bf16.bf16", "%8, %9, 0, -1, 1, 1, 1", "l"(in.a), "l"(in.b));
        END_WGMMA("+f", 0);
        expect_sums(sums, 16, -1);

        in = lay_out_both<float>({span, false});
        unsigned a[4];
        for (int i = 0; i < 4; i++)
            a[i] = fragment<float>(a_at, 16, i, threadIdx.x / 32 * 16);
        BEGIN_WGMMA("+f");
        WGMMA("+f", "k8.f32.tf32.tf32", "{%8, %9, %10, %11}, %12, 0, 1, 1", "r"(a[0]), "r"(a[1]),
              "r"(a[2]), "r"(a[3]), "l"(in.b));
        END_WGMMA("+f", 0);
        expect_sums(sums, 8);
    }
    int sums[8] = {};
    const Factors in = lay_out_both<int8_t>({32, false});
    BEGIN_WGMMA("+r");
    WGMMA("+r", "k32.s32.s8.s8", "%8, %9, 1", "l"(in.a), "l"(in.b));
    END_WGMMA("+r", 0);
    expect_sums(sums, 32);
}

enum class Fault { no_proxy_fence, no_fence, sums_read, factor_overwritten };

// "wgmma.mma_async", "wgmma.fence" and "wgmma.wait_group"
template <Fault fault>
__global__ void multiply_once()
{
    float sums[8] = {};
    const Factors in = lay_out_both<__half>({128, false}, mended || fault != Fault::no_proxy_fence);
    if (mended || fault != Fault::no_fence)
        BEGIN_WGMMA("+f");
    WGMMA("+f", "k16.f32.f16.f16", "%8, %9, 0, 1, 1, 0, 0", "l"(in.a), "l"(in.b));
    if (mended || fault < Fault::sums_read)
        END_WGMMA("+f", 0);
    else
        END_WGMMA("+f", 1);
    if (fault == Fault::factor_overwritten)
        lay_out_both<__half>({64, false});
    if (fault == Fault::sums_read)
        assert(threadIdx.x != 0 || sums[0] == product_at(0, 0, 16));
    else
        expect_sums(sums, 16);
}

template <void (*kernel)()>
void in_warpgroup()
{
    kernel<<<1, 128>>>();
}

int main(int argc, char **argv)
{
    return run_faulty_or_mended(
        argc, argv,
        {
            {"products",
             [] { multiply_in_warp<<<1, 32>>>(), in_warpgroup<multiply_in_warpgroup>(); }},
            {"rows-not-synchronized", [] { move_matrices<<<1, 32>>>(); }},
            {"no-proxy-fence", in_warpgroup<multiply_once<Fault::no_proxy_fence>>},
            {"no-fence", in_warpgroup<multiply_once<Fault::no_fence>>},
            {"sums-read", in_warpgroup<multiply_once<Fault::sums_read>>},
            {"factor-overwritten", in_warpgroup<multiply_once<Fault::factor_overwritten>>},
        });
}
