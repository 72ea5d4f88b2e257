// What stands behind the calls of pipeline.h, for any workload and strategy.
#pragma once

#include <chrono>
#include <gpusync/pipeline/chain.cuh>
#include <gpusync/pipeline/output_reader.cuh>
#include <gpusync/pipeline/timeline.cuh>
#include <memory>
#include <stdlib.h>

namespace gpusync::pipeline
{

class server
{
public:
    setup_memory memory;
    connection host;

    explicit server(const gpusync_pipeline_options &asked)
        : memory(asked.multiprocessors), host{memory, asked}
    {
        gpusync_pipeline_options &options = host.options;
        options.depth = options.depth ? options.depth : 2;
        options.patience_seconds = options.patience_seconds > 0 ? options.patience_seconds : 10;
        if (options.depth > GPUSYNC_MOST_DEPTH || (unsigned)options.transport > GPUSYNC_IN_PLACE)
            fail_setup(GPUSYNC_INVALID,
                       "the depth must be at most %d, and the transport one of gpusync_transport",
                       GPUSYNC_MOST_DEPTH);
        options.stream = options.stream ? options.stream : host.new_stream();
        host.watchdog = {in_ns(options.patience_seconds), memory.on_device<uint32_t>(1),
                         memory.on_host<gpusync_alarm>(1)};
        host.idling = host.watchdog;
        host.idling.patience_ns =
            options.idle_seconds > 0 ? in_ns(options.idle_seconds) : UINT64_MAX;
    }

    template <class Strategy, class Stages>
    void open(const Stages &described, gpusync_pipeline &pipeline)
    {
        const char *blocking = getenv("CUDA_LAUNCH_BLOCKING");
        if (Strategy::waits_on_device && blocking && strtol(blocking, nullptr, 0) != 0)
            fail_setup(GPUSYNC_UNSUPPORTED,
                       "CUDA_LAUNCH_BLOCKING is set, so a launch returns only when its kernel has "
                       "ended, and this one waits for frames; unset it");
        chain planned(host, described, Strategy::waits_on_device);
        send = Strategy::open(planned);
        outputs = {host.link, planned.all.back().plan};
        for (const auto &stage : planned.all)
            plans.push_back(stage.plan);
        static const gpusync_pipeline_calls calls = {next_buffer, submit, poll,
                                                     await,       health, stop};
        pipeline = {host.input_bytes,
                    host.output_bytes,
                    described.bytes_read,
                    (uint32_t)plans.size(),
                    host.options.transport,
                    host.options.stream,
                    host.watchdog.alarm,
                    "",
                    &calls};
    }

    __attribute__((format(printf, 3, 4))) static gpusync_status
    fail(gpusync_pipeline *pipeline, gpusync_status status, const char *format, ...)
    {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(pipeline->message, sizeof pipeline->message, format, arguments);
        va_end(arguments);
        return status;
    }

    // What a pipeline answers once it has stopped, or if it never started.
    static void make_idle(gpusync_pipeline *pipeline)
    {
        constexpr auto refuse = [](gpusync_pipeline *idle, auto...) {
            return fail(idle, GPUSYNC_INVALID, "the pipeline is not running");
        };
        static const gpusync_pipeline_calls calls = {[](gpusync_pipeline *) -> void * { return nullptr; },
                                                     refuse,
                                                     refuse,
                                                     refuse,
                                                     refuse,
                                                     refuse};
        pipeline->calls = &calls;
        pipeline->server = nullptr;
    }

private:
    frame_sender send;
    output_reader outputs;
    std::vector<stage_plan> plans;
    frame_cursor sending = {};
    frame_cursor reading = {};

    static server &of(gpusync_pipeline *pipeline)
    {
        return *static_cast<server *>(pipeline->server);
    }
    static uint64_t in_ns(double seconds)
    {
        return seconds < 1e9 ? (uint64_t)(seconds * 1e9) : UINT64_MAX;
    }
    uint32_t in_flight() const { return sending.number - reading.number; }

    static gpusync_status check(gpusync_pipeline *pipeline, cudaError_t status, const char *what)
    {
        return status == cudaSuccess
                   ? GPUSYNC_OK
                   : fail(pipeline, GPUSYNC_CUDA_FAILED, "%s failed: %s (%s)", what,
                          cudaGetErrorString(status), cudaGetErrorName(status));
    }

    // Asking after the stream again and again is also what obliges CUDA to start a kernel.
    template <class Ready>
    static gpusync_status spin(gpusync_pipeline *pipeline, double seconds, const char *what,
                               Ready ready)
    {
        using clock = std::chrono::steady_clock;
        const clock::time_point start = clock::now();
        for (double next_look = 1e-3; !ready();) {
            double waited = std::chrono::duration<double>(clock::now() - start).count();
            if (waited < next_look && waited < seconds)
                continue;
            next_look = waited + 1e-3;
            if (gpusync_status status = health(pipeline))
                return status;
            if (!(waited < seconds)) // the host may have been away meanwhile, so it looks once more
                return ready() ? GPUSYNC_OK
                               : fail(pipeline, GPUSYNC_TIMED_OUT, "the host waited %.3g s for %s",
                                      waited, what);
        }
        return GPUSYNC_OK;
    }

