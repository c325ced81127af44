/* Where a repository and its submodules are fetched from. libgit2's own calls for this match regular
 * expressions, and version 1.5 leaks 20 KB for each setting that does not match, so they are avoided. */
#include "core/base/path.h"
#include "core/source/repository.h"

#include <string.h>

enum { LARGEST_GITMODULES = 4 * 1024 * 1024 };

/* How much of a URL, after its scheme, may be the user and the host. */
static size_t authority_size(slice rest)
{
    slice port = rest;
    const slice authority = slice_split(&port, '/');
    const size_t colon = slice_find_last(authority, ':');
    int64_t number;
    port = slice_from(authority, colon + 1);

    /* A password may hold a slash that should have been escaped. */
    const bool is_cut = colon != SLICE_NOT_FOUND && !slice_ends(authority, "]") &&
                        !(slice_take_number(&port, &number) && port.size == 0);
    return is_cut ? rest.size : authority.size;
}

void remote_add_public_url(slice url, buf *out)
{
    const size_t scheme = slice_find(url, slice_of("://"));
    const bool has_scheme = scheme != SLICE_NOT_FOUND;
    const size_t start = has_scheme ? scheme + strlen("://") : 0;
    slice rest = slice_from(url, start);
    buf_add(out, slice_head(url, start));

    const size_t slash = MIN_OF(slice_find(rest, slice_of("/")), slice_find(rest, slice_of("\\")));
    const size_t at = slice_find_last(slice_head(rest, has_scheme ? authority_size(rest) : slash), '@');
    if (at != SLICE_NOT_FOUND && !slice_is(slice_head(rest, at), "git")) {
        rest = slice_from(rest, at + 1);
    }
    if (has_scheme) {
        rest = slice_head(rest, MIN_OF(slice_find(rest, slice_of("?")), slice_find(rest, slice_of("#"))));
    }
    buf_add(out, rest);
}

/* Finds the NAME of the first setting SECTION.NAME.KEY that has the value. */
typedef struct {
    const char *section;
    const char *key;
    const char *value; /* NULL for any */
    buf name;
} config_search;

static int note_name(const git_config_entry *entry, void *context)
{
    config_search *search = context;
    slice name = slice_of(entry->name);
    if (slice_take(&name, search->section) && slice_ends(name, search->key) &&
        (!search->value || slice_is(slice_of(entry->value), search->value))) {
        buf_add(&search->name, slice_head(name, name.size - strlen(search->key)));
    }
    return search->name.size > 0;
}

/* Only an alias is expanded. insteadOf may turn a whole address into a mirror that nobody else has. */
static bool add_url_of(git_repository *repo, const char *name, buf *out)
{
    buf key = {0};
    buf written = {0};
    buf_printf(&key, "remote.%s.url", name);
    const bool exists = repository_setting(repo, buf_text(&key), &written);

    slice url = buf_slice(&written);
    git_remote *remote = NULL;
    const bool is_whole = slice_has(url, "://") || slice_has(url, "@") || path_is_absolute(url);
    if (exists && !is_whole && git_remote_lookup(&remote, repo, name) == 0) {
        url = slice_of(git_remote_url(remote));
    }
    remote_add_public_url(url, out);

    git_remote_free(remote);
    buf_free(&written);
    buf_free(&key);
    return exists;
}

void remote_add_url(git_repository *repo, const char *branch, buf *out)
{
    buf key = {0};
    buf upstream = {0};
    buf_printf(&key, "branch.%s.remote", branch ? branch : "");
    repository_setting(repo, buf_text(&key), &upstream);

    git_config *config = NULL;
    config_search first = {"remote.", ".url", .value = NULL};
    if (git_repository_config(&config, repo) == 0) {
        git_config_foreach(config, note_name, &first);
    }

    if (!add_url_of(repo, buf_text(&upstream), out) && !add_url_of(repo, "origin", out)) {
        add_url_of(repo, buf_text(&first.name), out);
    }
    git_config_free(config);
    buf_free(&first.name);
    buf_free(&upstream);
    buf_free(&key);
}

/* libgit2 would follow an include, as git does not in this file, and it could name a network path. */
static git_config *open_gitmodules(git_repository *repo)
{
    char *path = repository_path(git_repository_workdir(repo), ".gitmodules");
    buf content = {0};
    git_config *modules = NULL;
    if (os_look(path).kind == OS_PLAIN_FILE && os_read_file(path, LARGEST_GITMODULES, &content, NULL) &&
        slice_find_folded(buf_slice(&content), slice_of("[include")) == SLICE_NOT_FOUND) {
        git_config_open_ondisk(&modules, path);
    }
    buf_free(&content);
    free(path);
    return modules;
}

bool remote_skips_submodule(git_repository *repo, const char *path)
{
    git_config *modules = open_gitmodules(repo);
    config_search search = {"submodule.", ".path", .value = path};
    buf key = {0};
    buf local = {0};
    git_buf shared = {0};
    if (modules && git_config_foreach(modules, note_name, &search) > 0) {
        buf_printf(&key, "submodule.%s.update", buf_text(&search.name));
        if (!repository_setting(repo, buf_text(&key), &local)) {
            git_config_get_string_buf(&shared, modules, buf_text(&key));
        }
    }

    const bool skips = slice_is(buf_slice(&local), "none") || slice_is(slice_of(shared.ptr), "none");
    git_buf_dispose(&shared);
    buf_free(&local);
    buf_free(&key);
    buf_free(&search.name);
    git_config_free(modules);
    return skips;
}
