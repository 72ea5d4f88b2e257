// The folder that takes a command's results, which no other command may write to meanwhile.
#pragma once

#include <stdbool.h>

// Holds this folder until the process ends, or a new one under runs/ if it is NULL. Returns its
// path, which the caller frees; or NULL, and the user has been told why.
char *claim_output_folder(const char *folder, bool overwrite);
