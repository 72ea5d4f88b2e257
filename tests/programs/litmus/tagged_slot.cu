// A slot is reused with no fence. That is sound if every read is atomic and the writer waits for
// the answer. Argument: sound, plain (one more read, not atomic) or unanswered.
__device__ unsigned long long slot;
__device__ volatile unsigned answer;

__global__ void reuse(char how, const unsigned long long *same_slot)
{
    volatile unsigned long long *atomic_slot = &slot;
    for (unsigned long long tag = 1; tag <= 3; tag++) {
        if (blockIdx.x == 0) {
            *atomic_slot = tag << 32 | 100 * tag;
            while (how != 'u' && answer != 100 * tag)
                continue;
        } else {
            unsigned long long word = 0;
            while ((word = *atomic_slot) >> 32 != tag)
                continue;
            answer = (unsigned)(how == 'p' ? *same_slot : word);
        }
    }
}

int main(int, char **argv)
{
    // Through a pointer, so that the optimizer cannot merge the two reads.
    unsigned long long *same_slot = nullptr;
    cudaGetSymbolAddress((void **)&same_slot, slot);
    reuse<<<2, 1>>>(*argv[1], same_slot);
    return cudaDeviceSynchronize();
}
