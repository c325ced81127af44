#include "core/report/steps/links.h"

#include "core/base/path.h"
#include "core/checks/toolchain/compare.h"
#include "core/run/environment.h"
#include "core/secrets/privacy.h"

#include <string.h>

enum { MOST_LOOKUPS = 2000, MOST_LINKS = 64, LONGEST_TEXT = 32 * 1024, MOST_NAMES = 2000 };

/* Around a path inside a word or a variable. */
#define SEPARATORS " ;:,=\"'&"

typedef struct {
    const char *path;  /* as it was spelled */
    const char *place; /* of the link itself: its name, in the real folder that holds it */
    const char *real;
    bool is_used; /* a relative path of the command depends on it */
} folder_link;

typedef struct {
    arena memory;
    const char *tree;
    uint64_t tree_identity;
    const char *build_dir;
    const char *cwd;
    variables reals; /* of each path that was looked up; empty if it is no folder */
    VEC(folder_link) links;
    VEC(const char *) reached; /* where the command's relative paths lead in the tree or the build folder */
} link_search;

static bool holds(const char *dir, const char *path)
{
    return folder_holds(slice_of(dir), slice_of(path));
}

static bool is_same(const char *a, const char *b)
{
    return strcmp(a, b) == 0 || (holds(a, b) && holds(b, a));
}

static bool starts_at_root(slice text)
{
    return os_is_windows() ? path_starts_with_drive(text) : slice_starts(text, "/");
}

static bool is_ours(const link_search *s, const char *path)
{
    return holds(s->tree, path) || holds(s->build_dir, path);
}

/* NULL unless it is a folder. */
static const char *real_folder(link_search *s, slice path)
{
    const char *name = arena_copy(&s->memory, path);
    if (!variables_get(&s->reals, name) && s->reals.list.count < MOST_LOOKUPS) {
        os_file_info info;
        /* A variable may name a share that does not answer. The build's own has just answered. */
        const bool is_far = os_is_remote(name) && !os_is_remote(s->tree);
        char *real = !is_far && os_stat(name, &info) && info.is_dir ? os_full_path(name) : NULL;
        variables_set(&s->reals, path, slice_of(real));
        free(real);
    }
    const char *real = variables_get(&s->reals, name);
    return real && *real ? real : NULL;
}

/* The path that `name` spells in `dir`. Each ".." drops a name, as in Windows and in CMake. */
static const char *join(link_search *s, const char *dir, slice name)
{
    buf parts = {0};
    path_add_with_slashes(&parts, name);
    for (slice rest = buf_slice(&parts); rest.size;) {
        const slice part = slice_split(&rest, '/');
        if (slice_is(part, "..")) {
            const slice parent = path_folder(slice_of(dir));
            const bool is_root = parent.size <= (path_starts_with_drive(parent) ? strlen("C:/") : 1);
            dir = arena_copy(&s->memory, slice_head(parent, parent.size - !is_root));
        } else if (part.size && !slice_is(part, ".")) {
            char *joined = path_join(dir, arena_copy(&s->memory, part));
            dir = arena_strdup(&s->memory, joined);
            free(joined);
        }
    }
    buf_free(&parts);
    return dir;
}

static void add_link(link_search *s, folder_link found)
{
    for (size_t i = 0; i < s->links.count; i++) {
        if (is_same(s->links.items[i].path, found.path)) {
            s->links.items[i].is_used |= found.is_used;
            return;
        }
    }
    VEC_PUSH(&s->links, found);
}

static uint64_t identity_of(const char *path)
{
    os_file_info info;
    return os_identify(path, &info) ? info.identity : 0;
}

/* Folders of two disks may have the same identity, but hardly their .git too. */
static bool is_the_tree(link_search *s, const char *dir)
{
    const slice git = slice_of(".git");
    return s->tree_identity && identity_of(dir) == s->tree_identity &&
           identity_of(join(s, dir, git)) == identity_of(join(s, s->tree, git));
}

/* Notes `path` if it is a link, and returns where it leads. `place` is where it would lead if it were none.
 */
static const char *follow_folder(link_search *s, slice path, const char *place, bool is_link, bool is_used)
{
    /* A real path does not show a bind mount, nor a drive letter under Wine. */
    const char *real = is_link ? real_folder(s, path) : place;
    if (!holds(s->tree, real) && is_the_tree(s, real)) {
        real = s->tree;
    }
    if (!is_same(place, real)) {
        add_link(s, (folder_link){arena_copy(&s->memory, path), place, real, is_used});
    }
    return real;
}

