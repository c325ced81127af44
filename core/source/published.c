#include "core/source/published.h"

#include "core/base/path.h"
#include "core/text/pattern.h"

#include <string.h>

enum { LARGEST_GIT_LIST = 16 * 1024 * 1024 };

#define REMOTE_REFS "refs/remotes/"

static uint64_t key_of(const git_oid *id)
{
    return slice_hash((slice){(const char *)id->id, sizeof id->id});
}

static void mark(published *p, const git_oid *id, uint32_t source)
{
    if (source != NO_INDEX) {
        commit_walk_mark(&p->walk, id, UINT64_C(1) << source);
    }
}

/* FETCH_HEAD has a URL without its ".git" and its user. */
static slice bare_url(slice url)
{
    url.size -= slice_ends(url, "/");
    url.size -= slice_ends(url, ".git") ? strlen(".git") : 0;
    const size_t scheme = slice_find(url, slice_of("://"));
    url = slice_from(url, scheme == SLICE_NOT_FOUND ? 0 : scheme + strlen("://"));
    slice_take(&url, "git@");
    return url;
}

static bool is_folder(slice url)
{
    return !slice_has(url, ":") || path_is_absolute(url) || slice_starts(url, "file:");
}

/* NO_INDEX for a folder, which is of no use to others, unless the checkout's own remote is one too. */
static uint32_t source_of_url(published *p, slice url)
{
    buf text = {0};
    remote_add_public_url(url, &text);
    const slice public_url = slice_of(arena_take_buf(&p->repo->memory, &text));
    for (uint32_t i = SOURCE_OWN_REMOTE; i < SOURCE_UNNAMED && public_url.size; i++) {
        if (!p->urls[i]) {
            if (is_folder(public_url) && !is_folder(slice_of(p->remote))) {
                break;
            }
            p->urls[i] = public_url.data;
            p->has_other_remotes = true;
        }
        if (slice_equal(bare_url(slice_of(p->urls[i])), bare_url(public_url))) {
            return i;
        }
    }
    return NO_INDEX;
}

/* NULL unless the word is the name of a remote. */
static const char *url_of_name(published *p, slice name)
{
    return remote_url(&p->repo->memory, p->repo, arena_copy(&p->repo->memory, name));
}

/* `name` is "REMOTE/BRANCH", and either may hold slashes. */
static uint32_t source_of_branch(published *p, slice name)
{
    for (size_t size = 1; size < name.size; size++) {
        const char *url = name.data[size] == '/' ? url_of_name(p, slice_head(name, size)) : NULL;
        if (url) {
            return source_of_url(p, slice_of(url));
        }
    }
    /* As refs/remotes/pull/1/merge, which a CI job makes. */
    return SOURCE_UNNAMED;
}

/* Zero unless the ref exists and leads to a commit. */
static git_oid commit_of_ref(published *p, const char *name)
{
    git_oid id = {0};
    const char *hash = repository_find_commit(p->repo, name);
    if (hash) {
        git_oid_fromstr(&id, hash);
    }
    return id;
}

static bool mark_branch(published *p, const char *name, uint32_t source)
{
    const git_oid id = commit_of_ref(p, name);
    if (git_oid_is_zero(&id) || source == NO_INDEX) {
        return false;
    }
    mark(p, &id, source);
    if (git_oid_is_zero(&p->tip) && source != SOURCE_UNNAMED) {
        p->tip = id;
    }
    return true;
}

slice reflog_fetched_from(slice message)
{
    /* Any other pull made a commit of its own. A fetch from "." moves a local branch. */
    static lazy_pattern form = {
        .source =
            "\\A(?:fetch|pull(?=.*: Fast-forward\\z))(?: -\\S++| \\d++(?= ))*+ (?<from>[^\\s.]\\S*?):? "};
    return lazy_group(&form, message, "from");
}

static void read_log_entry(published *p, const git_reflog_entry *entry)
{
    static lazy_pattern making = {
        .source =
            "\\A(?:commit|cherry-pick|revert|am)\\b|\\A[^:]*\\((?:pick|reword|edit|squash|fixup|continue|"
            "merge)\\):|: Merge made by "};
    const slice message = slice_of(git_reflog_entry_message(entry));
    const git_oid *id = git_reflog_entry_id_new(entry);
    const slice from = reflog_fetched_from(message);
    if (lazy_find(&making, message, NULL)) {
        map_put(&p->made_here, key_of(id), 0);
    } else if (from.size) {
        const char *url = url_of_name(p, from);
        if (url || !is_folder(from)) {
            mark(p, id, source_of_url(p, url ? slice_of(url) : from));
        }
    }
}

/* libgit2 would wait for ever on a pipe, and would create a log that is missing. */
static bool take_file(published *p, const char *dir, const char *name, os_lease **lease)
{
    const char *path = arena_printf(&p->repo->memory, "%s%s", dir, name);
    const os_entry found = os_look(path);
    os_lease_take(lease, path);
    return found.kind == OS_PLAIN_FILE && found.size <= LARGEST_GIT_LIST;
}

bool published_is_late(const published *p)
{
    return search_clock_is_past(p->clock, WALK_LIMIT_MS);
}

