// The source lines that a finding speaks of.
#pragma once

#include "base/base.h"

// As "excerpts" stands in results.json: one for each access or wait in the message whose file can
// be found, here, among gpusync's sources, or by one of the user's `places`. NULL if there is none.
json_t *excerpts_for(const char *message, struct words places);
