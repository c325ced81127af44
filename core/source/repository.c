#include "core/source/repository.h"

#include "core/base/path.h"
#include "core/source/pin.h"

#include <string.h>

enum { LONGEST_SHALLOW_WALK = 1000 };

static int note_trust(const git_config_entry *entry, void *trusts_all)
{
    bool *trusts = trusts_all;
    *trusts = slice_is(slice_of(entry->value), "*") || (*trusts && slice_of(entry->value).size);
    return 0;
}

static void start_library(void)
{
    /* None of these changes how a commit, a ref or the index is read. */
    static const char *harmless[] = {"partialclone", "preciousobjects", "worktreeconfig",
                                     "relativeworktrees"};
    enum { SHARE_READ_WRITE_AND_DELETE = 7 };
    git_libgit2_init();
    /* On Windows, git could otherwise neither delete nor rename a file that we have open. */
    git_libgit2_opts(GIT_OPT_SET_WINDOWS_SHAREMODE, (unsigned long)SHARE_READ_WRITE_AND_DELETE);
    git_libgit2_opts(GIT_OPT_SET_EXTENSIONS, harmless, COUNT_OF(harmless));
    /* Each object is read once, and git does not verify those that it reads either. */
    git_libgit2_opts(GIT_OPT_ENABLE_CACHING, 0);
    git_libgit2_opts(GIT_OPT_ENABLE_STRICT_HASH_VERIFICATION, 0);
    /* libgit2 1.5 does not know that "*" stands for every folder. */
    git_config *config = NULL;
    bool trusts_all = false;
    if (git_config_open_default(&config) == 0) {
        git_config_get_multivar_foreach(config, "safe.directory", NULL, note_trust, &trusts_all);
    }
    git_config_free(config);
    if (trusts_all) {
        git_libgit2_opts(GIT_OPT_SET_OWNER_VALIDATION, 0);
    }
}

const char *repository_error(void)
{
    const git_error *last = git_error_last();
    return last && last->message ? last->message : "no reason was given";
}

static bool works_in(git_repository *repo, const char *root)
{
    const char *workdir = git_repository_workdir(repo);
    char *theirs = workdir ? os_full_path(workdir) : NULL;
    char *ours = os_full_path(root);
    const bool same = theirs && strcmp(theirs, ours) == 0;
    free(ours);
    free(theirs);
    return same;
}

static void lease_in(os_lease **leases, const char *dir, const char *name)
{
    char *path = path_join(dir, name);
    os_lease_take(leases, path);
    free(path);
}

/* libgit2 maps these when it first needs them, and until the repository is closed. Only Windows minds. */
static void lease_packs(git_repository *repo, os_lease **leases)
{
    const char *common = git_repository_commondir(repo);
    char *packs = path_join(common, "objects/pack");
    os_name_list names = os_is_windows() ? os_list_dir(packs) : (os_name_list){0};
    for (size_t i = 0; i < names.count; i++) {
        const slice name = slice_of(names.items[i]);
        if (slice_ends(name, ".pack") || slice_ends(name, ".idx") || slice_is(name, "multi-pack-index")) {
            lease_in(leases, packs, names.items[i]);
        }
    }
    lease_in(leases, common, "objects/info/commit-graph");
    os_name_list_free(&names);
    free(packs);
}

git_repository *repository_open(const char *root, os_lease **leases, buf *error)
{
    static bool started;
    char *git_dir = head_git_dir(root);
    if (!git_dir) {
        buf_puts(error, "its .git file names no local folder");
        return NULL;
    }
    os_once(&started, start_library);

    git_repository *repo = NULL;
    os_lease *settings = NULL;
    lease_in(&settings, git_dir, "config");
    const int result = git_repository_open_ext(&repo, root, GIT_REPOSITORY_OPEN_NO_SEARCH, NULL);
    os_lease_release(&settings);
    free(git_dir);

    if (result == GIT_EOWNER) {
        buf_puts(error, "it belongs to another user, and git's safe.directory setting does not name it");
    } else if (result == GIT_ENOTFOUND) {
        buf_puts(error, "its .git is damaged, or points to a folder that has gone");
    } else if (result != 0) {
        buf_printf(error, "libgit2 says \"%s\"", repository_error());
    } else if (!works_in(repo, root)) {
        buf_puts(error, "it is bare, or its working tree is elsewhere");
        git_repository_free(repo);
        repo = NULL;
    } else {
        lease_packs(repo, leases);
    }
    return repo;
}

