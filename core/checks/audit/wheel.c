#include "core/checks/audit/audit.h"

#include "core/base/hash.h"
#include "core/base/path.h"
#include "core/checks/toolchain/compare.h"
#include "core/formats/archive.h"
#include "core/platform/platform.h"

enum { MOST_FILES = 1000 * 1000, METADATA_BYTES = 64 * 1024, RECORD_BYTES = 256 * 1024 * 1024 };

/* What follows the last dash, if there are at least `dashes`. */
static slice last_field(slice text, size_t dashes)
{
    size_t count = 0;
    for (; slice_has(text, "-"); count++) {
        slice_split(&text, '-');
    }
    return slice_head(text, count >= dashes ? text.size : 0);
}

/* NAME-VERSION-PYTHON-ABI-PLATFORM.whl. A browser may have added " (1)". */
static slice platforms_of_name(slice name)
{
    const size_t stem = slice_ends_folded(name, slice_of(".whl")) ? name.size - 4 : 0;
    slice platforms = last_field(slice_head(name, stem), 4);
    platforms = slice_word(&platforms);
    return slice_split(&platforms, '(');
}

static void add_declared(wheel *w, slice metadata)
{
    while (metadata.size) {
        const slice line = slice_trim(slice_split(&metadata, '\n'));
        const slice platform = last_field(line, 2);
        if (slice_starts(line, "Tag:") && platform.size &&
            slice_find(buf_slice(&w->declared), platform) == SLICE_NOT_FOUND) {
            buf_puts(&w->declared, w->declared.size ? "." : "");
            buf_add(&w->declared, platform);
        }
    }
}

static binary_role role_of(slice name)
{
    const slice base = path_base(name);
    const bool is_shared = slice_ends(base, ".so");
    if (slice_ends_folded(base, slice_of(".pyd")) ||
        (is_shared && text_has_any(base, ".cpython-|.abi3.|.pypy"))) {
        return BINARY_EXTENSION;
    }
    if (is_shared || slice_has(base, ".so.") || slice_ends_folded(base, slice_of(".dll"))) {
        return BINARY_LIBRARY;
    }
    const bool is_program = slice_ends_folded(base, slice_of(".exe")) || (base.size && !slice_has(base, "."));
    return is_program ? BINARY_PROGRAM : BINARY_NONE;
}

/* Zero past the end. */
static uint32_t word_at(slice bytes, size_t offset)
{
    return slice_from(bytes, offset).size >= 4 ? little_endian_32(bytes.data + offset) : 0;
}

static bool is_for_accelerator(slice elf)
{
    enum { HEXAGON = 164, CUDA = 190, INTEL_GT = 205, AMD_GPU = 224, BPF = 247 };
    const uint32_t code = word_at(elf, 18) & 0xffff;
    return code == HEXAGON || code == CUDA || code == INTEL_GT || code == AMD_GPU || code == BPF;
}

/* An assembly for any processor calls itself x86. It is recognised by the entry for its runtime header. */
static bool is_assembly(slice pe)
{
    enum { OPTIONAL_HEADER = 24, PE32 = 0x10b, DIRECTORY_COUNT = 92, RUNTIME_INDEX = 14 };
    const slice header = slice_from(slice_from(pe, word_at(pe, 0x3c)), OPTIONAL_HEADER);
    return (word_at(header, 0) & 0xffff) == PE32 && word_at(header, DIRECTORY_COUNT) > RUNTIME_INDEX &&
           word_at(header, DIRECTORY_COUNT + 4 + 8 * RUNTIME_INDEX) != 0;
}

static void add_binary(wheel *w, slice name, slice head)
{
    const bool is_elf = slice_starts(head, "\177ELF");
    if (!is_elf && !slice_starts(head, "MZ")) {
        return;
    }

    const binary_role role = role_of(name);
    const machine m = machine_of_binary(head);
    const bool is_exempt = is_elf ? is_for_accelerator(head) : role != BINARY_EXTENSION && is_assembly(head);
    if (m != MACHINE_UNKNOWN && !is_exempt) {
        const tag_system system = is_elf ? SYSTEM_LINUX : SYSTEM_WINDOWS;
        VEC_PUSH(&w->binaries, ((wheel_binary){arena_copy(&w->memory, name), role, m, system}));
    }
}

