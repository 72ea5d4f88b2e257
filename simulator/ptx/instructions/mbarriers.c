// mbarrier. The operands are a result and the address, and then a count or two.
#include "simulator/machine/mbarriers.h"
#include "simulator/ptx/addresses.h"
#include "simulator/ptx/instructions/families.h"
#include "simulator/ptx/instructions/qualifiers.h"

enum action { INIT = 1, INVALIDATE, ARRIVE, DROP, TEST, TRY, EXPECT_BYTES, COMPLETE_BYTES };
enum { MUST_NOT_COMPLETE = FIRST_SPARE_FLAG, HAS_PARITY = 2 * FIRST_SPARE_FLAG };

static struct mbarrier_access access_of(const struct instruction *in, const uint64_t *slots)
{
    return (struct mbarrier_access){span_in(space_of(in), OPERAND(1) + (uint64_t)in->offset,
                                            sizeof(uint64_t), sizeof(uint64_t)),
                                    order_of(in), scope_of(in)};
}

static void init(const struct instruction *in, uint64_t *slots)
{
    mbarrier_init(access_of(in, slots).word, (uint32_t)OPERAND(2));
}

static void invalidate(const struct instruction *in, uint64_t *slots)
{
    mbarrier_invalidate(access_of(in, slots).word);
}

// Its counts are of arrivals, and of bytes.
static void arrive(const struct instruction *in, uint64_t *slots)
{
    struct arrival arrival = {(uint32_t)OPERAND(2), .drops = in->mode == DROP,
                              .must_not_complete = in->flags & MUST_NOT_COMPLETE};
    *(in->mode == COMPLETE_BYTES ? &arrival.arrived_bytes : &arrival.expected_bytes) =
        (uint32_t)OPERAND(3);
    OPERAND(0) = mbarrier_arrive(access_of(in, slots), arrival);
}

// As in the hardware, only the parity of a state's phase counts.
static void test(const struct instruction *in, uint64_t *slots)
{
    OPERAND(0) = mbarrier_test(access_of(in, slots),
                               (uint32_t)(OPERAND(2) >> (in->flags & HAS_PARITY ? 0 : 32)));
}

static void count_pending(const struct instruction *in, uint64_t *slots)
{
    OPERAND(0) = (uint32_t)OPERAND(1);
}

static handler *decode_arrival(struct statement *statement, struct instruction *in)
{
    const bool arrives = in->mode <= DROP;
    in->flags |= take_modifier(statement, "noComplete") ? MUST_NOT_COMPLETE : 0;
    if (!arrives || take_modifier(statement, "expect_tx")) {
        give_constant(statement, arrives);
        take_source(statement, TYPE_U32);
        return arrive;
    }
    if (operands_left(statement))
        take_source(statement, TYPE_U32);
    else
        give_constant(statement, 1);
    give_constant(statement, 0);
    return arrive;
}

static handler *decode_test(struct statement *statement, struct instruction *in)
{
    in->flags |= take_modifier(statement, "parity") ? HAS_PARITY : 0;
    take_source(statement, TYPE_B64);
    if (in->mode == TRY && operands_left(statement))
        take_source(statement, TYPE_U32); // a hint of how long to wait
    return test;
}

static handler *decode_mbarrier(struct statement *statement, struct instruction *in)
{
    if (take_type(statement) != TYPE_B64)
        return NULL;
    if (take_modifier(statement, "pending_count")) {
        take_result(statement);
        take_source(statement, TYPE_B64);
        return count_pending;
    }
    in->mode = (uint8_t)take_choice(
        statement, "init inval arrive arrive_drop test_wait try_wait expect_tx complete_tx");
    const bool tests = in->mode == TEST || in->mode == TRY;
    in->flags = pack_access(take_state_space(statement),
                            take_order(statement, tests ? __ATOMIC_ACQUIRE : __ATOMIC_RELEASE),
                            take_scope(statement, SIM_BLOCK));
    if (in->mode >= ARRIVE && in->mode <= TRY)
        take_result(statement);
    else
        give_sink(statement);
    take_address(statement, space_of(in) == IN_GENERIC, &in->offset);
    if (in->mode == INIT)
        take_source(statement, TYPE_U32);
    return !in->mode                ? NULL
           : in->mode == INIT       ? init
           : in->mode == INVALIDATE ? invalidate
           : tests                  ? decode_test(statement, in)
                                    : decode_arrival(statement, in);
}

const struct opcode mbarrier_opcodes[] = {{"mbarrier", decode_mbarrier}, {0}};