/* `text` starts with an absolute path, whose end is not known. Returns the folder that all of it leads to, or
 * NULL. */
static const char *follow_path(link_search *s, slice text, bool is_used)
{
    const slice root = slice_head(text, path_starts_with_drive(text) ? strlen("C:/") : 1);
    const char *real_parent = real_folder(s, root);
    const char *parent =
        real_parent ? follow_folder(s, root, arena_copy(&s->memory, root), true, false) : NULL;
    const char *last = NULL;

    for (size_t start = root.size, end = start; parent && end <= text.size; end++) {
        const bool is_slash = end < text.size && path_is_slash(text.data[end]);
        if (end < text.size && !is_slash && !strchr(SEPARATORS, text.data[end])) {
            continue;
        }
        const slice path = slice_head(text, end);
        const slice name = slice_from(path, start);
        if (slice_is(name, "..") || s->reals.list.count >= MOST_LOOKUPS) {
            return NULL;
        }

        const char *real = real_folder(s, path);
        last = NULL;
        if (real) {
            last = follow_folder(s, path, join(s, parent, name), !is_same(real, join(s, real_parent, name)),
                                 is_used);
        }
        if (is_slash) {
            real_parent = real;
            parent = last;
            start = end + 1;
        }
    }
    return last;
}

/* A folder that the run has used. It may be NULL, gone, or on a share. */
static const char *follow_dir(link_search *s, const char *dir)
{
    const char *found = starts_at_root(slice_of(dir)) ? follow_path(s, slice_of(dir), false) : NULL;
    return found ? found : real_folder(s, slice_of(dir));
}

static void follow_text(link_search *s, const char *whole)
{
    const slice text = slice_head(slice_of(whole), LONGEST_TEXT);
    for (size_t at = 0; at < text.size; at++) {
        const slice rest = slice_from(text, at);
        if (starts_at_root(rest) && privacy_starts_path(text, at) && !os_is_remote(rest.data)) {
            follow_path(s, rest, false);
        }
    }
}

static void follow_json(link_search *s, const cJSON *json)
{
    follow_text(s, cJSON_GetStringValue(json));
    for (const cJSON *item = json->child; item; item = item->next) {
        follow_json(s, item);
    }
}

/* `spelled_cwd` is the current folder as the shell names it. */
static void follow_relative(link_search *s, const char *spelled_cwd, slice name)
{
    if (!name.size || path_is_absolute(name) || s->reals.list.count >= MOST_LOOKUPS) {
        return;
    }
    const char *path = join(s, s->cwd, name);
    if (starts_at_root(slice_of(path))) {
        follow_path(s, slice_of(path), true);
    }
    if (is_ours(s, path)) {
        VEC_PUSH(&s->reached, path);
        return;
    }

    /* ".." can lead back out of a link in the current folder's path. */
    const char *spelled = join(s, spelled_cwd, name);
    if (is_ours(s, follow_dir(s, spelled))) {
        for (size_t i = 0; i < s->links.count; i++) {
            folder_link *one = &s->links.items[i];
            one->is_used |= holds(one->path, spelled_cwd) != holds(one->path, spelled);
        }
    }
}

/* The word may be an option with a path, or a whole line for a shell. */
static void follow_word(link_search *s, const char *spelled_cwd, const char *word)
{
    follow_text(s, word);
    follow_relative(s, spelled_cwd, slice_head(slice_of(word), LONGEST_TEXT));
    for (const char *at = word; *at && at - word < LONGEST_TEXT; at += strspn(at, SEPARATORS)) {
        const slice piece = {at, strcspn(at, SEPARATORS)};
        follow_relative(s, spelled_cwd, slice_from(piece, slice_starts(piece, "-") ? strlen("-C") : 0));
        at += piece.size;
    }
}

/* A script may reach the build folder through a link that the command does not name. */
static void follow_entries(link_search *s, const char *dir)
{
    os_name_list names = os_list_dir(dir);
    for (size_t i = 0; i < MIN_OF(names.count, MOST_NAMES); i++) {
        const char *path = join(s, dir, slice_of(names.items[i]));
        if (os_look(path).kind == OS_LINK) {
            follow_dir(s, path);
        }
    }
    os_name_list_free(&names);
}

