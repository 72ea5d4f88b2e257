#include "plan/selection.h"

#include "base/base.h"

#include <fnmatch.h>
#include <string.h>

static bool selects(const char *selector, const struct strategy_entry *strategy,
                    enum controls controls)
{
    bool wanted = strategy_is_control(strategy)
                      ? controls != CONTROLS_IF_NAMED || strstr(selector, "broken")
                      : controls != CONTROLS_ONLY;
    AUTO_FREE char *pattern = text_format("%s", selector);
    if (*pattern && pattern[strlen(pattern) - 1] == '/')
        pattern[strlen(pattern) - 1] = '\0';
    return wanted && fnmatch(pattern, strategy->path, FNM_LEADING_DIR) == 0;
}

// Offers the strategies of the scenario that the selector names, or else the scenarios.
static bool refuse(const struct catalog *catalog, const char *selector, enum controls controls)
{
    AUTO_FREE char *scenario = text_format("%.*s", (int)strcspn(selector, "/"), selector);
    AUTO_FREE char *names = NULL;
    if (controls == CONTROLS_IF_NAMED && strstr(selector, "broken"))
        controls = CONTROLS_ONLY;
    for (size_t i = 0; i < catalog->strategy_count; i++) {
        const struct strategy_entry *strategy = &catalog->strategies[i];
        if (strcmp(scenario, strategy->scenario->name) == 0 && selects("*", strategy, controls))
            text_append(&names, ", ", "%s", strategy->about.name);
    }
    if (names)
        return complain("nothing matches '%s'; %s has %s", selector, scenario, names);
    for (size_t i = 0; i < catalog->scenario_count; i++)
        text_append(&names, ", ", "%s", catalog->scenarios[i].name);
    return complain("nothing matches '%s'; a selector is SCENARIO or SCENARIO/STRATEGY, and the "
                    "scenarios are %s",
                    selector, names);
}

bool select_strategies(const struct catalog *catalog, struct words selectors,
                       enum controls controls, struct selection *selection)
{
    const char *everything = "*";
    if (selectors.count == 0)
        selectors = (struct words){&everything, 1};

    AUTO_FREE bool *chosen = allocate(catalog->strategy_count, sizeof *chosen);
    for (size_t word = 0; word < selectors.count; word++) {
        bool matched = false;
        for (size_t i = 0; i < catalog->strategy_count; i++)
            if (selects(selectors.items[word], &catalog->strategies[i], controls))
                matched = chosen[i] = true;
        if (!matched)
            return refuse(catalog, selectors.items[word], controls);
    }

    *selection = (struct selection){allocate(catalog->strategy_count, sizeof(void *)), 0};
    for (size_t i = 0; i < catalog->strategy_count; i++)
        if (chosen[i])
            selection->strategies[selection->count++] = &catalog->strategies[i];
    return true;
}

char *selector_for(const struct strategy_entry *strategy)
{
    char *selector = NULL;
    for (const char *at = strategy->path; *at; at++)
        text_append(&selector, "", strchr("*?[\\", *at) ? "\\%c" : "%c", *at);
    return selector;
}
