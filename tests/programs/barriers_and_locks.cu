// The primitives between blocks, in three dimensions and across the wrap of their counters. The
// argument names one situation. It runs on the simulator and on a GPU.
#include <gpusync/delegation.cuh>
#include <gpusync/locks.cuh>
#include <gpusync/setup.cuh>
#include <gpusync/sharded_barrier.cuh>
#include <gpusync/warp_queue.cuh>
#include <map>
#include <string>
#include <vector>

using namespace gpusync;

static const dim3 grid = {2, 2, 2};
static const dim3 warp = {4, 4, 2};
constexpr uint32_t blocks = 8;
constexpr uint32_t near_wrap = UINT32_MAX - 2;
static gpusync_watchdog watchdog;

template <class T>
static T *uploaded(const std::vector<T> &values)
{
    T *copy = zeroed_on_device<T>(values.size());
    cudaMemcpy(copy, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice);
    return copy;
}

static uint32_t downloaded(const uint32_t *word)
{
    uint32_t value = 0;
    cudaMemcpy(&value, word, sizeof value, cudaMemcpyDeviceToHost);
    return value;
}

struct one_counter {
    rising_counters counters;

    __device__ bool sync(uint32_t round, const gpusync_watchdog &dog) const
    {
        return counter_barrier(counters, round, dog);
    }
};

template <class Barrier>
__global__ void exchange(Barrier barrier, uint32_t first, uint32_t *words, gpusync_watchdog dog)
{
    uint32_t block = flattened::block_index();
    for (uint32_t round = first; round != first + 2; round++) {
        uint32_t *row = &words[(size_t)(round % 2) * blocks];
        if (flattened::thread_index() == 31)
            row[block] = round;
        bool met = barrier.sync(round, dog);
        assert(met && row[(block + flattened::thread_index()) % blocks] == round);
    }
}

// Each launch carries on from the last. A counter holds `arrivals` for each round before the first.
template <class Barrier>
static void meet(Barrier barrier, size_t counters, uint32_t arrivals)
{
    barrier.counters = {uploaded(std::vector<uint32_t>(counters, near_wrap * arrivals)), 0};
    uint32_t *words = zeroed_on_device<uint32_t>((size_t)2 * blocks);
    for (uint32_t first = near_wrap; first != near_wrap + 6; first += 2)
        exchange<<<grid, warp>>>(barrier, first, words, watchdog);
}

template <class Mutex>
__global__ void count_under(Mutex mutex, uint32_t *count, gpusync_watchdog dog)
{
    for (int i = 0; i < 2 && flattened::thread_index() == 0 && mutex.lock(dog); i++) {
        ++*count;
        mutex.unlock();
    }
}

template <class Mutex>
static void count(Mutex mutex)
{
    uint32_t *total = zeroed_on_device<uint32_t>(1);
    count_under<<<grid, warp>>>(mutex, total, watchdog);
    assert(downloaded(total) == 2 * blocks);
}

static ticket_lock used_ticket_lock()
{
    return {uploaded<uint32_t>({near_wrap}), uploaded<uint32_t>({near_wrap})};
}

static void count_under_array_lock()
{
    std::vector<uint32_t> places((size_t)blocks * array_lock::words_apart);
    for (uint32_t ticket = near_wrap + 1 - blocks; ticket != near_wrap + 1; ticket++)
        places[(size_t)(ticket % blocks) * array_lock::words_apart] = ticket;
    count(array_lock{uploaded<uint32_t>({near_wrap}), uploaded(places), blocks});
}

__global__ void ask_for_complements(delegation<true> office, uint32_t first, gpusync_watchdog dog)
{
    uint32_t client = flattened::block_index();
    if (client == office.clients)
        return office.serve(dog, [](uint32_t request) { return ~request; });
    if (flattened::thread_index() != 0)
        return;
    for (uint32_t i = 0; i < 4; i++) {
        uint32_t request = i % 2 ? client : UINT32_MAX;
        uint32_t reply = 1;
        bool answered = office.ask(client, first + i, request, reply, dog);
        assert(answered && reply == ~request);
    }
    office.leave(client, first + 4);
}

static void delegate(uint32_t first)
{
    ask_for_complements<<<grid, warp>>>(
        {zeroed_on_device<uint64_t>(blocks), zeroed_on_device<uint64_t>(blocks), blocks - 1}, first,
        watchdog);
}

constexpr uint32_t items_each = 96;
constexpr uint32_t producers = 2;

__global__ void pass_items(warp_queue<uint32_t> queue, uint32_t *sum, gpusync_watchdog dog)
{
    if (flattened::block_index() < producers) {
        for (uint32_t item = flattened::lane(); item < items_each; item += 32)
            queue.put(queue.reserve(true), item, dog);
        if (flattened::lane() == 0)
            queue.finish(producers);
        return;
    }
    for (bool taken = true; __all_sync(~0U, taken);) {
        uint32_t item = 0;
        taken = queue.take(queue.claim(), item, dog);
        atomicAdd(sum, taken ? item + 1 : 0);
    }
}

// The queue has already carried `first` items.
static void queue_items(uint32_t capacity, uint32_t first)
{
    std::vector<uint32_t> turns(capacity);
    for (uint32_t ticket = first; ticket != first + capacity; ticket++)
        turns[ticket % capacity] = ticket / capacity * 2;
    warp_queue<uint32_t> queue = {zeroed_on_device<uint32_t>(capacity), uploaded(turns),
                                  uploaded<queue_counters>({{first, first}}), capacity};
    uint32_t *sum = zeroed_on_device<uint32_t>(1);
    pass_items<<<dim3(1, 2, 2), warp>>>(queue, sum, watchdog);
    assert(downloaded(sum) == producers * items_each * (items_each + 1) / 2);
}

int main(int, char **argv)
{
    watchdog = make_watchdog(1000);
    const std::map<std::string, void (*)()> situations = {
        {"counter-barrier", [] { meet(one_counter{}, 1, blocks); }},
        {"sharded-barrier",
         [] {
             auto barrier = sharded_barrier::laid_out_for(600, 0);
             meet(barrier, barrier.words(), blocks / barrier.columns);
         }},
        {"ticket-lock", [] { count(used_ticket_lock()); }},
        {"proportional-lock",
         [] {
             count(proportional_ticket_lock{used_ticket_lock(), {20}});
         }},
        {"array-lock", count_under_array_lock},
        {"delegation", [] { delegate(0), delegate(INT32_MAX - 1), delegate(near_wrap); }},
        {"queue", [] { queue_items(32, UINT32_MAX - 100), queue_items(33, UINT32_MAX - 100); }},
        {"queue-ends-at-wrap",
         [] { queue_items(32, -producers * items_each - 2), queue_items(32, INT32_MAX - 100); }},
    };
    situations.at(argv[1])();
    return cudaDeviceSynchronize() != cudaSuccess || watchdog.alarm->kind != GPUSYNC_NO_ALARM;
}
