#include "simulator/ptx/instructions/families.h"

#include <stddef.h>

const struct opcode *const machine_families[] = {move_opcodes,
                                                 load_store_opcodes,
                                                 atomic_opcodes,
                                                 barrier_opcodes,
                                                 warp_opcodes,
                                                 control_opcodes,
                                                 NULL};
