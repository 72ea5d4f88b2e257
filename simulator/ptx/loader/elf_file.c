#include "simulator/ptx/loader/elf_file.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

bool elf_open(struct elf_file *file, const char *path)
{
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    file->bytes = (size_t)lseek(descriptor, 0, SEEK_END);
    file->image = mmap(NULL, file->bytes, PROT_READ, MAP_PRIVATE, descriptor, 0);
    close(descriptor);
    return file->image != MAP_FAILED;
}

const Elf64_Shdr *elf_section_named(const struct elf_file *file, const char *name)
{
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)file->image;
    const Elf64_Shdr *sections = (const Elf64_Shdr *)(file->image + header->e_shoff);
    for (const Elf64_Shdr *at = sections; at < sections + header->e_shnum; at++)
        if (strcmp(file->image + sections[header->e_shstrndx].sh_offset + at->sh_name, name) == 0)
            return at;
    return NULL;
}

void elf_close(struct elf_file *file)
{
    munmap((void *)file->image, file->bytes);
}