void repository_close(git_repository *repo, os_lease **leases)
{
    git_repository_free(repo);
    os_lease_release(leases);
}

git_index *repository_index(git_repository *repo)
{
    git_index *index = NULL;
    os_lease *lease = NULL;
    lease_in(&lease, git_repository_path(repo), "index");
    git_repository_index(&index, repo);
    os_lease_release(&lease);
    /* This gives up only our share in it. */
    git_index_free(index);
    return index;
}

commit_text repository_hash(const git_oid *id)
{
    commit_text hash;
    git_oid_tostr(hash.text, sizeof hash.text, id);
    return hash;
}

git_commit *repository_commit(git_repository *repo, const char *revision)
{
    git_object *named = NULL;
    git_object *commit = NULL;
    os_lease *refs = NULL;
    lease_in(&refs, git_repository_commondir(repo), "packed-refs");
    if (revision && revision[0] && git_revparse_single(&named, repo, revision) == 0) {
        git_object_peel(&commit, named, GIT_OBJECT_COMMIT);
    }
    os_lease_release(&refs);
    git_object_free(named);
    return (git_commit *)commit;
}

bool repository_setting(git_repository *repo, const char *name, buf *value)
{
    git_config *config = NULL;
    git_config_entry *entry = NULL;
    const bool found =
        git_repository_config(&config, repo) == 0 && git_config_get_entry(&entry, config, name) == 0;
    if (found) {
        buf_puts(value, entry->value ? entry->value : "true");
        git_config_entry_free(entry);
    }
    git_config_free(config);
    return found;
}

bool repository_flag(git_repository *repo, const char *name, bool otherwise)
{
    buf text = {0};
    int value = 0;
    const bool is_set =
        repository_setting(repo, name, &text) && git_config_parse_bool(&value, buf_text(&text)) == 0;
    buf_free(&text);
    return is_set ? value != 0 : otherwise;
}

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

void repository_add_public_url(slice url, buf *out)
{
    const size_t scheme = slice_find(url, slice_of("://"));
    const bool has_scheme = scheme != SLICE_NOT_FOUND;
    const size_t start = has_scheme ? scheme + strlen("://") : 0;
    slice rest = slice_from(url, start);
    const size_t slash = MIN_OF(slice_find(rest, slice_of("/")), slice_find(rest, slice_of("\\")));
    const size_t at = slice_find_last(slice_head(rest, has_scheme ? authority_size(rest) : slash), '@');
    buf_add(out, slice_head(url, start));
    if (at != SLICE_NOT_FOUND && !slice_is(slice_head(rest, at), "git")) {
        rest = slice_from(rest, at + 1);
    }
    if (has_scheme) {
        rest = slice_head(rest, MIN_OF(slice_find(rest, slice_of("?")), slice_find(rest, slice_of("#"))));
    }
    buf_add(out, rest);
}

/* A search for SECTION.NAME.KEY. libgit2's own calls for remotes and submodules match regular expressions,
 * and 1.5 leaks 20 KB for each setting that does not match. */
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

/* A whole address is kept as it is written: insteadOf may turn it into a mirror that nobody else has. Only
 * what may be an alias is looked up, which in libgit2 1.5 leaks a little memory. */
static bool add_url_of(git_repository *repo, const char *name, buf *out)
{
    git_remote *remote = NULL;
    buf key = {0};
    buf written = {0};
    buf_printf(&key, "remote.%s.url", name);
    const char *url = repository_setting(repo, buf_text(&key), &written) ? buf_text(&written) : NULL;
    const slice text = slice_of(url);
    const bool is_whole = slice_has(text, "://") || slice_has(text, "@") || path_is_absolute(text);
    if (url && !is_whole && git_remote_lookup(&remote, repo, name) == 0) {
        url = git_remote_url(remote);
    }
    repository_add_public_url(slice_of(url), out);
    git_remote_free(remote);
    buf_free(&written);
    buf_free(&key);
    return url != NULL;
}

