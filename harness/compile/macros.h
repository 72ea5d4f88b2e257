// Keeps a user's -D, such as -DN=4 or -Dcount=3, away from the names in our own headers.
#pragma once

#include "base/base.h"

enum macro_kind {
    MACROS_OF_LIBRARIES = 1, // such as NDEBUG, which every header must see
    MACROS_OF_USER = 2,
    EVERY_MACRO = MACROS_OF_LIBRARIES | MACROS_OF_USER,
};

// Appends the #define of each -D of these kinds among the flags.
void append_definitions(char **text, struct words flags, enum macro_kind kinds);
// The directive, with the user's macros defined or hidden for it alone. The caller frees it.
char *with_user_macros(const char *directive, struct words flags, bool are_defined);
// For each header in `folders`, up to a NULL, writes one of its name that includes it with the
// user's macros hidden. `shield` must then come first on the search path.
bool shield_headers(const char *shield, const char *const *folders, struct words flags);
