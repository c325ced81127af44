#include "core/source/ledger.h"

#include <string.h>

enum { FILES_PER_THREAD = 2000, MOST_THREADS = 4 };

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
        VEC_PUSH(&l->folders, ((ledger_folder){add_name(l, path), parent, NO_INDEX}));
        map_put(&l->folder_of_path, key, folder);
    }
    return folder;
}

static uint32_t folder_for(ledger *l, slice path)
{
    const uint32_t latest = l->files.count ? l->files.items[l->files.count - 1].folder : NO_INDEX;
    return latest != NO_INDEX && slice_is(path, name_at(l, l->folders.items[latest].name))
               ? latest
               : add_folder(l, path);
}

ledger_file *ledger_add(ledger *l, slice path)
{
    const uint32_t folder = folder_for(l, parent_of(path));
    VEC_RESERVE(&l->files, l->files.count + 1);
    /* Its padding goes to the shelf too. */
    ledger_file *added = memset(&l->files.items[l->files.count], 0, sizeof *added);
    added->name = add_name(l, path);
    added->folder = folder;
    added->next = l->folders.items[folder].first_file;
    l->folders.items[folder].first_file = (uint32_t)l->files.count++;
    return added;
}

bool ledger_has_folder(const ledger *l, slice path)
{
    return map_get(&l->folder_of_path, slice_hash(path)) != NO_INDEX;
}

void ledger_free(ledger *l)
{
    VEC_FREE(&l->files);
    VEC_FREE(&l->folders);
    buf_free(&l->names);
    map_free(&l->folder_of_path);
}

/* Each thread lists its own folders, and so writes to the entries of its own files. */
typedef struct {
    const ledger *ledger;
    const char *root;
    ledger_sighting *found;
    bool *is_wanted; /* by folder */
    size_t threads;
    stranger_list strangers[MOST_THREADS];
} walk;

static const char *full_path(const walk *w, uint32_t name, buf *room)
{
    buf_clear(room);
    buf_puts(room, w->root);
    buf_putc(room, '/');
    buf_puts(room, name_at(w->ledger, name));
    return buf_text(room);
}

static void note_stranger(const walk *w, uint32_t folder, const char *name, bool is_folder,
                          stranger_list *list)
{
    if ((is_folder || w->found->with_stray_files) && strcmp(name, ".git") != 0) {
        buf path = {0};
        buf_puts(&path, name_at(w->ledger, w->ledger->folders.items[folder].name));
        buf_puts(&path, path.size ? "/" : "");
        buf_puts(&path, name);
        if (!is_folder || !ledger_has_folder(w->ledger, buf_slice(&path))) {
            VEC_PUSH(list, ((ledger_stranger){buf_release(&path), folder, is_folder}));
        }
        buf_free(&path);
    }
}

static void list(const walk *w, uint32_t number, stranger_list *strangers, buf *room)
{
    const ledger *l = w->ledger;
    const ledger_folder *folder = &l->folders.items[number];
    const size_t prefix = number ? strlen(name_at(l, folder->name)) + 1 : 0;
    const os_kind kind = w->found->folders.items[number].kind;
    os_entry *files = w->found->files.items;
    map file_of_name = {0};
    for (uint32_t i = folder->first_file; i != NO_INDEX; i = l->files.items[i].next) {
        map_put(&file_of_name, slice_hash(slice_of(ledger_path(l, i) + prefix)), i);
        files[i] = (os_entry){.kind = kind == OS_UNREADABLE ? OS_UNREADABLE : OS_ABSENT};
    }
    os_folder *listing = kind == OS_FOLDER ? os_folder_open(full_path(w, folder->name, room)) : NULL;
    for (const char *name; listing && (name = os_folder_next(listing)) != NULL;) {
        const uint32_t file = map_get(&file_of_name, slice_hash(slice_of(name)));
        if (file != NO_INDEX) {
            files[file] = os_folder_entry(listing);
        } else {
            note_stranger(w, number, name, os_folder_at_folder(listing), strangers);
        }
    }
    /* A name that was not listed may yet be there, perhaps spelled in another case. */
    const bool is_sure = listing ? os_folder_close(listing) && !l->ignores_case : kind != OS_FOLDER;
    for (uint32_t i = folder->first_file; !is_sure && i != NO_INDEX; i = l->files.items[i].next) {
        files[i] =
            files[i].kind == OS_ABSENT ? os_look(full_path(w, l->files.items[i].name, room)) : files[i];
    }
    map_free(&file_of_name);
}

