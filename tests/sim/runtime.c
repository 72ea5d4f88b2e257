// Pins what the simulated runtime orders, waits for and refuses.
#include "checking.h"

TEST(each_situation_gets_its_verdict)
{
    expect_verdicts(
        "runtime",
        (const struct expectation[]){
            {"legacy-blocking", "pass:"},
            {"blocking-legacy", "pass:"},
            {"legacy-apart", "race:", "of launch 2"},
            {"event", "pass:"},
            {"memset-unawaited", "race:", "write by a copy or memset"},
            {"copy-unawaited", "race:", "write by the host"},
            {"copy-raises-flag", "pass:"},
            {"graph", "pass:"},
            {"graph-branches", "pass:"},
            {"graph-branches-unordered", "race:"},
            {"graph-branch-unjoined", "inconclusive:", "cudaErrorStreamCaptureUnjoined"},
            {"dependent", "pass:"},
            {"dependent-unawaited", "race:"},
            {"children-in-order", "pass:"},
            {"children-tail", "pass:"},
            {"children-loose", "race:"},
            {"children-too-many", "pass:", "cudaErrorLaunchPendingCountExceeded"},
            {"cooperative", "pass:"},
            {"cooperative-too-large", "inconclusive:", "cudaErrorCooperativeLaunchTooLarge"},
            {"not-cooperative", "error:", "grid.sync"},
            {"concurrent", "pass:"},
            {"same-stream", "hang:", "polls flag, which stays 0x0"},
            {"free-waits", "hang:", "the host waits for the device"},
            {"timeout", "pass:"},
            {"syncwarp", "pass:"},
            {"shuffle-only", "race:", "slots in shared memory"},
            {"semaphore", "pass:"},
            {"out-of-bounds", "error:", "byte 4 of the 4 allocated at"},
            {"freed", "error:", "it has been freed"},
            {"pageable", "error:", "not device, mapped or managed"},
            {"host-on-device", "error:", "the host cannot touch"},
            {"huge", "inconclusive:", "Shrink it"},
            {0}});
}

int main(void)
{
    const struct CMUnitTest tests[] = {IN_SANDBOX(each_situation_gets_its_verdict)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
