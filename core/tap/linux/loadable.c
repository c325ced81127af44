#include "core/tap/linux/handover.h"

#include <elf.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/xattr.h>
#include <unistd.h>

/* The linker's name for the ELF header of the module that this code is in. */
extern const Elf64_Ehdr own_header __asm__("__ehdr_start") __attribute__((visibility("hidden")));

static slice part_of(slice image, uint64_t offset, uint64_t size)
{
    return slice_head(slice_from(image, offset), size);
}

static bool read_part(slice image, uint64_t offset, void *out, size_t size)
{
    const slice part = part_of(image, offset, size);
    memcpy(out, part.data, part.size);
    return part.size == size;
}

/* The segment of a type; for PT_LOAD, the one that holds `address`. */
static bool find_segment(slice image, const Elf64_Ehdr *header, uint32_t type, uint64_t address,
                         Elf64_Phdr *found)
{
    for (size_t i = 0; i < header->e_phnum; i++) {
        if (read_part(image, header->e_phoff + i * sizeof *found, found, sizeof *found) &&
            found->p_type == type && (type != PT_LOAD || address - found->p_vaddr < found->p_filesz)) {
            return true;
        }
    }
    return false;
}

/* The names of the libraries and symbols that the program links to. */
static slice dynamic_names(slice image, const Elf64_Ehdr *header)
{
    Elf64_Phdr segment;
    Elf64_Dyn entry;
    uint64_t address = 0;
    uint64_t size = 0;
    if (!find_segment(image, header, PT_DYNAMIC, 0, &segment)) {
        return slice_of(NULL);
    }

    const slice entries = part_of(image, segment.p_offset, segment.p_filesz);
    for (size_t at = 0; read_part(entries, at, &entry, sizeof entry) && entry.d_tag != DT_NULL;
         at += sizeof entry) {
        if (entry.d_tag == DT_STRTAB) {
            address = entry.d_un.d_ptr;
        } else if (entry.d_tag == DT_STRSZ) {
            size = entry.d_un.d_val;
        }
    }

    if (!find_segment(image, header, PT_LOAD, address, &segment)) {
        return slice_of(NULL);
    }
    return part_of(image, segment.p_offset + (address - segment.p_vaddr), size);
}

static bool mentions(slice names, const char *name)
{
    return memmem(names.data, names.size, name, strlen(name)) != NULL;
}

static bool image_suits(slice image)
{
    Elf64_Ehdr header;
    Elf64_Phdr loader;
    if (!read_part(image, 0, &header, sizeof header) ||
        memcmp(header.e_ident, own_header.e_ident, EI_DATA + 1) != 0 ||
        header.e_machine != own_header.e_machine || !find_segment(image, &header, PT_INTERP, 0, &loader)) {
        return false;
    }

    const slice names = dynamic_names(image, &header);
    return mentions(names, "GLIBC_2") && !mentions(names, "san_init") && !mentions(names, "san.so") &&
           !mentions(names, "libclang_rt.");
}

int loadable_open(const char *path)
{
    struct stat info;
    const bool is_plain = syscall(SYS_newfstatat, AT_FDCWD, path, &info, 0) == 0 && S_ISREG(info.st_mode);
    return is_plain ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY) : -1;
}

bool loadable_into(const char *path)
{
    const int file = loadable_open(path);
    if (file < 0) {
        return false;
    }

    /* glibc has a symbol for fstat only from 2.33. */
    struct stat info;
    const bool ordinary = syscall(SYS_fstat, file, &info) == 0 && S_ISREG(info.st_mode) &&
                          !(info.st_mode & (S_ISUID | S_ISGID)) &&
                          fgetxattr(file, "security.capability", NULL, 0) <= 0;
    void *image = ordinary ? mmap(NULL, (size_t)info.st_size, PROT_READ, MAP_PRIVATE, file, 0) : MAP_FAILED;
    close(file);
    if (image == MAP_FAILED) {
        return false;
    }

    const bool suits = image_suits((slice){image, (size_t)info.st_size});
    munmap(image, (size_t)info.st_size);
    return suits;
}
