#include "results/outcome.h"

#include "base/members.h"
#include "base/names.h"

#include <string.h>

enum verdict case_outcome(const json_t *result)
{
    const char *fate = member_text(result, "control");
    if (fate)
        return strcmp(fate, "caught") == 0    ? VERDICT_PASS
               : strcmp(fate, "escaped") == 0 ? VERDICT_WRONG
                                              : VERDICT_SKIPPED;
    enum verdict verdict = VERDICT_PASS;
    verdict_from_name(member_text(result, "verdict"), &verdict);
    return verdict;
}

bool results_judge_controls(const json_t *results)
{
    size_t index = 0;
    json_t *result = NULL;
    json_array_foreach (json_object_get(results, "cases"), index, result)
        if (member_text(result, "control"))
            return true;
    return false;
}

bool results_are_complete(const json_t *results)
{
    return !json_is_false(json_object_get(results, "complete"));
}

enum exit_code results_exit_code(const json_t *results)
{
    size_t verdicts[VERDICT_COUNT] = {0};
    size_t index = 0;
    json_t *result = NULL;
    json_array_foreach (json_object_get(results, "cases"), index, result) {
        if (verdict_is_finding(case_outcome(result)))
            return EXIT_FINDING;
        verdicts[case_outcome(result)]++;
    }
    return verdicts[VERDICT_INCONCLUSIVE] || !verdicts[VERDICT_PASS] ||
                   !results_are_complete(results)
               ? EXIT_NO_ANSWER
               : EXIT_ALL_WELL;
}