/* Whether the steps must have a plain folder where the link is, for relative paths to lead to it. */
static bool keeps_place(const link_search *s, const folder_link *one)
{
    const bool has_build = holds(one->real, s->build_dir);
    if (holds(one->real, one->place) || !path_base(slice_of(one->place)).size ||
        !(has_build || holds(one->real, s->tree))) {
        return false;
    }
    if (one->is_used) {
        return true;
    }

    /* Unless the command goes into that folder, or out of it, without the link. */
    bool is_bypassed = holds(s->tree, one->real) || holds(one->real, s->tree);
    for (size_t i = 0; i < s->reached.count; i++) {
        is_bypassed |= holds(one->real, s->reached.items[i]) != holds(one->real, s->cwd);
    }
    return !is_bypassed && (holds(s->tree, one->place) || holds(s->cwd, one->place));
}

/* Of two links to one folder, the reader takes the first. So those that the command uses come first. */
static void add_links(const link_search *s, bool are_used, cJSON *array)
{
    for (size_t i = 0; i < s->links.count && cJSON_GetArraySize(array) < MOST_LINKS; i++) {
        const folder_link *one = &s->links.items[i];
        const bool matters = is_ours(s, one->real) || holds(one->real, s->tree) ||
                             holds(one->real, s->build_dir) || holds(one->real, s->cwd);
        if (matters && one->is_used == are_used) {
            cJSON *entry = cJSON_CreateObject();
            json_add_text(entry, "path", one->path);
            json_add_text(entry, "real", one->real);
            json_add_text(entry, "place", keeps_place(s, one) ? one->place : NULL);
            cJSON_AddItemToArray(array, entry);
        }
    }
}

static void follow_run(link_search *s, const run *r, const cJSON *document_json)
{
    variables env = {0};
    environment_of_run(r, &env);
    const char *pwd = os_is_windows() ? NULL : variables_get(&env, "PWD");
    const char *real_pwd = starts_at_root(slice_of(pwd)) ? follow_dir(s, pwd) : NULL;
    const char *spelled_cwd = real_pwd && is_same(real_pwd, s->cwd) ? pwd : r->meta.cwd;

    for (const char *const *word = r->meta.argv; *word; word++) {
        follow_word(s, spelled_cwd, *word);
    }
    follow_entries(s, s->tree);
    follow_entries(s, s->cwd);
    follow_text(s, run_source_dir(r));
    follow_json(s, document_json);
    for (size_t i = 0; i < env.list.count; i++) {
        if (environment_concerns(r, env.list.items[i].name)) {
            follow_text(s, env.list.items[i].value);
        }
    }
    variables_free(&env);
}

void links_to_json(const run *r, cJSON *document_json)
{
    const char *build_dir = json_text(document_json, "build_dir");
    link_search s = {.tree = json_text(r->documents[DOCUMENT_SOURCE].json, "root")};
    if (s.tree) {
        s.tree_identity = identity_of(s.tree);
        s.cwd = follow_dir(&s, r->meta.cwd);
    }
    if (s.cwd) {
        s.build_dir = follow_dir(&s, build_dir ? build_dir : run_build_dir(r));
        follow_run(&s, r, document_json);
        cJSON *array = cJSON_AddArrayToObject(document_json, "links");
        add_links(&s, true, array);
        add_links(&s, false, array);
    }
    VEC_FREE(&s.links);
    VEC_FREE(&s.reached);
    variables_free(&s.reals);
    arena_free(&s.memory);
}

/* Replaces the longest folder at the start that is some link's `from` with that link's `to`. */
static slice replace_start(const cJSON *links, const char *from, const char *to, arena *memory, slice text)
{
    size_t longest = 0;
    slice folder = slice_of(NULL);
    for (const cJSON *item = json_first(links); item; item = item->next) {
        const size_t size = privacy_match_folder(text, slice_of(json_text(item, from)));
        const bool is_bare_drive = size == 2 && text.data[1] == ':' && !path_starts_with_drive(text);
        if (size > longest && !is_bare_drive && json_text(item, to)) {
            longest = size;
            folder = slice_of(json_text(item, to));
        }
    }
    if (!longest) {
        return text;
    }

    /* CMake does not take backslashes everywhere. */
    buf out = {0};
    folder.size -= folder.size && path_is_slash(folder.data[folder.size - 1]);
    if (slice_has(slice_head(text, longest + 1), "\\")) {
        buf_add(&out, folder);
    } else {
        path_add_with_slashes(&out, folder);
    }
    buf_add(&out, slice_from(text, longest));
    return slice_of(arena_take_buf(memory, &out));
}

slice links_resolve(const cJSON *links, arena *memory, slice text)
{
    /* The build folder's place may be in the tree, which may have a place of its own. */
    text = replace_start(links, "path", "real", memory, text);
    text = replace_start(links, "real", "place", memory, text);
    return replace_start(links, "real", "place", memory, text);
}
