#include "core/source/ledger.h"

#include <string.h>

static const char *name_at(const ledger *l, uint32_t name)
{
    return l->names.data + name;
}

const char *ledger_path(const ledger *l, size_t file)
{
    return name_at(l, l->files.items[file].name);
}

static uint32_t add_name(ledger *l, slice path)
{
    const uint32_t name = (uint32_t)l->names.size;
    buf_add(&l->names, path);
    buf_putc(&l->names, '\0');
    return name;
}

static slice parent_of(slice path)
{
    while (path.size && path.data[--path.size] != '/') {
    }
    return path;
}

static uint32_t add_folder(ledger *l, slice path)
{
    const uint64_t key = slice_hash(path);
    uint32_t folder = map_get(&l->folder_of_path, key);
    if (folder == NO_INDEX) {
        const uint32_t parent = path.size ? add_folder(l, parent_of(path)) : NO_INDEX;
        folder = (uint32_t)l->folders.count;
        VEC_PUSH(&l->folders, ((ledger_folder){add_name(l, path), parent}));
        map_put(&l->folder_of_path, key, folder);
    }
    return folder;
}

uint32_t ledger_add(ledger *l, slice path)
{
    const uint64_t key = slice_hash(path);
    uint32_t file = map_get(&l->file_of_path, key);
    if (file == NO_INDEX) {
        const uint32_t folder = add_folder(l, parent_of(path));
        file = (uint32_t)l->files.count;
        VEC_RESERVE(&l->files, l->files.count + 1);
        /* Its padding goes to the shelf too. */
        ledger_file *added = memset(&l->files.items[l->files.count++], 0, sizeof *added);
        added->name = add_name(l, path);
        added->folder = folder;
        map_put(&l->file_of_path, key, file);
    }
    return file;
}

bool ledger_has(const ledger *l, slice path)
{
    const uint64_t key = slice_hash(path);
    return map_get(&l->file_of_path, key) != NO_INDEX || map_get(&l->folder_of_path, key) != NO_INDEX;
}

void ledger_free(ledger *l)
{
    VEC_FREE(&l->files);
    VEC_FREE(&l->folders);
    buf_free(&l->names);
    map_free(&l->file_of_path);
    map_free(&l->folder_of_path);
}

typedef struct {
    const ledger *ledger;
    const char *root;
    bool with_stray_files;
    bool *unlisted; /* by folder: it is there, but its listing cannot be trusted to be whole */
    buf path;
    ledger_sighting found;
} walk;

static const char *full_path(walk *w, uint32_t name)
{
    buf_clear(&w->path);
    buf_printf(&w->path, "%s/%s", w->root, name_at(w->ledger, name));
    return buf_text(&w->path);
}

static void note_name(walk *w, os_folder *listing)
{
    const uint64_t key = slice_hash(buf_slice(&w->path));
    const uint32_t file = map_get(&w->ledger->file_of_path, key);
    const bool is_folder = os_folder_at_folder(listing);
    const uint32_t folder = is_folder ? map_get(&w->ledger->folder_of_path, key) : NO_INDEX;
    if (file != NO_INDEX) {
        w->found.files[file] = os_folder_entry(listing);
    }
    if (folder != NO_INDEX) {
        w->found.folders[folder] = os_folder_entry(listing);
    }
    if (file == NO_INDEX && folder == NO_INDEX && (is_folder || w->with_stray_files)) {
        const ledger_stranger stranger = {arena_copy(&w->found.memory, buf_slice(&w->path)), is_folder};
        VEC_PUSH(&w->found.strangers, stranger);
    }
}

static bool list(walk *w, uint32_t name)
{
    os_folder *listing = os_folder_open(full_path(w, name));
    if (!listing) {
        return false;
    }
    buf_clear(&w->path);
    buf_puts(&w->path, name_at(w->ledger, name));
    buf_puts(&w->path, w->path.size ? "/" : "");
    const size_t prefix = w->path.size;
    for (const char *inner; (inner = os_folder_next(listing)) != NULL;) {
        if (strcmp(inner, ".git") != 0) {
            buf_set_size(&w->path, prefix);
            buf_puts(&w->path, inner);
            note_name(w, listing);
        }
    }
    return os_folder_close(listing);
}

/* For a name that its folder's listing did not have, perhaps because it is spelled in another case. */
static os_entry look_again(walk *w, uint32_t name, uint32_t folder)
{
    const os_kind kind = w->found.folders[folder].kind;
    if (kind == OS_FOLDER && (w->unlisted[folder] || w->ledger->ignores_case)) {
        return os_look(full_path(w, name));
    }
    return (os_entry){.kind = kind == OS_UNREADABLE ? OS_UNREADABLE : OS_ABSENT};
}

