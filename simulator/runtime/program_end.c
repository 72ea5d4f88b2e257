#include "simulator/runtime/program_end.h"

#include "simulator/machine/findings.h"
#include "simulator/machine/host_threads.h"
#include "simulator/runtime/streams.h"

void program_check_launches(void)
{
    if (machine.current->unfetched_launch)
        CONCLUDE(FINDING_LAUNCH_REFUSED, .refused = machine.current->unfetched_launch);
}

void program_end(int status)
{
    program_check_launches();
    if (status != 0)
        CONCLUDE(FINDING_EXIT_STATUS, .numbers = {(uint64_t)status & 0xff});
    host_threads_stop();
    machine.current->call = NULL;
    streams_wait_for_all(WAIT_EXIT);
    CONCLUDE(machine.device.has_run_kernel ? FINDING_NONE : FINDING_NO_KERNEL_RAN);
}
