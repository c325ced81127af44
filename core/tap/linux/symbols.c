/* Finds the functions that the hooks stand in front of. dlsym will not do: before glibc 2.34 it needs libdl,
 * and the libdl that a program finds need not fit its libc. */

#include "core/tap/linux/tap.h"

#include <link.h>
#include <string.h>

enum { OLD_VERSION = 0x8000 };

/* What one loaded library says of its symbols. Any of the last four may be missing. */
typedef struct {
    const Elf64_Sym *symbols;
    const char *names;
    const uint32_t *gnu_hash;
    const uint32_t *old_hash;
    const Elf64_Half *version_of;
    const Elf64_Verdef *versions;
} symbol_table;

typedef struct {
    const char *name;
    const char *version;
    bool is_past_tap;
    uintptr_t found;
} search;

/* NOLINTBEGIN(performance-no-int-to-ptr): the loader gives addresses as numbers. */

/* The loader has added the library's base to some entries, and which ones depends on the processor. */
static const void *address_in(const struct dl_phdr_info *library, Elf64_Addr address)
{
    return (const void *)(address < library->dlpi_addr ? library->dlpi_addr + address : address);
}

static uintptr_t address_of(const struct dl_phdr_info *library, const Elf64_Sym *symbol)
{
    const uintptr_t address = library->dlpi_addr + symbol->st_value;
    const bool is_ifunc = ELF64_ST_TYPE(symbol->st_info) == STT_GNU_IFUNC;
    return is_ifunc ? ((uintptr_t(*)(void))address)() : address;
}

static const Elf64_Dyn *dynamic_section(const struct dl_phdr_info *library)
{
    for (size_t i = 0; i < library->dlpi_phnum; i++) {
        if (library->dlpi_phdr[i].p_type == PT_DYNAMIC) {
            return (const Elf64_Dyn *)(library->dlpi_addr + library->dlpi_phdr[i].p_vaddr);
        }
    }
    return NULL;
}

/* NOLINTEND(performance-no-int-to-ptr) */

static symbol_table table_of(const struct dl_phdr_info *library)
{
    symbol_table table = {0};
    for (const Elf64_Dyn *entry = dynamic_section(library); entry && entry->d_tag != DT_NULL; entry++) {
        const void *address = address_in(library, entry->d_un.d_ptr);
        if (entry->d_tag == DT_SYMTAB) {
            table.symbols = address;
        } else if (entry->d_tag == DT_STRTAB) {
            table.names = address;
        } else if (entry->d_tag == DT_GNU_HASH) {
            table.gnu_hash = address;
        } else if (entry->d_tag == DT_HASH) {
            table.old_hash = address;
        } else if (entry->d_tag == DT_VERSYM) {
            table.version_of = address;
        } else if (entry->d_tag == DT_VERDEF) {
            table.versions = address;
        }
    }
    return table;
}

static const char *version_name(const symbol_table *table, Elf64_Half number)
{
    for (const Elf64_Verdef *version = table->versions; version;) {
        const char *start = (const char *)version;
        if (version->vd_ndx == number) {
            return table->names + ((const Elf64_Verdaux *)(const void *)(start + version->vd_aux))->vda_name;
        }
        version = version->vd_next ? (const void *)(start + version->vd_next) : NULL;
    }
    return "";
}

static bool matches(const symbol_table *table, uint32_t index, const search *wanted)
{
    const Elf64_Sym *symbol = &table->symbols[index];
    if (symbol->st_shndx == SHN_UNDEF || strcmp(table->names + symbol->st_name, wanted->name) != 0) {
        return false;
    }

    const Elf64_Half version = table->version_of ? table->version_of[index] : VER_NDX_GLOBAL;
    if (!wanted->version || version == VER_NDX_GLOBAL) {
        return !(version & OLD_VERSION);
    }
    return strcmp(version_name(table, version % OLD_VERSION), wanted->version) == 0;
}

/* The table has four counts, a filter, the buckets, and a word for each symbol whose low bit ends a bucket.
 */
static uint32_t find_by_hash(const symbol_table *table, const search *wanted)
{
    const uint32_t bucket_count = table->gnu_hash[0];
    const uint32_t first_symbol = table->gnu_hash[1];
    const uint32_t *buckets = table->gnu_hash + 4 + 2 * (size_t)table->gnu_hash[2];
    uint32_t hash = 5381;
    for (const char *c = wanted->name; *c; c++) {
        hash = hash * 33 + (unsigned char)*c;
    }

    for (uint32_t index = bucket_count ? buckets[hash % bucket_count] : 0; index; index++) {
        if (matches(table, index, wanted)) {
            return index;
        }
        if (buckets[bucket_count + index - first_symbol] & 1) {
            break;
        }
    }
    return 0;
}

/* Zero if the library does not have it. */
static uint32_t find_in(const symbol_table *table, const search *wanted)
{
    if (table->gnu_hash) {
        return find_by_hash(table, wanted);
    }
    const uint32_t count = table->old_hash ? table->old_hash[1] : 0;
    for (uint32_t index = 1; index < count; index++) {
        if (matches(table, index, wanted)) {
            return index;
        }
    }
    return 0;
}

static int visit(struct dl_phdr_info *library, size_t size, void *context)
{
    (void)size;
    search *wanted = context;
    if (!wanted->is_past_tap) {
        wanted->is_past_tap = dynamic_section(library) == _DYNAMIC;
        return 0;
    }

    const symbol_table table = table_of(library);
    const uint32_t index = table.symbols && table.names ? find_in(&table, wanted) : 0;
    wanted->found = index ? address_of(library, &table.symbols[index]) : 0;
    return wanted->found != 0;
}

uintptr_t symbols_find_next(const char *name, const char *version)
{
    search wanted = {name, version, false, 0};
    dl_iterate_phdr(visit, &wanted);
    return wanted.found;
}
