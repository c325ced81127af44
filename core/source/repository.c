#include "core/source/repository.h"

#include "core/base/path.h"
#include "core/platform/platform.h"
#include "core/text/shell.h"

#include <string.h>

enum { LARGEST_GIT_FILE = 64 * 1024, SHARE_READ_WRITE_AND_DELETE = 7 };

const char *repository_git_path(arena *memory, slice path)
{
    char *copy = arena_alloc(memory, path.size + 1, 1);
    for (size_t i = 0; i < path.size; i++) {
        copy[i] = (char)(os_is_windows() && path.data[i] == '\\' ? '/' : path.data[i]);
    }
    return copy;
}

char *repository_path(const char *root, const char *name)
{
    buf path = {0};
    buf_printf(&path, "%s/%s", root, name);
    return buf_release(&path);
}

os_entry repository_stat(const char *root, const char *name)
{
    char *path = repository_path(root, name);
    const os_entry entry = os_look(path);
    free(path);
    return entry;
}

bool repository_is_root(const char *dir)
{
    const os_kind kind = repository_stat(dir, ".git").kind;
    return kind != OS_ABSENT && kind != OS_UNREADABLE;
}

bool repository_is_network_path(const char *path)
{
    return os_is_windows() && strspn(path, "/\\") >= 2;
}

bool repository_is_same_dir(const char *a, const char *b)
{
    char *full_a = os_full_path(a);
    char *full_b = os_full_path(b);
    const bool same = strcmp(full_a, full_b) == 0;
    free(full_a);
    free(full_b);
    return same;
}

static bool is_ceiling(const char *dir)
{
    bool found = false;
    for (slice rest = slice_of(os_env("GIT_CEILING_DIRECTORIES")); rest.size && !found;) {
        char *named = slice_copy(slice_split(&rest, os_is_windows() ? ';' : ':'));
        found = path_is_absolute(slice_of(named)) && !repository_is_network_path(named) &&
                repository_is_same_dir(named, dir);
        free(named);
    }
    return found;
}

/* libgit2's own search would skip a damaged repository, and find the one around it. */
char *repository_find_root(const char *dir)
{
    char *path = os_full_path(dir);
    while (!repository_is_root(path)) {
        char *slash = strrchr(path, os_is_windows() ? '\\' : '/');
        const bool has_parent = slash && slash[1];
        if (has_parent) {
            const bool is_top = slash == path + (os_is_windows() ? strlen("C:") : 0);
            slash[is_top] = '\0';
        }

        /* Above a share there is no folder, and asking for one would go to the network. */
        const bool is_server = repository_is_network_path(path) && !strchr(path + 2, '\\');
        if (!has_parent || is_server || is_ceiling(path)) {
            free(path);
            return NULL;
        }
    }
    return path;
}

/* NULL if .git is a file that names no folder, or that would lead us onto the network. */
static char *find_git_dir(const char *root)
{
    buf content = {0};
    char *dir = NULL;
    if (!os_read_file_in(root, ".git", LARGEST_GIT_FILE, &content)) {
        dir = repository_path(root, ".git");
    } else if (slice_starts(buf_slice(&content), "gitdir:")) {
        char *name = slice_copy(slice_trim(slice_from(buf_slice(&content), strlen("gitdir:"))));
        if (!repository_is_network_path(name) || repository_is_network_path(root)) {
            dir = path_join(root, name);
        }
        free(name);
    }
    buf_free(&content);
    return dir;
}

os_entry repository_stat_git_file(const char *root, const char *name)
{
    char *dir = find_git_dir(root);
    const os_entry entry = dir ? repository_stat(dir, name) : (os_entry){.kind = OS_ABSENT};
    free(dir);
    return entry;
}

static bool is_library_started;

