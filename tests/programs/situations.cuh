// For a program whose argument names one of its situations.
#pragma once

#include <assert.h>
#include <map>
#include <string>

template <class T = int>
T *zeroed_managed(size_t count = 1)
{
    T *memory = nullptr;
    cudaMallocManaged(&memory, count * sizeof(T));
    memset(memory, 0, count * sizeof(T));
    return memory;
}

inline cudaStream_t new_stream(unsigned flags = cudaStreamNonBlocking)
{
    cudaStream_t stream = nullptr;
    cudaStreamCreateWithFlags(&stream, flags);
    return stream;
}

inline int run_situation(const char *name, const std::map<std::string, void (*)()> &situations)
{
    situations.at(name)();
    return cudaDeviceSynchronize() != cudaSuccess;
}