static bool read_zip(wheel *w, os_file file, const char *path, buf *error)
{
    archive_reader reader;
    buf head = {0};
    size_t count = 0;
    archive_reader_start(&reader, file, path, error);
    while (archive_reader_next(&reader) && ++count <= MOST_FILES) {
        const slice name = buf_slice(&reader.name);
        slice inner = name;
        /* A WHEEL file further down belongs to a vendored package. */
        if (slice_ends(slice_split(&inner, '/'), ".dist-info") && slice_is(inner, "WHEEL")) {
            archive_reader_read(&reader, METADATA_BYTES, &head);
            add_declared(w, buf_slice(&head));
        } else if (role_of(name) != BINARY_NONE && archive_reader_read(&reader, MACHINE_HEAD_BYTES, &head)) {
            add_binary(w, name, buf_slice(&head));
        }
    }

    const slice named = platforms_of_name(path_base(slice_of(path)));
    buf_add(&w->platforms, named.size ? named : buf_slice(&w->declared));
    if (count > MOST_FILES) {
        buf_printf(error, "%s: more files than the limit of %d", path, MOST_FILES);
    } else if (!reader.has_failed && w->platforms.size == 0) {
        buf_printf(error,
                   "%s: this zip is not a wheel: neither its name nor a .dist-info/WHEEL file gives a tag",
                   path);
    }

    const bool is_read = !reader.has_failed && count <= MOST_FILES && w->platforms.size;
    archive_reader_free(&reader);
    buf_free(&head);
    return is_read;
}

/* Replaces `head` with up to `size` bytes from the start of a regular file. */
static bool read_head(wheel *w, const char *dir, const char *name, size_t size, buf *head)
{
    const char *path = join_path(&w->memory, dir, name);
    os_file_info info;
    buf_clear(head);
    return os_stat(path, &info) && !info.is_dir && os_read_part(path, 0, size, head);
}

static bool read_installed(wheel *w, const char *dist_info, buf *error)
{
    const char *packages = join_path(&w->memory, dist_info, "..");
    buf record = {0};
    buf head = {0};
    read_head(w, dist_info, "WHEEL", METADATA_BYTES, &head);
    add_declared(w, buf_slice(&head));
    buf_add(&w->platforms, buf_slice(&w->declared));

    const bool is_read = w->platforms.size && read_head(w, dist_info, "RECORD", RECORD_BYTES, &record);
    if (!is_read) {
        buf_printf(error, "%s: not an installed wheel: it needs a RECORD file, and a WHEEL file with a tag",
                   dist_info);
    }

    for (slice rest = buf_slice(&record); rest.size;) {
        slice line = slice_split(&rest, '\n');
        const char end = slice_take(&line, "\"") ? '"' : ',';
        const slice name = slice_split(&line, end);
        /* Outside the folder of packages are the launchers that the installer adds. */
        if (!path_is_absolute(name) && !slice_starts(name, "..") && role_of(name) != BINARY_NONE &&
            read_head(w, packages, arena_copy(&w->memory, name), MACHINE_HEAD_BYTES, &head)) {
            add_binary(w, name, buf_slice(&head));
        }
    }

    buf_free(&head);
    buf_free(&record);
    return is_read;
}

bool wheel_read(wheel *w, const char *path, buf *error)
{
    if (slice_ends(slice_of(path), ".dist-info")) {
        return read_installed(w, path, error);
    }

    os_lease *lease = NULL;
    os_lease_take(&lease, path);
    const os_file file = archive_open_zip(path, error);
    const bool is_read = file != OS_NO_FILE && read_zip(w, file, path, error);
    os_close(file);
    os_lease_release(&lease);
    return is_read;
}

void wheel_free(wheel *w)
{
    buf_free(&w->platforms);
    buf_free(&w->declared);
    VEC_FREE(&w->binaries);
    arena_free(&w->memory);
}