void repository_add_remote(git_repository *repo, const char *branch, buf *out)
{
    buf key = {0};
    buf name = {0};
    git_config *config = NULL;
    config_search first = {"remote.", ".url", .value = NULL};
    buf_printf(&key, "branch.%s.remote", branch ? branch : "");
    const bool follows = branch && repository_setting(repo, buf_text(&key), &name);
    if (!(follows && add_url_of(repo, buf_text(&name), out)) && !add_url_of(repo, "origin", out) &&
        git_repository_config(&config, repo) == 0 && git_config_foreach(config, note_name, &first) > 0) {
        add_url_of(repo, buf_text(&first.name), out);
    }
    git_config_free(config);
    buf_free(&first.name);
    buf_free(&name);
    buf_free(&key);
}

/* libgit2 would follow an include, as git does not in this file, and it could name a network path. */
static git_config *open_modules(git_repository *repo)
{
    enum { LARGEST = 4 * 1024 * 1024 };
    char *path = head_path(git_repository_workdir(repo), ".gitmodules");
    buf content = {0};
    git_config *modules = NULL;
    if (os_look(path).kind == OS_PLAIN_FILE && os_read_file(path, LARGEST, &content, NULL) &&
        slice_find_folded(buf_slice(&content), slice_of("[include")) == SLICE_NOT_FOUND) {
        git_config_open_ondisk(&modules, path);
    }
    buf_free(&content);
    free(path);
    return modules;
}

bool repository_skips_submodule(git_repository *repo, const char *path)
{
    git_config *modules = open_modules(repo);
    git_config_entry *entry = NULL;
    config_search search = {"submodule.", ".path", .value = path};
    buf key = {0};
    buf update = {0};
    if (modules && git_config_foreach(modules, note_name, &search) > 0) {
        buf_printf(&key, "submodule.%s.update", buf_text(&search.name));
        if (!repository_setting(repo, buf_text(&key), &update) &&
            git_config_get_entry(&entry, modules, buf_text(&key)) == 0) {
            buf_puts(&update, entry->value ? entry->value : "");
            git_config_entry_free(entry);
        }
    }
    const bool skips = slice_is(buf_slice(&update), "none");
    buf_free(&update);
    buf_free(&key);
    buf_free(&search.name);
    git_config_free(modules);
    return skips;
}

static bool describe(git_commit *commit, bool exactly, buf *out)
{
    git_describe_options options;
    git_describe_options_init(&options, GIT_DESCRIBE_OPTIONS_VERSION);
    options.describe_strategy = GIT_DESCRIBE_TAGS;
    options.max_candidates_tags = exactly ? 0 : options.max_candidates_tags;
    git_describe_result *result = NULL;
    git_buf text = {0};
    const bool found = git_describe_commit(&result, (git_object *)commit, &options) == 0 &&
                       git_describe_format(&text, result, NULL) == 0;
    buf_puts(out, found ? text.ptr : "");
    git_buf_dispose(&text);
    git_describe_result_free(result);
    return found;
}

typedef VEC(git_oid) commit_list;

static bool is_among(const commit_list *all, const git_oid *id)
{
    for (size_t i = 0; i < all->count; i++) {
        if (git_oid_equal(&all->items[i], id)) {
            return true;
        }
    }
    return false;
}

/* The commit and its ancestors, nearest first. Before 1.7, libgit2's own walks fail, and leak, where a
 * shallow clone's history ends. */
static commit_list list_history(git_repository *repo, const git_oid *start)
{
    commit_list all = {0};
    VEC_PUSH(&all, *start);
    for (size_t i = 0; i < all.count && all.count < LONGEST_SHALLOW_WALK; i++) {
        git_commit *commit = NULL;
        git_commit_lookup(&commit, repo, &all.items[i]);
        for (unsigned n = 0; commit && n < git_commit_parentcount(commit); n++) {
            git_commit *parent = NULL;
            if (git_commit_parent(&parent, commit, n) == 0 && !is_among(&all, git_commit_id(parent))) {
                VEC_PUSH(&all, *git_commit_id(parent));
            }
            git_commit_free(parent);
        }
        git_commit_free(commit);
    }
    return all;
}

