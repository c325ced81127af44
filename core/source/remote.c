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

/* The NAME of the first setting SECTION.NAME.KEY that has the value, or that exists if `value` is NULL. */
static const char *find_name(arena *memory, const git_config *config, const char *section, const char *key,
                             const char *value)
{
    const char *found = NULL;
    git_config_iterator *entries = NULL;
    git_config_iterator_new(&entries, config);
    for (git_config_entry *entry; entries && !found && git_config_next(&entry, entries) == 0;) {
        slice name = slice_of(entry->name);
        if (slice_take(&name, section) && slice_ends(name, key) &&
            (!value || slice_is(slice_of(entry->value), value))) {
            found = arena_copy(memory, slice_head(name, name.size - strlen(key)));
        }
    }
    git_config_iterator_free(entries);
    return found;
}

const char *remote_name(repository *repo, const char *branch)
{
    const char *name = branch ? repository_setting(repo, "branch.%s.remote", branch) : NULL;
    if (!name || !repository_setting(repo, "remote.%s.url", name)) {
        const bool has_origin = repository_setting(repo, "remote.origin.url") != NULL;
        name = has_origin ? "origin" : find_name(&repo->memory, repo->config, "remote.", ".url", NULL);
    }
    return name;
}

/* Appends the URL as the longest `url.BASE.insteadOf` that it starts with makes it. */
static void add_expanded(const git_config *config, slice url, buf *out)
{
    size_t longest = 0;
    git_config_iterator *entries = NULL;
    git_config_iterator_new(&entries, config);
    for (git_config_entry *entry; entries && git_config_next(&entry, entries) == 0;) {
        slice base = slice_of(entry->name);
        const slice alias = slice_of(entry->value);
        if (slice_ends(base, ".insteadof") && slice_take(&base, "url.") && alias.size > longest &&
            slice_starts(url, alias.data)) {
            longest = alias.size;
            buf_clear(out);
            buf_add(out, slice_head(base, slice_find_last(base, '.')));
        }
    }
    git_config_iterator_free(entries);
    buf_add(out, slice_from(url, longest));
}

const char *remote_url(arena *memory, repository *repo, const char *name)
{
    /* Only an alias is expanded. insteadOf may turn a whole address into a mirror that nobody else has. */
    const slice url = slice_of(name ? repository_setting(repo, "remote.%s.url", name) : NULL);
    buf whole = {0};
    if (!url.size || slice_has(url, "://") || slice_has(url, "@") || path_is_absolute(url)) {
        buf_add(&whole, url);
    } else {
        add_expanded(repo->config, url, &whole);
    }

    buf public_url = {0};
    remote_add_public_url(buf_slice(&whole), &public_url);
    buf_free(&whole);
    return arena_take_buf(memory, &public_url);
}

bool remote_skips_submodule(repository *repo, const char *path)
{
    /* libgit2 would follow an include, as git does not in this file, and it could name a network path. */
    const char *file = arena_printf(&repo->memory, "%s.gitmodules", git_repository_workdir(repo->git));
    buf content = {0};
    git_config *modules = NULL;
    const char *name = NULL;
    if (os_look(file).kind == OS_PLAIN_FILE && os_read_file(file, LARGEST_GITMODULES, &content, NULL) &&
        slice_find_folded(buf_slice(&content), slice_of("[include")) == SLICE_NOT_FOUND &&
        git_config_open_ondisk(&modules, file) == 0) {
        name = find_name(&repo->memory, modules, "submodule.", ".path", path);
    }

    git_buf update = {0};
    const char *key = name ? arena_printf(&repo->memory, "submodule.%s.update", name) : NULL;
    if (key && git_config_get_string_buf(&update, repo->config, key) != 0) {
        git_config_get_string_buf(&update, modules, key);
    }
    const bool skips = slice_is(slice_of(update.ptr), "none");
    git_buf_dispose(&update);
    git_config_free(modules);
    buf_free(&content);
    return skips;
}
