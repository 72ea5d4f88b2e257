// The situations of the two programs that try the installed headers.
#pragma once

#define BETWEEN_BLOCKS                                                                             \
    "counter-barrier sharded-barrier ticket-lock proportional-lock array-lock delegation queue "   \
    "queue-ends-at-wrap"
#define FROM_THE_HOST "ring ring-of-7 in-place tagged tagged-closes-at-wrap tagged-renews-tags"
