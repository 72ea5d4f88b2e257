// The files that an #include could have found, so that a new one shows.
#pragma once

#include "base/base.h"

// `read` has a key for each file that the compiler read. The result has one for each header that
// stands in a folder that it searched, or under one by a name that ends like one of those files'.
// Relative paths start at the open folder `base`.
json_t *rival_headers(json_t *read, struct words include_folders, int base);
