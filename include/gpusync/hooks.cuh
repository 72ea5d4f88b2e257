// Places where a stress test may interfere. They are empty unless defined first.
#pragma once

// Where a delay could change who goes first.
#ifndef GPUSYNC_SYNC_POINT
#define GPUSYNC_SYNC_POINT() ((void)0)
#endif

// Names global memory that this thread will read after its next wait.
#ifndef GPUSYNC_WILL_READ
#define GPUSYNC_WILL_READ(address) ((void)0)
#endif

// Between two polls of a wait.
#ifndef GPUSYNC_WHILE_WAITING
#define GPUSYNC_WHILE_WAITING() ((void)0)
#endif
