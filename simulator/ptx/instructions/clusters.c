// barrier.cluster, and the instructions that map shared memory from block to block.
#include "simulator/machine/clusters.h"
#include "simulator/ptx/addresses.h"
#include "simulator/ptx/instructions/families.h"
#include "simulator/ptx/instructions/qualifiers.h"

static void arrive(const struct instruction *in, uint64_t *slots)
{
    (void)slots;
    cluster_arrive(in->mode);
}

static void wait(const struct instruction *in, uint64_t *slots)
{
    (void)in, (void)slots;
    cluster_wait();
}

static handler *decode_barrier(struct statement *statement, struct instruction *in)
{
    if (!take_modifier(statement, "cluster"))
        return NULL;
    take_modifier(statement, "aligned");
    in->mode = (uint8_t)take_order(statement, __ATOMIC_RELEASE);
    return take_modifier(statement, "arrive") ? arrive
           : take_modifier(statement, "wait") ? wait
                                              : NULL;
}

static void map_address(const struct instruction *in, uint64_t *slots)
{
    OPERAND(0) = address_in_rank(OPERAND(1), (uint32_t)OPERAND(2));
}

static void get_rank(const struct instruction *in, uint64_t *slots)
{
    OPERAND(0) = is_in_peer(OPERAND(1)) ? ((uint32_t)OPERAND(1) >> RANK_SHIFT) - 1
                                        : rank_in_cluster(machine.current->block);
}

static handler *decode_getctarank(struct statement *statement, struct instruction *in)
{
    take_state_space(statement);
    in->type = take_type(statement);
    take_result(statement);
    take_source(statement, in->type);
    return get_rank;
}

static handler *decode_mapa(struct statement *statement, struct instruction *in)
{
    decode_getctarank(statement, in);
    take_source(statement, TYPE_U32);
    return map_address;
}

const struct opcode cluster_opcodes[] = {
    {"barrier", decode_barrier}, {"mapa", decode_mapa}, {"getctarank", decode_getctarank}, {0}};
