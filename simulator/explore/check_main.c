// Takes over a program that was linked with the simulator.
#include "simulator/explore/check.h"
#include "simulator/explore/explore.h"

// NOLINTBEGIN(bugprone-reserved-identifier)
int __real_main(int argc, char **argv, char **envp);
int __wrap_main(int argc, char **argv, char **envp);

int __wrap_main(int argc, char **argv, char **envp)
{
    return __real_main(argc - CHECK_NAME, argv + CHECK_NAME, envp);
}
// NOLINTEND(bugprone-reserved-identifier)

__attribute__((constructor(101))) static void take_over(int argc, char **argv)
{
    check_program(argc, argv);
}
