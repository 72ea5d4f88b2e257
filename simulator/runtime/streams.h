// Streams: what each piece of work must follow.
#pragma once

#include "simulator/runtime/state.h"

// What a handle means to the running thread. The rest take a stream that has been through this.
cudaStream_t stream_resolve(cudaStream_t handle);
// Appends the work to the stream, or to the graph that the stream is capturing.
void stream_enqueue(cudaStream_t stream, struct work work);
// The stream goes on once `earlier`, which may be NULL, has finished.
void stream_await(cudaStream_t stream, struct operation *earlier);
void stream_wait(cudaStream_t stream);
void streams_wait_for_all(enum wait wait);
