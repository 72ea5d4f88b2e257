// Programs include it out of habit, and use only the runtime.
#pragma once

#include <cuda_runtime.h>
