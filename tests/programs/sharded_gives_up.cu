// One block never arrives. The others must all stop, each as a whole, and the alarm must say why.
#include <gpusync/setup.cuh>
#include <gpusync/sharded_barrier.cuh>

__global__ void meet(gpusync::sharded_barrier barrier, gpusync_watchdog watchdog)
{
    if (blockIdx.x == 0)
        return;
    uint32_t round = 0;
    while (barrier.sync(round, watchdog))
        round++;
    assert(round == 1);
}

int main()
{
    auto barrier = gpusync::sharded_barrier::laid_out_for(600, 0);
    barrier.counters.words = gpusync::zeroed_on_device<uint32_t>(barrier.words());
    gpusync_watchdog watchdog = gpusync::make_watchdog(1e-3);
    meet<<<3, 64>>>(barrier, watchdog);
    cudaDeviceSynchronize();
    return watchdog.alarm->kind != GPUSYNC_WAIT_EXPIRED;
}