static void read_log(published *p, const char *dir, const char *ref)
{
    os_lease *lease = NULL;
    git_reflog *log = NULL;
    if (take_file(p, dir, arena_printf(&p->repo->memory, "logs/%s", ref), &lease)) {
        p->has_log |= git_reflog_read(&log, p->repo->git, ref) == 0;
    }
    os_lease_release(&lease);

    for (size_t i = 0; log && i < git_reflog_entrycount(log) && !published_is_late(p); i++) {
        read_log_entry(p, git_reflog_entry_byindex(log, i));
    }
    git_reflog_free(log);
}

void published_mark_nearest(published *p)
{
    static const char *const trunks[] = {"main", "master"};
    arena *memory = &p->repo->memory;
    const char *remote = remote_name(p->repo, p->branch);
    p->walk.git = p->repo->git;
    p->urls[SOURCE_TRUNK] = p->urls[SOURCE_OWN_REMOTE] = p->urls[SOURCE_UNNAMED] = p->remote;

    slice followed = slice_of(p->branch ? repository_setting(p->repo, "branch.%s.merge", p->branch) : NULL);
    if (slice_take(&followed, "refs/heads/") &&
        slice_is(slice_of(repository_setting(p->repo, "branch.%s.remote", p->branch)), remote)) {
        const char *ref = arena_printf(memory, REMOTE_REFS "%s/%s", remote, followed.data);
        p->lacks_followed_branch = !mark_branch(p, ref, SOURCE_OWN_REMOTE);
    }
    for (size_t i = 0; i < COUNT_OF(trunks) && !p->trunk; i++) {
        if (mark_branch(p, arena_printf(memory, REMOTE_REFS "%s/%s", remote, trunks[i]), SOURCE_TRUNK)) {
            p->trunk = trunks[i];
        }
    }
    read_log(p, git_repository_path(p->repo->git), "HEAD");
}

static int mark_fetched(const char *ref, const char *url, const git_oid *id, unsigned is_merge, void *context)
{
    (void)is_merge;
    published *p = context;
    const bool is_branch = !ref || slice_starts(slice_of(ref), "refs/heads/");
    if (!url || strcmp(url, ".") == 0) {
        return 0;
    }

    /* This is the URL after `insteadOf`, so a folder may be a mirror of the remote. */
    if (!is_folder(slice_of(url)) || slice_equal(bare_url(slice_of(url)), bare_url(slice_of(p->remote)))) {
        mark(p, id, source_of_url(p, slice_of(url)));
    } else if (!is_branch && !published_was_made_here(p, id)) {
        mark(p, id, SOURCE_UNNAMED);
    }
    return published_is_late(p);
}

/* A shallow clone's history ends at commits that it has fetched. */
static void mark_shallow_ends(published *p)
{
    buf text = {0};
    os_read_file_in(git_repository_commondir(p->repo->git), "shallow", LARGEST_GIT_LIST, &text);
    for (slice rest = buf_slice(&text); rest.size && !published_is_late(p);) {
        const slice hash = slice_word(&rest);
        git_oid id;
        if (hash.size == GIT_OID_HEXSZ && git_oid_fromstrn(&id, hash.data, hash.size) == 0) {
            mark(p, &id, SOURCE_UNNAMED);
        }
    }
    buf_free(&text);
}

/* Nothing records whether a tag or a pull request's ref was fetched. But its commit was, unless made here. */
static void mark_tag(published *p, const char *name)
{
    const git_oid id = commit_of_ref(p, name);
    if (p->has_log && !git_oid_is_zero(&id) && !published_was_made_here(p, &id)) {
        mark(p, &id, SOURCE_UNNAMED);
    }
}

void published_mark_all(published *p)
{
    static lazy_pattern fetched = {.source = "\\Arefs/(?:tags|pull|merge-requests|pipelines|changes)/"};
    const char *common = git_repository_commondir(p->repo->git);
    git_strarray refs = {0};
    os_lease *lease = NULL;
    take_file(p, common, "packed-refs", &lease);
    git_reference_list(&refs, p->repo->git);
    os_lease_release(&lease);

    for (size_t i = 0; i < refs.count && !published_is_late(p); i++) {
        slice name = slice_of(refs.strings[i]);
        if (slice_take(&name, REMOTE_REFS)) {
            mark_branch(p, refs.strings[i], source_of_branch(p, name));
        } else if (slice_starts(name, "refs/heads/")) {
            read_log(p, common, name.data);
        }
    }
    for (size_t i = 0; i < refs.count && !published_is_late(p); i++) {
        if (lazy_find(&fetched, slice_of(refs.strings[i]), NULL)) {
            mark_tag(p, refs.strings[i]);
        }
    }
    git_strarray_dispose(&refs);

    if (take_file(p, git_repository_path(p->repo->git), "FETCH_HEAD", &lease)) {
        git_repository_fetchhead_foreach(p->repo->git, mark_fetched, p);
    }
    os_lease_release(&lease);
    mark_shallow_ends(p);
}

bool published_was_made_here(const published *p, const git_oid *id)
{
    return map_get(&p->made_here, key_of(id)) != NO_INDEX;
}

void published_free(published *p)
{
    commit_walk_free(&p->walk);
    map_free(&p->made_here);
}