static void start_library(void)
{
    /* None of these changes how a commit, a ref or the index is read. */
    static const char *harmless[] = {"partialclone", "preciousobjects", "worktreeconfig",
                                     "relativeworktrees"};
    git_libgit2_init();
    git_libgit2_opts(GIT_OPT_SET_EXTENSIONS, harmless, COUNT_OF(harmless));
    /* On Windows, git could otherwise neither delete nor rename a file that we have open. */
    git_libgit2_opts(GIT_OPT_SET_WINDOWS_SHAREMODE, (unsigned long)SHARE_READ_WRITE_AND_DELETE);
    /* Each object is read once, and git does not verify it either. A partial clone lacks some objects. */
    git_libgit2_opts(GIT_OPT_ENABLE_CACHING, 0);
    git_libgit2_opts(GIT_OPT_ENABLE_STRICT_HASH_VERIFICATION, 0);
    git_libgit2_opts(GIT_OPT_ENABLE_STRICT_OBJECT_CREATION, 0);
    /* libgit2 knows only some of the ways to set safe.directory, so is_trusted does this. */
    git_libgit2_opts(GIT_OPT_SET_OWNER_VALIDATION, 0);
}

const char *repository_error(void)
{
    const git_error *last = git_error_last();
    return last && last->message ? last->message : "no reason was given";
}

static bool is_trusted(arena *memory, const char *root, const char *git_dir)
{
    if (!os_has_other_owner(root) && !os_has_other_owner(arena_printf(memory, "%s/.git", root)) &&
        !os_has_other_owner(git_dir)) {
        return true;
    }
    variables env = {0};
    os_environment(&env);
    const bool is_allowed = safe_directory_allows(&env, root);
    variables_free(&env);
    return is_allowed;
}

static const char *describe_other_owner(arena *memory, const char *root)
{
    buf text = {0};
    buf_puts(&text, "it belongs to another user. If you trust that user, run `git config --global --add "
                    "safe.directory ");
    shell_add_word(&text, os_is_windows() ? SHELL_CMD : SHELL_POSIX,
                   slice_of(repository_git_path(memory, slice_of(root))));
    buf_putc(&text, '`');
    return arena_take_buf(memory, &text);
}

static void lease_git_file(repository *repo, os_lease **leases, const char *name)
{
    os_lease_take(leases, arena_printf(&repo->memory, "%s%s", git_repository_commondir(repo->git), name));
}

/* libgit2 maps these when it first needs them, and until the repository is closed. Only Windows minds. */
static void lease_packs(repository *repo)
{
    const char *packs = arena_printf(&repo->memory, "%sobjects/pack", git_repository_commondir(repo->git));
    os_name_list names = os_is_windows() ? os_list_dir(packs) : (os_name_list){0};
    for (size_t i = 0; i < names.count; i++) {
        const slice name = slice_of(names.items[i]);
        if (slice_ends(name, ".pack") || slice_ends(name, ".idx") || slice_is(name, "multi-pack-index")) {
            os_lease_take(&repo->leases, arena_printf(&repo->memory, "%s/%s", packs, names.items[i]));
        }
    }
    lease_git_file(repo, &repo->leases, "objects/info/commit-graph");
    os_name_list_free(&names);
}

/* Why it cannot be read, or NULL. */
static const char *open_checked(repository *repo, const char *root, const char *git_dir, bool checks_owner)
{
    if (checks_owner && !is_trusted(&repo->memory, root, git_dir)) {
        return describe_other_owner(&repo->memory, root);
    }

    os_lease_take(&repo->leases, arena_printf(&repo->memory, "%s/config", git_dir));
    const int result = git_repository_open_ext(&repo->git, root, GIT_REPOSITORY_OPEN_NO_SEARCH, NULL);
    const bool is_open = result == 0 && git_repository_config_snapshot(&repo->config, repo->git) == 0;
    os_lease_release(&repo->leases);
    if (result == GIT_ENOTFOUND) {
        return "its .git is damaged or unreadable, or points to a folder that does not exist";
    }
    if (!is_open) {
        return arena_printf(&repo->memory, "libgit2 says \"%s\"", repository_error());
    }
    if (git_repository_is_bare(repo->git) ||
        !repository_is_same_dir(git_repository_workdir(repo->git), root)) {
        return "it is bare, or its working tree is elsewhere";
    }
    lease_packs(repo);
    return NULL;
}

repository repository_open(const char *root, bool checks_owner)
{
    repository repo = {0};
    char *git_dir = find_git_dir(root);
    os_once(&is_library_started, start_library);
    repo.error =
        git_dir ? open_checked(&repo, root, git_dir, checks_owner) : "its .git file names no local folder";
    if (repo.error) {
        git_repository_free(repo.git);
        repo.git = NULL;
    }
    free(git_dir);
    return repo;
}