static void describe_shallow(git_repository *repo, const git_oid *id, buf *out)
{
    commit_list all = list_history(repo, id);
    bool found = false;
    for (size_t i = 1; i < all.count && !found; i++) {
        git_commit *commit = NULL;
        found = git_commit_lookup(&commit, repo, &all.items[i]) == 0 && describe(commit, true, out);
        if (found) {
            commit_list older = list_history(repo, &all.items[i]);
            /* In a list that was cut short, the distance is its place there. */
            buf_printf(out, "-%zu-g%.7s", all.count < LONGEST_SHALLOW_WALK ? all.count - older.count : i,
                       repository_hash(id).text);
            VEC_FREE(&older);
        }
        git_commit_free(commit);
    }
    VEC_FREE(&all);
}

void repository_add_tag(git_repository *repo, const char *commit, buf *out)
{
    git_commit *at = repository_commit(repo, commit);
    if (at && !describe(at, false, out) && git_repository_is_shallow(repo) == 1) {
        describe_shallow(repo, git_commit_id(at), out);
    }
    git_commit_free(at);
}

static void add_commit(git_repository *repo, const git_oid *id, buf *lines)
{
    git_commit *commit = NULL;
    const char *subject = git_commit_lookup(&commit, repo, id) == 0 ? git_commit_summary(commit) : NULL;
    buf_printf(lines, "%.7s %s\n", repository_hash(id).text, subject ? subject : "");
    git_commit_free(commit);
}

static int64_t walk_between(git_repository *repo, const git_oid *from, const git_oid *to, size_t most,
                            buf *lines)
{
    git_revwalk *walk = NULL;
    int result = git_revwalk_new(&walk, repo) ||
                 git_revwalk_sorting(walk, GIT_SORT_TOPOLOGICAL | GIT_SORT_TIME) ||
                 git_revwalk_push(walk, to) || git_revwalk_hide(walk, from);
    size_t count = 0;
    for (git_oid id; result == 0 && (result = git_revwalk_next(&id, walk)) == 0; count++) {
        if (count < most) {
            add_commit(repo, &id, lines);
        }
    }
    git_revwalk_free(walk);
    return result == GIT_ITEROVER ? (int64_t)count : UNKNOWN;
}

/* Unknown unless the two histories meet in what the clone has. */
static int64_t step_between(git_repository *repo, const git_oid *from, const git_oid *to, size_t most,
                            buf *lines)
{
    commit_list older = list_history(repo, from);
    commit_list newer = list_history(repo, to);
    size_t count = 0;
    for (size_t i = 0; i < newer.count; i++) {
        if (!is_among(&older, &newer.items[i]) && count++ < most) {
            add_commit(repo, &newer.items[i], lines);
        }
    }
    const bool meet = count < newer.count;
    VEC_FREE(&newer);
    VEC_FREE(&older);
    return meet ? (int64_t)count : UNKNOWN;
}

int64_t pin_add_commits(const char *root, const char *from, const char *to, size_t most, buf *lines)
{
    buf found = {0};
    os_lease *leases = NULL;
    /* The folder is one that a stored run names, and that run may be a stranger's. */
    git_repository *repo =
        root && !head_is_network_path(root) ? repository_open(root, &leases, &found) : NULL;
    git_commit *older = repo ? repository_commit(repo, from) : NULL;
    git_commit *newer = older ? repository_commit(repo, to) : NULL;
    const bool is_shallow = newer && git_repository_is_shallow(repo) == 1;
    const int64_t count = !newer ? UNKNOWN
                                 : (is_shallow ? step_between : walk_between)(
                                       repo, git_commit_id(older), git_commit_id(newer), most, &found);
    buf_puts(lines, count == UNKNOWN ? "" : buf_text(&found));
    git_commit_free(newer);
    git_commit_free(older);
    repository_close(repo, &leases);
    buf_free(&found);
    return count;
}