    static gpusync_status health(gpusync_pipeline *pipeline)
    {
        const connection &host = of(pipeline).host;
        const gpusync_alarm *alarm = host.watchdog.alarm;
        uint32_t kind = load_acquire<system_scope>(&alarm->kind);
        if (kind == GPUSYNC_WAIT_EXPIRED)
            return fail(pipeline, GPUSYNC_GAVE_UP, "block %u thread %u gave up waiting for %s %u",
                        alarm->block, alarm->thread, alarm->what, alarm->detail);
        if (kind == GPUSYNC_LAUNCH_FAILED)
            return check(pipeline, (cudaError_t)alarm->detail, "a launch from the device");
        cudaError_t status = cudaStreamQuery(host.options.stream);
        return status == cudaErrorNotReady ? GPUSYNC_OK : check(pipeline, status, "a kernel");
    }

    static void *next_buffer(gpusync_pipeline *pipeline)
    {
        const server &self = of(pipeline);
        const host_link &link = self.host.link;
        bool is_free =
            self.in_flight() < link.depth && has_reached(load_acquire<system_scope>(link.consumed),
                                                         self.sending.number + 1 - link.buffers);
        return is_free ? self.host.host_frames + self.sending.buffer * link.frame_stride : nullptr;
    }

    static gpusync_status submit(gpusync_pipeline *pipeline, const void *frame)
    {
        server &self = of(pipeline);
        if (!frame)
            return fail(pipeline, GPUSYNC_INVALID, "the frame is NULL");
        if (self.in_flight() == self.host.link.depth)
            return fail(pipeline, GPUSYNC_NOT_READY,
                        "%u frames are in flight; take an output first", self.in_flight());
        void *buffer = next_buffer(pipeline);
        if (!buffer)
            if (gpusync_status status =
                    spin(pipeline, 2 * self.host.options.patience_seconds, "a buffer",
                         [&] { return buffer = next_buffer(pipeline); }))
                return status;
        if (frame != buffer)
            memcpy(buffer, frame, self.host.input_bytes);
        if (gpusync_status status = check(pipeline, self.send(self.sending), "sending a frame"))
            return status;
        self.sending = self.host.link.after(self.sending);
        return GPUSYNC_OK;
    }

    static gpusync_status poll(gpusync_pipeline *pipeline, const void **output)
    {
        server &self = of(pipeline);
        if (self.in_flight() == 0)
            return fail(pipeline, GPUSYNC_INVALID, "no frame is in flight");
        const void *whole = self.outputs.poll(self.reading);
        if (!whole)
            return GPUSYNC_NOT_READY;
        *output = whole;
        self.reading = self.host.link.after(self.reading);
        return GPUSYNC_OK;
    }

    static gpusync_status await(gpusync_pipeline *pipeline, double seconds, const void **output)
    {
        gpusync_status polled = GPUSYNC_OK;
        gpusync_status waited = spin(pipeline, seconds, "an output", [&] {
            return (polled = poll(pipeline, output)) != GPUSYNC_NOT_READY;
        });
        return waited != GPUSYNC_OK ? waited : polled;
    }

    static gpusync_status stop(gpusync_pipeline *pipeline, gpusync_stage_times *timeline)
    {
        server *self = &of(pipeline);
        const gpusync_pipeline_options &options = self->host.options;
        if (timeline && !options.records_timeline)
            return fail(pipeline, GPUSYNC_INVALID, "it was not started with records_timeline");
        self->host.link.ring(self->sending.number, true);
        auto has_ended = [&] { return cudaStreamQuery(options.stream) != cudaErrorNotReady; };
        // After an alarm the kernels still take a moment to end.
        auto start = std::chrono::steady_clock::now();
        while (!has_ended())
            if (std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() >
                2 * options.patience_seconds)
                return fail(pipeline, GPUSYNC_TIMED_OUT, "a kernel had not ended after %.3g s",
                            2 * options.patience_seconds);
        gpusync_status status = health(pipeline);
        if (timeline && status == GPUSYNC_OK)
            status = check(pipeline, read_timeline(self->plans, timeline), "reading the timeline");
        make_idle(pipeline);
        delete self;
        return status;
    }
};

template <class Workload, class Strategy>
gpusync_status start_server(gpusync_pipeline *pipeline, const gpusync_pipeline_options *options)
{
    *pipeline = {};
    server::make_idle(pipeline);
    try {
        auto started = std::make_unique<server>(options ? *options : gpusync_pipeline_options{});
        started->open<Strategy>(chain_of<Workload>(set_up<Workload>(started->memory)), *pipeline);
        pipeline->server = started.release();
        return GPUSYNC_OK;
    } catch (const setup_failure &failure) {
        return server::fail(pipeline, failure.status, "%s", failure.message);
    } catch (const std::exception &thrown) {
        return server::fail(pipeline, GPUSYNC_INVALID, "the workload's set-up threw: %s",
                            thrown.what());
    }
}

} // namespace gpusync::pipeline
