// Holds the shapes of a workload's stages to the contract.
#pragma once

#include <gpusync/stages.cuh>

namespace gpusync::pipeline
{

constexpr size_t output_bytes_of(stage_shape shape)
{
    return shape.slice_bytes ? (size_t)shape.blocks * shape.slice_bytes : shape.output_bytes;
}

template <class... Types>
void check_stages(const stages<Types...> &described)
{
    constexpr bool enqueuing[] = {only_enqueues<Types>...};
    if (described.input_bytes - 1 >= most_input_bytes)
        fail_setup(GPUSYNC_INVALID, "chain.input_bytes is %zu; it must be from 1 to %zu",
                   described.input_bytes, most_input_bytes);
    if (described.added.empty())
        fail_setup(GPUSYNC_INVALID, "the workload adds no stage");
    for (size_t i = 0; i < described.added.size(); i++) {
        const stage_shape &shape = described.added[i].shape;
        bool enqueued = enqueuing[described.added[i].type];
        if (enqueued ? !shape.output_bytes || shape.slice_bytes
                     : !shape.blocks || !shape.slice_bytes == !shape.output_bytes)
            fail_setup(GPUSYNC_INVALID, "stage %zu needs %s", i,
                       enqueued ? "output_bytes, and no slice_bytes"
                                : "blocks, and either slice_bytes or output_bytes");
        if (shape.slice_bytes % sizeof(uint32_t) != 0)
            fail_setup(GPUSYNC_INVALID,
                       "stage %zu has slices of %u bytes, which is no multiple of 4", i,
                       shape.slice_bytes);
        if (shape.shared_bytes > 1 << 30 || shape.kept_bytes > 1 << 30)
            fail_setup(GPUSYNC_UNSUPPORTED, "stage %zu asks for over 1 GiB of shared memory", i);
    }
    size_t output_bytes = output_bytes_of(described.added.back().shape);
    if (output_bytes > most_output_bytes)
        fail_setup(GPUSYNC_INVALID, "the last stage's output has %zu bytes, and the limit is %zu",
                   output_bytes, most_output_bytes);
}

} // namespace gpusync::pipeline