/* A file may have gone after its folder's time was read, so that is read again. */
static void date_absences(walk *w)
{
    const ledger *l = w->ledger;
    bool *is_fresh = mem_alloc(l->folders.count + 1, sizeof *is_fresh);
    for (size_t i = 0; i < l->files.count; i++) {
        uint32_t folder = w->found.files[i].kind == OS_ABSENT ? l->files.items[i].folder : NO_INDEX;
        for (; folder != NO_INDEX && !is_fresh[folder]; folder = l->folders.items[folder].parent) {
            is_fresh[folder] = true;
            w->found.folders[folder] = os_look(full_path(w, l->folders.items[folder].name));
        }
    }
    free(is_fresh);
}

ledger_sighting ledger_look(const ledger *l, const char *root, bool with_stray_files)
{
    walk w = {l, root, with_stray_files, .unlisted = mem_alloc(l->folders.count + 1, sizeof(bool))};
    os_entry *files = w.found.files = mem_alloc(l->files.count + 1, sizeof(os_entry));
    os_entry *folders = w.found.folders = mem_alloc(l->folders.count + 1, sizeof(os_entry));
    for (size_t i = 0; i < l->folders.count; i++) {
        const ledger_folder *folder = &l->folders.items[i];
        if (folders[i].kind == OS_ABSENT) {
            folders[i] =
                i ? look_again(&w, folder->name, folder->parent) : os_look(full_path(&w, folder->name));
        }
        w.unlisted[i] = folders[i].kind == OS_FOLDER && !list(&w, folder->name);
    }
    for (size_t i = 0; i < l->files.count; i++) {
        if (files[i].kind == OS_ABSENT) {
            files[i] = look_again(&w, l->files.items[i].name, l->files.items[i].folder);
        }
    }
    date_absences(&w);
    free(w.unlisted);
    buf_free(&w.path);
    return w.found;
}

int64_t ledger_changed_ns(const ledger *l, const ledger_sighting *sighting, size_t file)
{
    os_entry entry = sighting->files[file];
    for (uint32_t folder = l->files.items[file].folder; entry.kind == OS_ABSENT && folder != NO_INDEX;
         folder = l->folders.items[folder].parent) {
        entry = sighting->folders[folder];
    }
    return entry.ctime_ns;
}

void ledger_sighting_free(ledger_sighting *sighting)
{
    arena_free(&sighting->memory);
    free(sighting->files);
    free(sighting->folders);
    VEC_FREE(&sighting->strangers);
}

static size_t files_size(const ledger *l)
{
    return l->files.count * sizeof(ledger_file);
}

static bool write_out(ledger *l, ledger_shelf *shelf)
{
    if (!shelf->is_open) {
        *shelf = (ledger_shelf){.is_open = true, .file = os_open_scratch()};
    }
    if (!l->has_place) {
        l->place = shelf->size;
        shelf->size += files_size(l) + l->names.size;
    }
    return shelf->file != OS_NO_FILE &&
           os_write_at(shelf->file, l->place, (slice){(const char *)l->files.items, files_size(l)}) &&
           os_write_at(shelf->file, l->place + files_size(l), buf_slice(&l->names));
}

void ledger_shelve(ledger *l, ledger_shelf *shelf, bool has_changed)
{
    if (l->is_shelved || l->files.count == 0) {
        return;
    }
    l->has_place = (l->has_place && !has_changed) || write_out(l, shelf);
    if (l->has_place) {
        /* The counts stay, and say how much to read back. */
        free(l->files.items);
        free(l->names.data);
        l->files.items = NULL;
        l->names.data = NULL;
        map_free(&l->file_of_path);
        l->is_shelved = true;
    }
}

bool ledger_fetch(ledger *l, const ledger_shelf *shelf)
{
    if (!l->is_shelved) {
        return true;
    }
    ledger_file *files = mem_alloc(l->files.count, sizeof *files);
    char *names = mem_alloc(l->names.size + 1, 1);
    if (os_read_at(shelf->file, l->place, files, files_size(l)) != files_size(l) ||
        os_read_at(shelf->file, l->place + files_size(l), names, l->names.size) != l->names.size) {
        free(files);
        free(names);
        return false;
    }
    l->files.items = files;
    l->files.capacity = l->files.count;
    l->names = (buf){names, l->names.size, l->names.size + 1};
    l->is_shelved = false;
    for (size_t i = 0; i < l->files.count; i++) {
        map_put(&l->file_of_path, slice_hash(slice_of(ledger_path(l, i))), (uint32_t)i);
    }
    return true;
}

void ledger_shelf_close(ledger_shelf *shelf)
{
    os_close(shelf->is_open ? shelf->file : OS_NO_FILE);
    *shelf = (ledger_shelf){0};
}
