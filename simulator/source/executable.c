// Reads the variables and the launch bounds from the program's own symbols.
#include "simulator/host/program.h"
#include "simulator/source/include/sim/abi.h"

#include <elf.h>
#include <err.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

// The linker gathers what the rewriter has put in these sections.
// NOLINTBEGIN(bugprone-reserved-identifier)
extern const struct sim_variable __start_sim_variables[] __attribute__((weak));
extern const struct sim_variable __stop_sim_variables[] __attribute__((weak));
extern const struct sim_launch_bound __start_sim_launch_bounds[] __attribute__((weak));
extern const struct sim_launch_bound __stop_sim_launch_bounds[] __attribute__((weak));
// NOLINTEND(bugprone-reserved-identifier)
extern char data_start[];

struct symbol_table {
    const Elf64_Sym *symbols;
    size_t count;
    const char *names;
};

static struct symbol_table map_symbols(void)
{
    int file = open("/proc/self/exe", O_RDONLY);
    const char *image =
        mmap(NULL, (size_t)lseek(file, 0, SEEK_END), PROT_READ, MAP_PRIVATE, file, 0);
    if (image == MAP_FAILED)
        err(EXIT_FAILURE, "the simulator cannot read its own program");
    close(file);
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)image;
    const Elf64_Shdr *sections = (const Elf64_Shdr *)(image + header->e_shoff);
    for (const Elf64_Shdr *at = sections; at < sections + header->e_shnum; at++)
        if (at->sh_type == SHT_SYMTAB)
            return (struct symbol_table){(const Elf64_Sym *)(image + at->sh_offset),
                                         at->sh_size / sizeof(Elf64_Sym),
                                         image + sections[at->sh_link].sh_offset};
    errx(EXIT_FAILURE, "the simulator needs its program's symbols, which have been stripped");
}

static void *zeroed(size_t count, size_t bytes)
{
    void *items = calloc(count + 1, bytes);
    if (!items)
        err(EXIT_FAILURE, "the simulator cannot list its program's symbols");
    return items;
}

// Of two at one address, the declared one comes first.
static int compare_regions(const void *one, const void *other)
{
    const struct region *first = *(struct region *const *)one;
    const struct region *second = *(struct region *const *)other;
    if (first->start != second->start)
        return first->start < second->start ? -1 : 1;
    return (first->space == SPACE_EITHER) - (second->space == SPACE_EITHER);
}

static void put_in_order(struct regions *regions)
{
    qsort(regions->items, regions->count, sizeof(struct region *), compare_regions);
    size_t kept = 0;
    for (size_t i = 0; i < regions->count; i++) {
        if (kept == 0 || regions->items[i]->start != regions->items[kept - 1]->start) {
            regions->items[kept] = regions->items[i];
            regions->items[kept]->number = (uint32_t)kept + 1;
            kept++;
        }
    }
    regions->count = kept;
}

static struct region *add_variable(struct regions *regions, uintptr_t start, size_t bytes,
                                   enum space space)
{
    struct region *region = regions->items[regions->count++] = zeroed(0, sizeof *region);
    *region =
        (struct region){start, bytes, space, .symbol = start, .shadow.bytes = bytes + start % 8};
    return region;
}

// Returns whether they are all there.
static bool add_declared(struct regions *variables)
{
    static const enum space spaces[] = {[SIM_DEVICE_VARIABLE] = SPACE_DEVICE,
                                        [SIM_CONSTANT_VARIABLE] = SPACE_CONSTANT,
                                        [SIM_MANAGED_VARIABLE] = SPACE_MANAGED};
    bool is_complete = true;
    for (const struct sim_variable *at = __start_sim_variables; at < __stop_sim_variables; at++) {
        is_complete &= at->address != NULL;
        if (!at->address)
            continue;
        struct region *region =
            add_variable(variables, (uintptr_t)at->address, at->bytes, spaces[at->kind]);
        region->is_symbol = true;
        region->is_open_to_host = at->is_open_to_host;
    }
    return is_complete;
}

static void add_bounds(struct executable *executable, const Elf64_Sym *function)
{
    for (const struct sim_launch_bound *at = __start_sim_launch_bounds;
         at < __stop_sim_launch_bounds; at++)
        if (at->within_kernel - function->st_value < function->st_size &&
            executable->bound_count <
                (size_t)(__stop_sim_launch_bounds - __start_sim_launch_bounds))
            executable->bounds[executable->bound_count++] =
                (struct kernel_bound){at_address(function->st_value), (uint32_t)at->most_threads};
}

// A version marks a library's variable, such as std::cout, which the library looks after. And each
// thread that launches a kernel writes the same values to the statics of nvcc's stubs.
static bool is_programs_own(const char *name)
{
    return !strchr(name, '@') && !strstr(name, "__device_stub_") && !strstr(name, "__nv_");
}

struct executable executable_read(bool is_whole_program)
{
    const struct symbol_table table = map_symbols();
    const size_t most = table.count + (size_t)(__stop_sim_variables - __start_sim_variables);
    struct executable executable = {
        {zeroed(most, sizeof(struct region *))},
        {zeroed(most, sizeof(struct region *))},
        zeroed((size_t)(__stop_sim_launch_bounds - __start_sim_launch_bounds),
               sizeof *executable.bounds)};
    const bool knows_sides = add_declared(&executable.variables) && is_whole_program;
    for (const Elf64_Sym *symbol = table.symbols; symbol < table.symbols + table.count; symbol++) {
        const int type = symbol->st_size ? ELF64_ST_TYPE(symbol->st_info) : STT_NOTYPE;
        if (type == STT_OBJECT && symbol->st_value >= (uintptr_t)data_start &&
            is_programs_own(table.names + symbol->st_name))
            add_variable(&executable.variables, symbol->st_value, symbol->st_size, SPACE_EITHER)
                ->is_symbol = !knows_sides;
        else if (type == STT_TLS)
            add_variable(&executable.shared_variables, symbol->st_value, symbol->st_size,
                         SPACE_SHARED);
        else if (type == STT_FUNC)
            add_bounds(&executable, symbol);
    }
    put_in_order(&executable.variables);
    put_in_order(&executable.shared_variables);
    return executable;
}
