// A beamformer: calibrate a frame of samples, weigh them into beams, and give each beam's power.
// This is what both of its workloads share: the set-up and the CPU's answer.
#pragma once

#include <gpusync/stages.cuh>
#include <random>

constexpr uint32_t samples = 512;
constexpr uint32_t beams = 32;

struct beamformer {
    using input = int16_t;
    using output = float;

    struct data {
        const float *gains;
        const float *weights; // a row for each beam
        const float *on_host; // both, for the reference
    };

    static data setup(gpusync::setup_memory &memory)
    {
        constexpr size_t count = (size_t)(1 + beams) * samples;
        float *values = memory.on_host<float>(count);
        std::minstd_rand random(
            1); // NOLINT(cert-msc32-c,cert-msc51-cpp): every set-up must give the same
        for (size_t i = 0; i < count; i++)
            values[i] = ((float)(random() % 2001) / 1000 - 1) / (i < samples ? 32768 : 1);
        const float *uploaded = memory.uploaded(values, count);
        return {uploaded, uploaded + samples, values};
    }

    static void reference(const data &made, const input *frame, output *powers)
    {
        for (uint32_t beam = 0; beam < beams; beam++) {
            float sum = 0;
            for (uint32_t i = 0; i < samples; i++)
                sum += made.on_host[(1 + beam) * samples + i] * made.on_host[i] * (float)frame[i];
            powers[beam] = sum * sum;
        }
    }

    static bool agrees(output found, output expected)
    {
        return fabsf(found - expected) <= 1e-4F * (1 + expected);
    }
};
