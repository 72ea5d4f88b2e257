// Such as %tid.x.
#pragma once

#include "simulator/ptx/code.h"

bool special_register_named(struct text name, uint32_t *number);
// The instruction's offset is the register's number.
handler read_special_register;