static void list_share(void *context, size_t part)
{
    walk *w = context;
    buf room = {0};
    for (size_t i = part; i < w->ledger->folders.count; i += w->threads) {
        if (w->is_wanted[i]) {
            list(w, (uint32_t)i, &w->strangers[part], &room);
        }
    }
    buf_free(&room);
}

/* A folder that has become a link is gone, and so is all that was in it. */
static void find_folders(const walk *w, size_t first)
{
    const ledger *l = w->ledger;
    os_entry *found = w->found->folders.items;
    buf room = {0};
    for (size_t i = first; i < l->folders.count; i++) {
        const ledger_folder *folder = &l->folders.items[i];
        const os_kind outer = i ? found[folder->parent].kind : OS_FOLDER;
        found[i] = outer == OS_FOLDER
                       ? os_look(full_path(w, folder->name, &room))
                       : (os_entry){.kind = outer == OS_UNREADABLE ? OS_UNREADABLE : OS_ABSENT};
        w->is_wanted[i] = true;
        w->is_wanted[i ? folder->parent : i] = true;
    }
    buf_free(&room);
}

/* A file may have gone after its folder's time was read, so that is read again. */
static void date_absences(const walk *w)
{
    const ledger *l = w->ledger;
    bool *is_fresh = mem_alloc(l->folders.count + 1, sizeof *is_fresh);
    buf room = {0};
    for (size_t i = 0; i < l->files.count; i++) {
        uint32_t folder = w->found->files.items[i].kind == OS_ABSENT ? l->files.items[i].folder : NO_INDEX;
        for (; folder != NO_INDEX && !is_fresh[folder]; folder = l->folders.items[folder].parent) {
            os_entry *found = &w->found->folders.items[folder];
            is_fresh[folder] = true;
            *found = found->kind == OS_FOLDER ? os_look(full_path(w, l->folders.items[folder].name, &room))
                                              : *found;
        }
    }
    buf_free(&room);
    free(is_fresh);
}

static void gather_strangers(walk *w)
{
    stranger_list *all = &w->found->strangers;
    size_t kept = 0;
    for (size_t i = 0; i < all->count; i++) {
        if (w->is_wanted[all->items[i].folder]) {
            free(all->items[i].path);
        } else {
            all->items[kept++] = all->items[i];
        }
    }
    all->count = kept;
    for (size_t part = 0; part < w->threads; part++) {
        for (size_t i = 0; i < w->strangers[part].count; i++) {
            VEC_PUSH(all, w->strangers[part].items[i]);
        }
        VEC_FREE(&w->strangers[part]);
    }
}

void ledger_look(const ledger *l, const char *root, ledger_sighting *sighting)
{
    const size_t first_file = sighting->files.count;
    const size_t first_folder = sighting->folders.count;
    if (first_file == l->files.count) {
        return;
    }
    walk w = {l, root, sighting, mem_alloc(l->folders.count, sizeof(bool)),
              .threads = sighting->is_urgent
                             ? MIN_OF(1 + (l->files.count - first_file) / FILES_PER_THREAD, MOST_THREADS)
                             : 1};
    VEC_RESERVE(&sighting->files, l->files.count);
    VEC_RESERVE(&sighting->folders, l->folders.count);
    sighting->files.count = l->files.count;
    sighting->folders.count = l->folders.count;
    for (size_t i = first_file; first_file && i < l->files.count; i++) {
        w.is_wanted[l->files.items[i].folder] = true;
    }
    find_folders(&w, first_folder);
    os_share_work(w.threads, list_share, &w);
    date_absences(&w);
    gather_strangers(&w);
    free(w.is_wanted);
}

int64_t ledger_changed_ns(const ledger *l, const ledger_sighting *sighting, size_t file)
{
    os_entry entry = sighting->files.items[file];
    for (uint32_t folder = l->files.items[file].folder; entry.kind == OS_ABSENT && folder != NO_INDEX;
         folder = l->folders.items[folder].parent) {
        entry = sighting->folders.items[folder];
    }
    return entry.ctime_ns;
}

void ledger_sighting_free(ledger_sighting *sighting)
{
    for (size_t i = 0; i < sighting->strangers.count; i++) {
        free(sighting->strangers.items[i].path);
    }
    VEC_FREE(&sighting->files);
    VEC_FREE(&sighting->folders);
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
    return true;
}

void ledger_shelf_close(ledger_shelf *shelf)
{
    os_close(shelf->is_open ? shelf->file : OS_NO_FILE);
    *shelf = (ledger_shelf){0};
}
