// What `gpusync check` runs in a program's process, before the program's first constructor.
#pragma once

// It returns only within a schedule, so that the constructors, main and the destructors all run
// there. The arguments are those of enum check_argument.
void check_program(int argc, char **argv);
