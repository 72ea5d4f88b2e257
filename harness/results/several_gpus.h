// Results that hold the cases of several GPUs, whose times must stay apart.
#pragma once

#include <jansson.h>
#include <stdbool.h>

// An array with results of its own for each GPU, which is what reports take.
json_t *results_by_gpu(json_t *results);
// Whether any in such an array do.
bool results_have_times(const json_t *parts);
// The reverse of results_by_gpu, for an array of results from one GPU each. Cases come in the order
// of their "number". Times stay apart unless they are from the very same GPU.
json_t *results_joined(json_t *parts);
// The model, and which one it is if the results came from several. The caller frees it.
char *gpu_title(const json_t *results);
