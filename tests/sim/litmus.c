// Pins the memory model: each pattern passes in its sound forms and is caught in its weakened ones.
#include "checking.h"

TEST(message_passing_is_sound_with_a_release_and_an_acquire)
{
    expect_verdicts("litmus/message_passing",
                    (const struct expectation[]){
                        {"block ordered-block ordered-block", "pass:"},
                        {"block fence-block ordered-device", "pass:"},
                        {"device ordered-device ordered-device", "pass:"},
                        {"device fence-device fence-system", "pass:"},
                        {"device volatile-fence-device volatile-fence-device", "pass:"},
                        {"host ordered-system ordered-system", "pass:"},
                        {"host fence-system volatile-fence-system", "pass:"},
                        {0}});
}

TEST(message_passing_races_without_either_and_says_which)
{
    expect_verdicts("litmus/message_passing",
                    (const struct expectation[]){
                        {"device relaxed ordered-device", "race:", "no release:"},
                        {"device fence-device relaxed", "race:", "no acquire:"},
                        {"block volatile volatile", "race:", "no release and no acquire"},
                        {"host ordered-system volatile", "race:", "no acquire:"},
                        {"host relaxed fence-system", "race:", "no release:"},
                        {0}});
}

TEST(each_scope_must_hold_the_other_thread)
{
    expect_verdicts("litmus/message_passing",
                    (const struct expectation[]){
                        {"device fence-block fence-device", "race:", "scope too narrow"},
                        {"device fence-device fence-block", "race:", "scope too narrow"},
                        {"device ordered-block ordered-block", "race:", "at block scope"},
                        {"host fence-system fence-device", "race:", "scope too narrow"},
                        {"host fence-device fence-system", "race:", "scope too narrow"},
                        {"host ordered-system ordered-device", "race:", "at device scope"},
                        {0}});
}

TEST(store_buffering_needs_sequential_fences_on_both_sides)
{
    expect_verdicts("litmus/store_buffering",
                    (const struct expectation[]){{"device device", "pass:"},
                                                 {"none none", "wrong:"},
                                                 {"device none", "wrong:"},
                                                 {"acq_rel acq_rel", "wrong:"},
                                                 {"block block", "wrong:"},
                                                 {0}});
}

TEST(reads_are_coherent_along_happens_before)
{
    expect_verdicts("litmus/read_coherence",
                    (const struct expectation[]){
                        {"same", "pass:"}, {"ordered", "pass:"}, {"relaxed", "wrong:"}, {0}});
}

TEST(ordering_is_cumulative_through_block_barriers)
{
    expect_verdicts("litmus/cumulativity", (const struct expectation[]){{"sound", "pass:"},
                                                                        {"all-fence", "pass:"},
                                                                        {"no-gather", "race:"},
                                                                        {"no-scatter", "race:"},
                                                                        {0}});
}

TEST(a_chain_of_atomic_updates_carries_a_release)
{
    expect_verdicts("litmus/atomic_chain",
                    (const struct expectation[]){{"update", "pass:"}, {"store", "race:"}, {0}});
}

TEST(a_tagged_slot_can_be_reused_without_fences)
{
    expect_verdicts("litmus/tagged_slot",
                    (const struct expectation[]){
                        {"sound", "pass:"}, {"plain", "race:"}, {"unanswered", "hang:"}, {0}});
}

TEST(a_struct_that_a_call_copies_is_an_access)
{
    expect_verdicts("litmus/struct_copies",
                    (const struct expectation[]){{"returned", "race:"}, {"passed", "race:"}, {0}});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SANDBOX(message_passing_is_sound_with_a_release_and_an_acquire),
        IN_SANDBOX(message_passing_races_without_either_and_says_which),
        IN_SANDBOX(each_scope_must_hold_the_other_thread),
        IN_SANDBOX(store_buffering_needs_sequential_fences_on_both_sides),
        IN_SANDBOX(reads_are_coherent_along_happens_before),
        IN_SANDBOX(ordering_is_cumulative_through_block_barriers),
        IN_SANDBOX(a_chain_of_atomic_updates_carries_a_release),
        IN_SANDBOX(a_struct_that_a_call_copies_is_an_access),
        IN_SANDBOX(a_tagged_slot_can_be_reused_without_fences),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
