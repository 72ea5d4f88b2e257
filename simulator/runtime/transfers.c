// Copies and memsets. Each returns as early as it does on a GPU.
#include "simulator/machine/findings.h"
#include "simulator/machine/memory.h"
#include "simulator/machine/sites.h"
#include "simulator/runtime/captures.h"
#include "simulator/runtime/errors.h"
#include "simulator/runtime/host_buffers.h"
#include "simulator/runtime/streams.h"

#include <stdlib.h>
#include <string.h>

enum timing { SYNCHRONOUS, ASYNCHRONOUS };

static _Noreturn void refuse_bounds(const struct region *region, uintptr_t address, size_t bytes)
{
    CONCLUDE(region->is_freed ? FINDING_FREED : FINDING_COPY_OUT_OF_BOUNDS, .region = region,
             .address = address, .numbers = {bytes});
}

static struct span span_within_bounds(const void *memory, size_t bytes)
{
    const uintptr_t address = (uintptr_t)memory;
    struct region *region = memory_find(address);
    if (region && (region->is_freed || !region_holds(region, address, bytes)))
        refuse_bounds(region, address, bytes);
    const struct host_buffer buffer = region ? (struct host_buffer){0} : host_buffer_at(address);
    const struct region pageable = {buffer.start, buffer.bytes, SPACE_PAGEABLE,
                                    .site = buffer.site};
    if (buffer.bytes && !region_holds(&pageable, address, bytes))
        refuse_bounds(&pageable, address, bytes);
    return (struct span){region, address, bytes};
}

// A global becomes the device's once it has been used as a symbol.
static enum space space_of(struct span span)
{
    enum space space = span.region ? span.region->space : SPACE_PAGEABLE;
    return space == SPACE_EITHER ? SPACE_PAGEABLE : space == SPACE_CONSTANT ? SPACE_DEVICE : space;
}

static bool is_on_host(enum space space)
{
    return space == SPACE_PAGEABLE || space == SPACE_PINNED;
}

static cudaError_t check_direction(enum cudaMemcpyKind kind, enum space to, enum space from)
{
    if (kind > cudaMemcpyDefault)
        return cudaErrorInvalidMemcpyDirection;
    bool to_device = kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice;
    bool from_device = kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice;
    return (to_device && to == SPACE_PAGEABLE) || (from_device && from == SPACE_PAGEABLE)
               ? cudaErrorInvalidValue
               : cudaSuccess;
}

static bool returns_when_complete(enum timing timing, enum space to, enum space from)
{
    if (timing == ASYNCHRONOUS)
        return to == SPACE_PAGEABLE || (is_on_host(to) && is_on_host(from));
    return to != SPACE_DEVICE || (from != SPACE_DEVICE && from != SPACE_PAGEABLE);
}

// Pageable memory is read at once, so the caller may reuse it.
static void stage(struct copy *copy)
{
    access_plain(copy->from, ACCESS_READ);
    void *staged = malloc(copy->from.bytes);
    if (!staged)
        CONCLUDE(FINDING_TOO_MUCH_ALLOCATED);
    memcpy(staged, at_address(copy->from.address), copy->from.bytes);
    copy->from = (struct span){NULL, (uintptr_t)staged, copy->from.bytes};
    copy->frees_source = true;
}

static cudaError_t copy_bytes(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind,
                              cudaStream_t stream, enum timing timing)
{
    if (bytes == 0 || !to || !from) {
        host_buffers_forget_named();
        return outcome(bytes ? cudaErrorInvalidValue : cudaSuccess);
    }
    struct copy copy = {span_within_bounds(to, bytes), span_within_bounds(from, bytes)};
    host_buffers_forget_named();
    const enum space to_space = space_of(copy.to);
    const enum space from_space = space_of(copy.from);
    stream = stream_resolve(stream);
    cudaError_t status = check_direction(kind, to_space, from_space);
    if (status != cudaSuccess || (status = capture_allows_work(stream)) != cudaSuccess)
        return outcome(status);
    const bool waits = !stream->capture && returns_when_complete(timing, to_space, from_space);
    if (from_space == SPACE_PAGEABLE && !stream->capture && !waits) {
        // It waits for earlier work, but may return before its own data lands.
        if (timing == SYNCHRONOUS)
            stream_wait(stream);
        stage(&copy);
    }
    stream_enqueue(stream, (struct work){WORK_COPY, site_of(machine.current), .copy = copy});
    if (waits)
        stream_wait(stream);
    return cudaSuccess;
}

cudaError_t cudaMemcpy(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind)
{
    RUNTIME_CALL;
    return copy_bytes(to, from, bytes, kind, NULL, SYNCHRONOUS);
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind,
                            cudaStream_t stream)
{
    RUNTIME_CALL;
    return copy_bytes(to, from, bytes, kind, stream, ASYNCHRONOUS);
}

