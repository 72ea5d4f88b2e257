// bar and barrier, for a block's threads. The operands are a result, the barrier, a count of
// threads, and a vote.
#include "simulator/machine/barriers.h"
#include "simulator/machine/warps.h"
#include "simulator/ptx/instructions/families.h"

enum barrier_action { SYNC = 1, ARRIVE, POPC, AND, OR };

static void meet(const struct instruction *in, uint64_t *slots)
{
    // All agree if none votes against.
    const uint32_t votes = barrier_call((struct barrier_call){
        (uint32_t)OPERAND(1), (uint32_t)OPERAND(2), .is_aligned = in->flags,
        .only_arrives = in->mode == ARRIVE, .vote = OPERAND(3) == (in->mode != AND)});
    OPERAND(0) = in->mode == AND ? votes == 0 : in->mode == OR ? votes != 0 : votes;
}

static handler *decode_barrier(struct statement *statement, struct instruction *in)
{
    take_modifier(statement, "cta");
    in->flags |= take_modifier(statement, "aligned");
    in->mode = (uint8_t)take_choice(statement, "sync arrive popc and or");
    const bool reduces = in->mode >= POPC;
    if (!in->mode || (reduces && (!take_modifier(statement, "red") || !take_type(statement))))
        return NULL;
    if (reduces)
        take_result(statement);
    else
        give_sink(statement);
    take_source(statement, TYPE_U32);
    if (operands_left(statement) > reduces)
        take_source(statement, TYPE_U32);
    else
        give_constant(statement, 0);
    if (reduces)
        take_source(statement, TYPE_PRED);
    else
        give_constant(statement, false);
    return meet;
}

static void synchronize_warp(const struct instruction *in, uint64_t *slots)
{
    warp_call(SIM_WARP_SYNC, (uint32_t)OPERAND(0), 0, 0);
}

static handler *decode_bar(struct statement *statement, struct instruction *in)
{
    if (take_modifier(statement, "warp")) {
        take_source(statement, TYPE_B32);
        return take_modifier(statement, "sync") ? synchronize_warp : NULL;
    }
    in->flags = true; // it is always aligned
    return decode_barrier(statement, in);
}

const struct opcode barrier_opcodes[] = {{"bar", decode_bar}, {"barrier", decode_barrier}, {0}};
