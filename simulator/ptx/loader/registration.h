// nvcc's constructors tell the runtime what stands for each kernel and variable on the host.
#pragma once

// For a schedule that begins after those constructors have run.
void ptx_register_again(void);