static cudaError_t set_bytes(void *to, int byte, size_t bytes, cudaStream_t stream,
                             enum timing timing)
{
    host_buffers_forget_named();
    if (bytes == 0)
        return cudaSuccess;
    const struct copy fill = {span_within_bounds(to, bytes), .byte = (uint8_t)byte};
    stream = stream_resolve(stream);
    cudaError_t status =
        space_of(fill.to) == SPACE_PAGEABLE ? cudaErrorInvalidValue : capture_allows_work(stream);
    if (status != cudaSuccess)
        return outcome(status);
    stream_enqueue(stream, (struct work){WORK_COPY, site_of(machine.current), .copy = fill});
    if (timing == SYNCHRONOUS && space_of(fill.to) != SPACE_DEVICE)
        stream_wait(stream);
    return cudaSuccess;
}

cudaError_t cudaMemset(void *to, int byte, size_t bytes)
{
    RUNTIME_CALL;
    return set_bytes(to, byte, bytes, NULL, SYNCHRONOUS);
}

cudaError_t cudaMemsetAsync(void *to, int byte, size_t bytes, cudaStream_t stream)
{
    RUNTIME_CALL;
    return set_bytes(to, byte, bytes, stream, ASYNCHRONOUS);
}

static struct region *symbol_region(const void *symbol)
{
    struct region *region = memory_find((uintptr_t)symbol);
    if (!region || !region->is_symbol || region->start != (uintptr_t)symbol)
        return NULL;
    if (region->resolve)
        return region->resolve(region);
    if (region->space == SPACE_EITHER) {
        region->space = SPACE_DEVICE;
        region->is_open_to_host = true;
    }
    return region;
}

cudaError_t cudaGetSymbolAddress(void **address, const void *symbol)
{
    RUNTIME_CALL;
    const struct region *region = symbol_region(symbol);
    if (!region)
        return outcome(cudaErrorInvalidSymbol);
    *address = at_address(region->start);
    return cudaSuccess;
}

cudaError_t cudaGetSymbolSize(size_t *bytes, const void *symbol)
{
    RUNTIME_CALL;
    const struct region *region = symbol_region(symbol);
    if (!region)
        return outcome(cudaErrorInvalidSymbol);
    *bytes = region->bytes;
    return cudaSuccess;
}

static cudaError_t locate(void **address, const void *symbol, size_t bytes, size_t offset,
                          enum cudaMemcpyKind kind, enum cudaMemcpyKind usual)
{
    const struct region *region = symbol_region(symbol);
    if (!region)
        return outcome(cudaErrorInvalidSymbol);
    if (kind != usual && kind != cudaMemcpyDeviceToDevice && kind != cudaMemcpyDefault)
        return outcome(cudaErrorInvalidMemcpyDirection);
    if (!region_holds(region, region->start + offset, bytes))
        refuse_bounds(region, region->start + offset, bytes);
    *address = at_address(region->start + offset);
    return cudaSuccess;
}

static cudaError_t copy_to_symbol(const void *symbol, const void *from, size_t bytes, size_t offset,
                                  enum cudaMemcpyKind kind, cudaStream_t stream, enum timing timing)
{
    void *address = NULL;
    cudaError_t status = locate(&address, symbol, bytes, offset, kind, cudaMemcpyHostToDevice);
    return status != cudaSuccess ? status : copy_bytes(address, from, bytes, kind, stream, timing);
}

static cudaError_t copy_from_symbol(void *to, const void *symbol, size_t bytes, size_t offset,
                                    enum cudaMemcpyKind kind, cudaStream_t stream,
                                    enum timing timing)
{
    void *address = NULL;
    cudaError_t status = locate(&address, symbol, bytes, offset, kind, cudaMemcpyDeviceToHost);
    return status != cudaSuccess ? status : copy_bytes(to, address, bytes, kind, stream, timing);
}

cudaError_t cudaMemcpyToSymbol(const void *symbol, const void *from, size_t bytes, size_t offset,
                               enum cudaMemcpyKind kind)
{
    RUNTIME_CALL;
    return copy_to_symbol(symbol, from, bytes, offset, kind, NULL, SYNCHRONOUS);
}

cudaError_t cudaMemcpyFromSymbol(void *to, const void *symbol, size_t bytes, size_t offset,
                                 enum cudaMemcpyKind kind)
{
    RUNTIME_CALL;
    return copy_from_symbol(to, symbol, bytes, offset, kind, NULL, SYNCHRONOUS);
}

cudaError_t cudaMemcpyToSymbolAsync(const void *symbol, const void *from, size_t bytes,
                                    size_t offset, enum cudaMemcpyKind kind, cudaStream_t stream)
{
    RUNTIME_CALL;
    return copy_to_symbol(symbol, from, bytes, offset, kind, stream, ASYNCHRONOUS);
}

cudaError_t cudaMemcpyFromSymbolAsync(void *to, const void *symbol, size_t bytes, size_t offset,
                                      enum cudaMemcpyKind kind, cudaStream_t stream)
{
    RUNTIME_CALL;
    return copy_from_symbol(to, symbol, bytes, offset, kind, stream, ASYNCHRONOUS);
}