/* libgit2 would wait for ever on a pipe, and HEAD is read before the build starts. */
static bool is_pipe(const char *dir, const char *name)
{
    return repository_stat(dir, name).kind == OS_SPECIAL;
}

static git_repository *open_git_dir(const char *root)
{
    git_repository *repo = NULL;
    char *git_dir = find_git_dir(root);
    os_once(&is_library_started, start_library);
    if (git_dir && !is_pipe(git_dir, "config") && !is_pipe(git_dir, "packed-refs")) {
        git_repository_open_bare(&repo, git_dir);
    }
    free(git_dir);
    return repo;
}

repository repository_reopen(const char *root)
{
    repository repo = {.git = open_git_dir(root)};
    if (repo.git && git_repository_set_workdir(repo.git, root, false) == 0 &&
        git_repository_config_snapshot(&repo.config, repo.git) == 0) {
        lease_packs(&repo);
    } else {
        repository_close(&repo);
    }
    return repo;
}

void repository_close(repository *repo)
{
    git_config_free(repo->config);
    git_repository_free(repo->git);
    os_lease_release(&repo->leases);
    arena_free(&repo->memory);
    *repo = (repository){0};
}

const char *repository_find_commit(repository *repo, const char *revision)
{
    if (!repo->git || !revision || !revision[0]) {
        return NULL;
    }
    git_object *named = NULL;
    git_object *commit = NULL;
    os_lease *refs = NULL;
    lease_git_file(repo, &refs, "packed-refs");
    const bool found = git_revparse_single(&named, repo->git, revision) == 0 &&
                       git_object_peel(&commit, named, GIT_OBJECT_COMMIT) == 0;
    const char *hash = found ? arena_strdup(&repo->memory, git_oid_tostr_s(git_object_id(commit))) : NULL;
    os_lease_release(&refs);
    git_object_free(commit);
    git_object_free(named);
    return hash;
}

const char *repository_setting(const repository *repo, const char *format, ...)
{
    buf name = {0};
    BUF_PRINTF_REST(&name, format);
    const char *value = NULL;
    git_config_get_string(&value, repo->config, buf_text(&name));
    buf_free(&name);
    return value;
}

bool repository_flag(const repository *repo, const char *name, bool otherwise)
{
    int value = 0;
    return git_config_get_bool(&value, repo->config, name) == 0 ? value != 0 : otherwise;
}

head head_new(arena *memory, const char *commit, const char *branch)
{
    const char *hash = commit ? arena_printf(memory, "%.7s", commit) : "no commit";
    return (head){true, arena_strdup(memory, commit), arena_strdup(memory, branch),
                  .text = arena_printf(memory, "%s (%s)", hash, branch ? branch : "detached")};
}

/* `branch` is the full name of the ref that HEAD names, or NULL. */
static head resolve_head(arena *memory, repository *repo, const char *branch)
{
    const char *common = git_repository_commondir(repo->git);
    if (branch && is_pipe(common, branch)) {
        return (head){0};
    }

    git_oid id;
    lease_git_file(repo, &repo->leases, "packed-refs");
    const int result = git_reference_name_to_id(&id, repo->git, "HEAD");
    if (result != 0 && result != GIT_ENOTFOUND) {
        return (head){0};
    }

    slice name = slice_of(branch);
    slice_take(&name, "refs/heads/");
    head h = head_new(memory, result == 0 ? git_oid_tostr_s(&id) : NULL, branch ? name.data : NULL);
    const int64_t set_ns = repository_stat(git_repository_path(repo->git), "HEAD").ctime_ns;
    const int64_t moved_ns = branch ? repository_stat(common, branch).ctime_ns : 0;
    h.written_ns = MAX_OF(set_ns, moved_ns);
    return h;
}

head head_read(arena *memory, const char *root)
{
    repository repo = {.git = open_git_dir(root)};
    git_reference *ref = NULL;
    const bool has_head = repo.git && git_reference_lookup(&ref, repo.git, "HEAD") == 0;
    const head h = has_head ? resolve_head(memory, &repo, git_reference_symbolic_target(ref)) : (head){0};
    git_reference_free(ref);
    repository_close(&repo);
    return h;
}

bool head_is_at(const head *h, const char *commit)
{
    return h->is_known && slice_equal(slice_of(h->commit), slice_of(commit));
}
