// The PTX that a program carries.
#pragma once

// Decodes what is in the fat binaries of the program, and of its libraries that use the shared
// runtime. Called once, before any schedule, so that all share the work and findings can be named.
void ptx_load_modules(void);
