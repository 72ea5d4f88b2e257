#include "simulator/model/fence_order.h"

enum { FENCES_A_BATCH = 128 };

struct fence {
    struct clock clock; // its thread's; or, once worked out, all that it knows
    struct thread_time own;
    bool is_worked_out;
};

uint32_t fence_order_add(struct arena *arena, struct fence_order *order, struct clock clock,
                         struct thread_time own)
{
    order->fences = arena_grow(arena, order->fences, order->count, sizeof *order->fences);
    order->fences[order->count] = (struct fence){clock, own};
    return ++order->count;
}

// Each batch's last fence is worked out too, so that no later question has far to go back.
struct clock fence_order_known(struct arena *arena, struct fence_order *order, uint32_t number)
{
    uint32_t done = number;
    while (done > 0 && !order->fences[done - 1].is_worked_out)
        done--;
    struct clock known = done ? order->fences[done - 1].clock : (struct clock){0};
    while (done < number) {
        struct thread_time batch[FENCES_A_BATCH];
        uint32_t count = 0;
        for (; done < number && count < FENCES_A_BATCH; done++) {
            known = clock_join(arena, known, order->fences[done].clock);
            batch[count++] = order->fences[done].own;
        }
        known = order->fences[done - 1].clock = clock_raise_each(arena, known, batch, count);
        order->fences[done - 1].is_worked_out = true;
    }
    return known;
}
