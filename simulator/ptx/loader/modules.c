#include "simulator/ptx/loader/modules.h"

#include "simulator/machine/parts.h"
#include "simulator/ptx/loader/elf_file.h"
#include "simulator/ptx/loader/fatbin.h"
#include "simulator/ptx/loader/linker.h"
#include "simulator/ptx/parser/module.h"
#include "simulator/ptx/parser/names.h"
#include "simulator/ptx/store.h"

#include <err.h>
#include <link.h>
#include <stdlib.h>

enum { LINKED_WRAPPER = 2, BAD_INPUT = 2 };

static struct {
    struct loaded_fatbin {
        const void *fatbin;
        struct module *module; // NULL if it has no PTX
    } * fatbins;
    size_t fatbin_count;
    size_t object_count; // that have been looked into
} loaded;

static const struct loaded_fatbin *find_loaded(const void *fatbin)
{
    for (size_t i = 0; i < loaded.fatbin_count; i++)
        if (loaded.fatbins[i].fatbin == fatbin)
            return &loaded.fatbins[i];
    return NULL;
}

static struct module *load_fatbin(const void *fatbin)
{
    const struct text text = fatbin_ptx(fatbin);
    char error[PARSE_ERROR_BYTES];
    struct module *module = text.start ? parse_module(text, error) : NULL;
    if (text.start && !module)
        errx(BAD_INPUT, "the program's PTX is broken: %s", error);
    free((char *)text.start);
    STORE_APPEND(loaded.fatbins, loaded.fatbin_count, ((struct loaded_fatbin){fatbin, module}));
    return module;
}

struct linking {
    struct module **modules;
    size_t count;
};

static void load_once(const void *fatbin, struct linking *linking)
{
    struct module *module = find_loaded(fatbin) ? NULL : load_fatbin(fatbin);
    if (module && linking)
        STORE_APPEND(linking->modules, linking->count, module);
}

// Files that were compiled with -rdc have a section of their own, and are linked by name.
static void load_wrappers(const struct elf_file *file, uintptr_t base)
{
    const Elf64_Shdr *wrappers = elf_section_named(file, ".nvFatBinSegment");
    const Elf64_Shdr *relocatable = elf_section_named(file, "__nv_relfatbin");
    struct linking linking = {0};
    for (size_t i = 0; wrappers && i < wrappers->sh_size / sizeof(struct fatbin_wrapper); i++) {
        const struct fatbin_wrapper *wrapper =
            (const struct fatbin_wrapper *)at_address(base + wrappers->sh_addr) + i;
        const bool is_relocatable =
            relocatable &&
            (uintptr_t)wrapper->fatbin - (base + relocatable->sh_addr) < relocatable->sh_size;
        load_once(wrapper->fatbin, is_relocatable ? &linking : NULL);
        for (size_t j = 0; wrapper->version == LINKED_WRAPPER && wrapper->linked[j]; j++)
            load_once(wrapper->linked[j], &linking);
    }
    link_modules(linking.modules, linking.count);
}

// A library with a runtime of its own, such as cuBLAS, registers nothing with ours.
static bool calls_our_runtime(const struct elf_file *file)
{
    static const char name[] = "__cudaRegisterFatBinary";
    const Elf64_Shdr *names = elf_section_named(file, ".dynstr");
    return names && memmem(file->image + names->sh_offset, names->sh_size, name, sizeof name);
}

static int load_object(struct dl_phdr_info *object, size_t size, void *counter)
{
    (void)size;
    const size_t place = (*(size_t *)counter)++;
    struct elf_file file;
    if (place < loaded.object_count ||
        !elf_open(&file, place ? object->dlpi_name : "/proc/self/exe"))
        return 0;
    if (place == 0 || calls_our_runtime(&file))
        load_wrappers(&file, object->dlpi_addr);
    elf_close(&file);
    return 0;
}

void ptx_load_modules(void)
{
    size_t count = 0;
    dl_iterate_phdr(load_object, &count);
    loaded.object_count = count;
    load_functions();
}

static const struct symbol *fatbin_symbol(const void *fatbin, const char *name)
{
    const struct loaded_fatbin *found = find_loaded(fatbin);
    return found && found->module ? names_find(&found->module->names, text_of(name)) : NULL;
}

const struct symbol *wrapper_symbol(const struct fatbin_wrapper *wrapper, const char *name)
{
    if (!find_loaded(wrapper->fatbin))
        ptx_load_modules();
    const struct symbol *symbol = fatbin_symbol(wrapper->fatbin, name);
    for (size_t i = 0; !symbol && wrapper->version == LINKED_WRAPPER && wrapper->linked[i]; i++)
        symbol = fatbin_symbol(wrapper->linked[i], name);
    return symbol;
}
