#include "interposer/checking/agreement.h"

#include "interposer/checking/recorder.h"
#include "interposer/shared_folder.h"
#include "ptx/tensor_map.h"

#include <fcntl.h>
#include <math.h>
#include <stddef.h>
#include <stdlib.h>
#include <sys/param.h>

// Of a word's upper half. Approximate instructions and the order of float atomics change no more.
enum { NEAR_UNITS = 2 };

static uint32_t word_at(const uint8_t *bytes, size_t at)
{
    uint32_t word = 0;
    memcpy(&word, bytes + at, sizeof word);
    return word;
}

// One that the kernel made has the simulator's form.
static bool is_in_tensor_map(const struct written_page *page, size_t at)
{
    const size_t magic =
        at - (page->address + at) % TENSOR_MAP_BYTES + offsetof(struct tensor_map, magic);
    return magic < page->bytes && word_at(page->after, magic) == (uint32_t)TENSOR_MAP_MAGIC;
}

static float as_half(uint32_t word)
{
    const uint32_t exponent = word >> 26 & 31, fraction = word >> 16 & 1023;
    const float size = (float)(exponent ? 1024 + fraction : 2 * fraction) * (float)(1U << exponent);
    return word >> 31 ? -size : size;
}

// A sum of halves that nearly cancels is as far off as the largest beside it, which is many of its
// own units. Wider types have so much more range that this allows them next to nothing.
static float noise_of(const struct written_page *page)
{
    float largest = 0;
    for (size_t at = 0; at + sizeof(uint32_t) <= page->bytes; at += sizeof(uint32_t))
        if (word_at(page->after, at) != word_at(page->before, at))
            largest = MAX(largest, as_half(word_at(page->after, at) & INT32_MAX));
    return largest / 2048;
}

static void tally(struct agreement *agreement, const struct written_page *page, const uint8_t *real)
{
    const float noise = noise_of(page);
    for (size_t at = 0; at + sizeof(uint32_t) <= page->bytes; at += sizeof(uint32_t)) {
        const uint32_t simulated = word_at(page->after, at), actual = word_at(real, at);
        if (simulated == word_at(page->before, at) || is_in_tensor_map(page, at))
            continue;
        const bool is_near = abs((int)(simulated >> 16) - (int)(actual >> 16)) <= NEAR_UNITS ||
                             fabsf(as_half(simulated) - as_half(actual)) < noise;
        agreement->words++;
        agreement->near += simulated != actual && is_near;
        agreement->far += !is_near;
    }
}

struct agreement agreement_with_gpu(CUstream stream)
{
    struct agreement agreement = {0};
    struct written_page page;
    uint8_t real[RECORDED_PAGE_BYTES];
    const int file = await_stream(stream) ? -1 : shared_folder_open(WRITTEN_PAGES_NAME, O_RDONLY);
    if (file < 0)
        return agreement;
    while (read(file, &page, sizeof page) == sizeof page &&
           read_from_gpu(real, page.address, page.bytes, stream))
        tally(&agreement, &page, real);
    close(file);
    return agreement;
}
