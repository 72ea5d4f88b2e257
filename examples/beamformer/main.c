// Feeds the beamformer from plain C, one frame at a time, and prints the median latency.
#include <gpusync/pipeline.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

GPUSYNC_DECLARE_PIPELINE(start_beamformer);

enum { FRAMES = 20000 };

static double now_us(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return 1e6 * (double)time.tv_sec + 1e-3 * (double)time.tv_nsec;
}

static int ascending(const void *one, const void *other)
{
    return (*(const double *)one > *(const double *)other) -
           (*(const double *)one < *(const double *)other);
}

static void require(const struct gpusync_pipeline *pipeline, enum gpusync_status status)
{
    if (status == GPUSYNC_OK)
        return;
    fprintf(stderr, "%s\n", pipeline->message);
    exit(EXIT_FAILURE);
}

int main(void)
{
    static double latencies[FRAMES];
    struct gpusync_pipeline pipeline;
    require(&pipeline, start_beamformer(&pipeline, NULL));
    float first_beam = 0;
    for (int number = 0; number < FRAMES; number++) {
        // A sensor would write here. The last frame's output has come, so a buffer is soon free.
        int16_t *frame = NULL;
        while (!(frame = gpusync_next_buffer(&pipeline)))
            require(&pipeline, gpusync_health(&pipeline));
        frame[0] = (int16_t)number;

        const void *powers = NULL;
        double start = now_us();
        require(&pipeline, gpusync_submit(&pipeline, frame));
        require(&pipeline, gpusync_await(&pipeline, 1, &powers));
        latencies[number] = now_us() - start;
        first_beam = *(const float *)powers;
    }
    require(&pipeline, gpusync_stop(&pipeline));
    qsort(latencies, FRAMES, sizeof *latencies, ascending);
    printf("%.3f us p50 over %d frames; the last power of beam 0 is %g\n", latencies[FRAMES / 2],
           FRAMES, first_beam);
    return EXIT_SUCCESS;
}
