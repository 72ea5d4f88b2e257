// The sections of a file that this process has been loaded from.
#pragma once

#include <elf.h>
#include <stdbool.h>
#include <stddef.h>

struct elf_file {
    const char *image;
    size_t bytes;
};

// False if there is no such file, as for the kernel's vDSO.
bool elf_open(struct elf_file *file, const char *path);
// NULL if there is none.
const Elf64_Shdr *elf_section_named(const struct elf_file *file, const char *name);
void elf_close(struct elf_file *file);
