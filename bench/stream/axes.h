// The stream scenario's axes, and the job that they describe.
#pragma once

#include "feeding/feeds.h"
#include "stream/stream.h"

enum { STREAM_MOST_EVENTS = 1 << 20 };

extern const struct axis stream_axes[];

// Settles the automatic axes that are not left to `open`. `shape` gets its sizes, and no memory
// yet.
void stream_read_axes(struct trial *trial, const struct stream_strategy *strategy,
                      struct stream_job *shape, struct feeding *feeding);
void stream_draw_shape(struct trial *trial, uint64_t *random);
