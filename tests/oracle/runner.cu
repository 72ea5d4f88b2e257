// Runs each form on the file `inputs`, and writes what it returns to the file `results`.
#include <stdint.h>
#include <stdio.h>

struct Form {
    unsigned cases, words;
};

#include "generated.h"

constexpr unsigned threads = 64;

__device__ uint4 global_cells[threads];

__global__ void run(unsigned form, unsigned cases, const uint64_t *inputs, uint64_t *results)
{
    __shared__ uint4 shared_cells[threads];
    for (unsigned i = threadIdx.x; i < cases; i += threads)
        asm volatile(
            "{ .local .align 16 .b8 local_cell[16];\n"
            ".reg .b64 in_global, in_shared, in_local;\n"
            "mov.b64 in_global, %3; mov.b64 in_shared, %4; mov.b64 in_local, local_cell;\n" FORMS
            "}" ::"r"(form),
            "l"(__cvta_generic_to_global(inputs + i)), "l"(__cvta_generic_to_global(results + i)),
            "l"(__cvta_generic_to_global(global_cells + threadIdx.x)),
            "l"(__cvta_generic_to_shared(shared_cells + threadIdx.x))
            : "memory");
}

static uint64_t host_inputs[input_bytes / sizeof(uint64_t)], host_results[most_words];

int main()
{
    FILE *from = fopen("inputs", "rb"), *to = fopen("results", "wb");
    if (!from || !to || fread(host_inputs, input_bytes, 1, from) != 1)
        return 1;
    uint64_t *inputs = nullptr, *results = nullptr;
    cudaMalloc(&inputs, sizeof host_inputs);
    cudaMalloc(&results, sizeof host_results);
    cudaMemcpy(inputs, host_inputs, sizeof host_inputs, cudaMemcpyHostToDevice);

    for (unsigned i = 0; i < sizeof forms / sizeof *forms; i++) {
        const size_t bytes = forms[i].words * sizeof *results;
        run<<<1, threads>>>(i, forms[i].cases, inputs, results);
        cudaMemcpy(host_results, results, bytes, cudaMemcpyDeviceToHost);
        if (const cudaError_t error = cudaGetLastError()) {
            fprintf(stderr, "form %u: %s\n", i, cudaGetErrorString(error));
            return 1;
        }
        fwrite(host_results, bytes, 1, to);
    }
    return fclose(to) != 0;
}
