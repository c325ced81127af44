#include "core/source/repository.h"

#include "core/base/path.h"
#include "core/platform/owner.h"
#include "core/text/shell.h"

#include <string.h>

enum { LARGEST_GIT_FILE = 64 * 1024, SHARE_READ_WRITE_AND_DELETE = 7 };

void repository_add_git_path(buf *out, slice path)
{
    if (os_is_windows()) {
        path_add_with_slashes(out, path);
    } else {
        buf_add(out, path);
    }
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

static bool is_ceiling(const char *dir)
{
    bool found = false;
    for (slice rest = slice_of(os_env("GIT_CEILING_DIRECTORIES")); rest.size && !found;) {
        char *named = slice_copy(slice_split(&rest, os_is_windows() ? ';' : ':'));
        if (path_is_absolute(slice_of(named)) && !repository_is_network_path(named)) {
            char *full = os_full_path(named);
            found = strcmp(full, dir) == 0;
            free(full);
        }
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
    /* libgit2 knows only some of the ways to set safe.directory, so check_owner does this. */
    git_libgit2_opts(GIT_OPT_SET_OWNER_VALIDATION, 0);
}

const char *repository_error(void)
{
    const git_error *last = git_error_last();
    return last && last->message ? last->message : "no reason was given";
}

static bool check_owner(const char *root, const char *git_dir, buf *error)
{
    char *dot_git = repository_path(root, ".git");
    bool is_allowed =
        !os_has_other_owner(root) && !os_has_other_owner(dot_git) && !os_has_other_owner(git_dir);
    free(dot_git);
    if (!is_allowed) {
        variables env = {0};
        os_environment(&env);
        is_allowed = safe_directory_allows(&env, root);
        variables_free(&env);
    }

    if (!is_allowed) {
        buf path = {0};
        repository_add_git_path(&path, slice_of(root));
        buf_puts(error, "it belongs to another user. If you trust that user, run `git config --global --add "
                        "safe.directory ");
        shell_add_word(error, os_is_windows() ? SHELL_CMD : SHELL_POSIX, buf_slice(&path));
        buf_putc(error, '`');
        buf_free(&path);
    }
    return is_allowed;
}

static void lease_in(os_lease **leases, const char *dir, const char *name)
{
    char *path = path_join(dir, name);
    os_lease_take(leases, path);
    free(path);
}

/* libgit2 maps these when it first needs them, and until the repository is closed. Only Windows minds. */
static void lease_packs(repository *repo)
{
    const char *common = git_repository_commondir(repo->git);
    char *packs = path_join(common, "objects/pack");
    os_name_list names = os_is_windows() ? os_list_dir(packs) : (os_name_list){0};
    for (size_t i = 0; i < names.count; i++) {
        const slice name = slice_of(names.items[i]);
        if (slice_ends(name, ".pack") || slice_ends(name, ".idx") || slice_is(name, "multi-pack-index")) {
            lease_in(&repo->leases, packs, names.items[i]);
        }
    }
    lease_in(&repo->leases, common, "objects/info/commit-graph");
    os_name_list_free(&names);
    free(packs);
}

static bool works_in(git_repository *repo, const char *root)
{
    if (git_repository_is_bare(repo)) {
        return false;
    }
    char *theirs = os_full_path(git_repository_workdir(repo));
    char *ours = os_full_path(root);
    const bool same = strcmp(theirs, ours) == 0;
    free(ours);
    free(theirs);
    return same;
}

repository repository_open(const char *root, bool checks_owner)
{
    repository repo = {0};
    char *git_dir = find_git_dir(root);
    os_once(&is_library_started, start_library);
    if (!git_dir) {
        buf_puts(&repo.error, "its .git file names no local folder");
    } else if (!checks_owner || check_owner(root, git_dir, &repo.error)) {
        lease_in(&repo.leases, git_dir, "config");
        const int result = git_repository_open_ext(&repo.git, root, GIT_REPOSITORY_OPEN_NO_SEARCH, NULL);
        os_lease_release(&repo.leases);
        if (result == GIT_ENOTFOUND) {
            buf_puts(&repo.error,
                     "its .git is damaged or unreadable, or points to a folder that does not exist");
        } else if (result != 0) {
            buf_printf(&repo.error, "libgit2 says \"%s\"", repository_error());
        } else if (!works_in(repo.git, root)) {
            repository_close(&repo);
            buf_puts(&repo.error, "it is bare, or its working tree is elsewhere");
        } else {
            lease_packs(&repo);
        }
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
    if (repo.git && git_repository_set_workdir(repo.git, root, false) == 0) {
        lease_packs(&repo);
    } else {
        repository_close(&repo);
    }
    return repo;
}

void repository_close(repository *repo)
{
    git_repository_free(repo->git);
    repo->git = NULL;
    os_lease_release(&repo->leases);
    buf_free(&repo->error);
}

bool repository_find_commit(git_repository *repo, const char *revision, git_oid *id)
{
    if (!repo || !revision || !revision[0]) {
        return false;
    }
    git_object *named = NULL;
    git_object *commit = NULL;
    os_lease *refs = NULL;
    lease_in(&refs, git_repository_commondir(repo), "packed-refs");
    const bool found = git_revparse_single(&named, repo, revision) == 0 &&
                       git_object_peel(&commit, named, GIT_OBJECT_COMMIT) == 0;
    if (found) {
        *id = *git_object_id(commit);
    }
    os_lease_release(&refs);
    git_object_free(commit);
    git_object_free(named);
    return found;
}

bool repository_setting(git_repository *repo, const char *name, buf *value)
{
    git_config *config = NULL;
    git_buf text = {0};
    const bool found =
        git_repository_config(&config, repo) == 0 && git_config_get_string_buf(&text, config, name) == 0;
    buf_add(value, (slice){text.ptr, text.size});
    git_buf_dispose(&text);
    git_config_free(config);
    return found;
}

bool repository_flag(git_repository *repo, const char *name, bool otherwise)
{
    git_config *config = NULL;
    int value = 0;
    const bool found =
        git_repository_config(&config, repo) == 0 && git_config_get_bool(&value, config, name) == 0;
    git_config_free(config);
    return found ? value != 0 : otherwise;
}

/* `branch` is the full name of the ref that HEAD names, or NULL. */
static head resolve_head(git_repository *repo, const char *branch, arena *memory)
{
    const char *common = git_repository_commondir(repo);
    if (branch && is_pipe(common, branch)) {
        return (head){0};
    }

    git_oid id;
    os_lease *refs = NULL;
    lease_in(&refs, common, "packed-refs");
    const int result = git_reference_name_to_id(&id, repo, "HEAD");
    os_lease_release(&refs);
    if (result != 0 && result != GIT_ENOTFOUND) {
        return (head){0};
    }

    head h = {true, result == 0 ? arena_strdup(memory, git_oid_tostr_s(&id)) : NULL,
              .written_ns = repository_stat(git_repository_path(repo), "HEAD").ctime_ns};
    if (branch) {
        const int64_t moved_ns = repository_stat(common, branch).ctime_ns;
        slice name = slice_of(branch);
        slice_take(&name, "refs/heads/");
        h.branch = arena_copy(memory, name);
        h.written_ns = MAX_OF(h.written_ns, moved_ns);
    }
    return h;
}

head head_read(const char *root, arena *memory)
{
    head h = {0};
    git_repository *repo = open_git_dir(root);
    git_reference *ref = NULL;
    if (repo && git_reference_lookup(&ref, repo, "HEAD") == 0) {
        h = resolve_head(repo, git_reference_symbolic_target(ref), memory);
    }
    git_reference_free(ref);
    git_repository_free(repo);
    return h;
}

bool head_is_at(const head *h, const char *commit)
{
    return h->is_known && slice_equal(slice_of(h->commit), slice_of(commit));
}

void head_add_text(const head *h, buf *out)
{
    buf_add(out, h->commit ? slice_head(slice_of(h->commit), 7) : slice_of("no commit"));
    buf_printf(out, " (%s)", h->branch ? h->branch : "detached");
}
