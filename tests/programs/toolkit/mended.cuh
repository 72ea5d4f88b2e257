// For a program that has a faulty and a mended form of every situation.
#pragma once

#include "../situations.cuh"

__managed__ bool mended;

inline int run_faulty_or_mended(int argc, char **argv,
                                const std::map<std::string, void (*)()> &situations)
{
    mended = argc > 2 && strcmp(argv[2], "mended") == 0;
    return run_situation(argv[1], situations);
}

// 1, 2, 3 and so on.
template <class T = int>
T *counted(int count)
{
    T *memory = zeroed_managed<T>(count);
    for (int i = 0; i < count; i++)
        memory[i] = T(i + 1);
    return memory;
}
