#include "core/source/head.h"

#include "core/base/path.h"

#include <string.h>

enum { SMALL_FILE = 64 * 1024, PACKED_LIMIT = 256 * 1024 * 1024, DEEPEST_REF = 5 };

char *head_path(const char *root, const char *name)
{
    buf path = {0};
    buf_printf(&path, "%s/%s", root, name);
    return buf_release(&path);
}

static os_entry look_in(const char *dir, const char *name)
{
    char *path = path_join(dir, name);
    const os_entry entry = os_look(path);
    free(path);
    return entry;
}

/* Replaces `content`. Opening a pipe would wait for ever. */
static bool read_in(const char *dir, const char *name, size_t limit, buf *content)
{
    char *path = path_join(dir, name);
    os_file_info info;
    buf_clear(content);
    const bool read =
        os_stat(path, &info) && !info.is_dir && !info.is_stream && os_read_file(path, limit, content, NULL);
    free(path);
    return read;
}

bool head_is_root(const char *dir)
{
    const os_kind kind = look_in(dir, ".git").kind;
    return kind != OS_ABSENT && kind != OS_UNREADABLE;
}

static bool is_ceiling(const char *dir)
{
    bool found = false;
    for (slice rest = slice_of(os_env("GIT_CEILING_DIRECTORIES")); rest.size && !found;) {
        char *named = slice_copy(slice_split(&rest, os_is_windows() ? ';' : ':'));
        const bool usable = path_is_absolute(slice_of(named)) && !head_is_network_path(named);
        char *full = usable ? os_full_path(named) : NULL;
        found = full && strcmp(full, dir) == 0;
        free(full);
        free(named);
    }
    return found;
}

/* Above a share there is no folder, and asking for one would go to the network. */
static bool is_server(const char *path)
{
    return head_is_network_path(path) && !strchr(path + 2, '\\');
}

char *head_find_root(const char *dir)
{
    char *path = os_full_path(dir);
    while (!head_is_root(path)) {
        const size_t size = strlen(path);
        size_t parent = size;
        while (parent && path[parent - 1] != (os_is_windows() ? '\\' : '/')) {
            parent--;
        }
        const bool is_top = parent == (os_is_windows() ? 3 : 1);
        path[parent - (parent && !is_top)] = '\0';
        if (parent == size || parent == 0 || is_server(path) || is_ceiling(path)) {
            free(path);
            return NULL;
        }
    }
    return path;
}

bool head_is_network_path(const char *path)
{
    return os_is_windows() && strspn(path, "/\\") >= 2;
}

/* A file of the repository must not lead us onto the network. */
static char *follow(const char *dir, slice pointer)
{
    char *name = slice_copy(slice_trim(pointer));
    const bool refused = !name[0] || (head_is_network_path(name) && !head_is_network_path(dir));
    char *path = refused ? NULL : path_join(dir, name);
    free(name);
    return path;
}

char *head_git_dir(const char *root)
{
    buf content = {0};
    const bool is_pointer = read_in(root, ".git", SMALL_FILE, &content);
    slice text = buf_slice(&content);
    char *dir = !is_pointer                    ? path_join(root, ".git")
                : slice_take(&text, "gitdir:") ? follow(root, text)
                                               : NULL;
    buf_free(&content);
    return dir;
}

os_entry head_look(const char *root, const char *name)
{
    char *dir = head_git_dir(root);
    const os_entry entry = dir ? look_in(dir, name) : (os_entry){.kind = OS_ABSENT};
    free(dir);
    return entry;
}

static bool is_hash(slice text)
{
    for (size_t i = 0; i < text.size; i++) {
        if (!text.data[i] || !strchr("0123456789abcdef", text.data[i])) {
            return false;
        }
    }
    return text.size == 40 || text.size == 64;
}

/* A branch that is in neither place is unborn. */
static void read_packed(const char *common, const char *name, head *h, arena *memory)
{
    buf content = {0};
    h->is_known = read_in(common, "packed-refs", PACKED_LIMIT, &content) ||
                  look_in(common, "packed-refs").kind == OS_ABSENT;
    for (slice rest = buf_slice(&content); rest.size && !h->commit;) {
        slice line = slice_split(&rest, '\n');
        const slice hash = slice_split(&line, ' ');
        if (slice_is(slice_trim(line), name) && is_hash(hash)) {
            h->commit = arena_copy(memory, hash);
        }
    }
    buf_free(&content);
}

static void resolve(const char *git_dir, const char *common, head *h, arena *memory)
{
    buf content = {0};
    const char *name = "HEAD";
    for (int depth = 0; depth < DEEPEST_REF; depth++) {
        const char *dir = depth ? common : git_dir;
        const bool read = read_in(dir, name, SMALL_FILE, &content);
        const os_entry entry = look_in(dir, name);
        slice text = slice_trim(buf_slice(&content));
        h->written_ns = MAX_OF(h->written_ns, entry.ctime_ns);
        if (!read || !slice_take(&text, "ref:")) {
            if (read && is_hash(text)) {
                h->is_known = true;
                h->commit = arena_copy(memory, text);
            } else if (depth && (entry.kind == OS_ABSENT || entry.kind == OS_FOLDER)) {
                read_packed(common, name, h, memory);
            }
            break;
        }
        text = slice_trim(text);
        /* No real name has a part that starts with a dot. A reftable's HEAD file names ".invalid". */
        if (!slice_starts(text, "refs/") || slice_has(text, "/.") || slice_has(text, "\\")) {
            break;
        }
        name = arena_copy(memory, text);
        h->branch = name + (slice_starts(text, "refs/heads/") ? strlen("refs/heads/") : 0);
    }
    buf_free(&content);
}

head head_read(const char *root, arena *memory)
{
    head h = {0};
    char *git_dir = head_git_dir(root);
    buf pointer = {0};
    char *common = !git_dir ? NULL
                   : read_in(git_dir, "commondir", SMALL_FILE, &pointer)
                       ? follow(git_dir, buf_slice(&pointer))
                       : mem_strdup(git_dir);
    if (common) {
        resolve(git_dir, common, &h, memory);
    }
    buf_free(&pointer);
    free(common);
    free(git_dir);
    return h.is_known ? h : (head){0};
}

head head_copy(head from, arena *memory)
{
    from.commit = arena_strdup(memory, from.commit);
    from.branch = arena_strdup(memory, from.branch);
    return from;
}

bool head_is_at(const head *h, const char *commit)
{
    return h->is_known && slice_is(slice_of(h->commit), commit ? commit : "");
}

void head_add_text(const head *h, buf *out)
{
    buf_printf(out, h->commit ? "%.7s" : "%s", h->commit ? h->commit : "no commit");
    buf_printf(out, " (%s)", h->branch ? h->branch : "detached");
}
