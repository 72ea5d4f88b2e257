#include "simulator/ptx/builtins/builtins.h"

#include "simulator/ptx/addresses.h"

#include <string.h>

void *builtin_output(uint64_t address, size_t bytes)
{
    const struct span span = span_in(IN_GENERIC, address, bytes, 1);
    if (span.region)
        access_plain(span, ACCESS_WRITE);
    return at_address(span.address);
}

builtin *builtin_for(const struct function *function)
{
    const struct builtin_function *const tables[] = {printf_builtins, heap_builtins,
                                                     device_runtime_builtins, NULL};
    if (function->result_count && function->parameters->bytes > sizeof(uint64_t))
        return NULL;
    for (const struct builtin_function *const *table = tables; *table; table++)
        for (const struct builtin_function *at = *table; at->name; at++)
            if (strcmp(at->name, function->name) == 0 &&
                at->arguments == function->parameter_count - function->result_count)
                return at->run;
    return NULL;
}
