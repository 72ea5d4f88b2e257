// From selectors to strategies.
#pragma once

#include "base/base.h"
#include "plan/catalog.h"

enum controls {
    CONTROLS_IF_NAMED, // only where a selector says "broken"
    CONTROLS_TOO,
    CONTROLS_ONLY,
};

struct selection {
    const struct strategy_entry **strategies;
    size_t count;
};

// No selector selects every scenario. One that matches nothing is an error.
bool select_strategies(const struct catalog *catalog, struct words selectors,
                       enum controls controls, struct selection *selection);
// One that selects this strategy by its name. The caller frees it.
char *selector_for(const struct strategy_entry *strategy);
