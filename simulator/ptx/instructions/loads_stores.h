#pragma once

#include "simulator/ptx/instruction.h"

bool is_local_store(const struct instruction *in);
