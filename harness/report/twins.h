// GPUs of one model that ran the same cases.
#pragma once

#include <jansson.h>

// An array of sentences, one for each that is slower than its twins.
json_t *slower_twins(const json_t *runs);
