// <gpusync/pipeline.cuh> in a program of one's own. Argument: the strategy's place in `starts`.
#include "windows.cu" // NOLINT(bugprone-suspicious-include)

#include <assert.h>
#include <gpusync/pipeline.cuh>

GPUSYNC_PIPELINE(start_relaunch, workload, relaunch)
GPUSYNC_PIPELINE(start_graph_pdl, workload, graph_pdl)
GPUSYNC_PIPELINE(start_graph_while, workload, graph_while)
GPUSYNC_PIPELINE(start_split_barrier, workload, split_barrier)
GPUSYNC_PIPELINE(start_dataflow, workload, dataflow)
GPUSYNC_PIPELINE(start_tagged, workload, tagged)

static const decltype(&start_tagged) starts[] = {start_relaunch,    start_graph_pdl,
                                                 start_graph_while, start_split_barrier,
                                                 start_dataflow,    start_tagged};

static void expect(gpusync_status found, gpusync_status expected)
{
    assert(found == expected);
}

static std::vector<uint32_t> frame_of(uint32_t number)
{
    std::vector<uint32_t> frame(words);
    for (uint32_t i = 0; i < words; i++)
        frame[i] = number * 1000 + i;
    return frame;
}

static void take_output(gpusync_pipeline *pipeline, uint32_t number)
{
    uint32_t expected[words];
    workload::reference(nullptr, frame_of(number).data(), expected);
    const void *output = nullptr;
    expect(gpusync_await(pipeline, 1000, &output), GPUSYNC_OK);
    assert(memcmp(output, expected, sizeof expected) == 0);
}

int main(int, char **argv)
{
    auto start = starts[*argv[1] - '0'];
    gpusync_pipeline pipeline;
    const void *output = nullptr;

    gpusync_pipeline_options options = {.depth = GPUSYNC_MOST_DEPTH + 1};
    expect(start(&pipeline, &options), GPUSYNC_INVALID);
    assert(strstr(pipeline.message, "depth"));
    expect(gpusync_submit(&pipeline, frame_of(0).data()), GPUSYNC_INVALID);

    expect(start(&pipeline, nullptr), GPUSYNC_OK);
    expect(gpusync_stop(&pipeline), GPUSYNC_OK); // before any frame

    options = {.depth = 3, .patience_seconds = 1000};
    expect(start(&pipeline, &options), GPUSYNC_OK);
    expect(gpusync_poll(&pipeline, &output), GPUSYNC_INVALID);
    for (uint32_t number = 0; number < 9; number++) {
        if (number >= options.depth) {
            expect(gpusync_submit(&pipeline, frame_of(number).data()), GPUSYNC_NOT_READY);
            take_output(&pipeline, number - options.depth);
        }
        expect(gpusync_submit(&pipeline, frame_of(number).data()), GPUSYNC_OK);
    }
    expect(gpusync_stop(&pipeline), GPUSYNC_OK); // with frames in flight
    expect(gpusync_stop(&pipeline), GPUSYNC_INVALID);
}
