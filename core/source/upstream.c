/* Where someone else has to start from: the newest commit in a checkout's history that a remote has. */
#include "core/source/checkout.h"

#include "core/source/published.h"

#include <string.h>

enum { FEWEST_STEPS = 200, MOST_LISTED_COMMITS = 20 };

#define OF_HEAD (UINT64_C(1) << MOST_SOURCES)
#define BELOW_BASE (OF_HEAD << 1) /* an ancestor of a published commit of HEAD's history */
#define OF_ANY_SOURCE (OF_HEAD - 1)
#define OF_OWN_REMOTE ((UINT64_C(1) << SOURCE_FIRST_OTHER) - 1)

static bool is_unpushed(uint64_t marks)
{
    return marks == OF_HEAD;
}

/* The lowest is the best. */
static uint32_t source_of(uint64_t marks)
{
    uint32_t source = 0;
    while (!(marks >> source & 1)) {
        source++;
    }
    return source;
}

/* Whether the commit is published, and no better remote for it can be found. */
static bool is_settled(const published *p, const git_oid *id)
{
    return commit_walk_marks(&p->walk, id) & (p->has_other_remotes ? OF_OWN_REMOTE : OF_ANY_SOURCE);
}

/* The time of the oldest commit of HEAD's history that a remote, or a better one, may still prove to have. */
static int64_t oldest_in_doubt(const published *p)
{
    int64_t oldest = INT64_MAX;
    for (size_t i = 0; i < p->walk.commits.count; i++) {
        const walked_commit *one = &p->walk.commits.items[i];
        if ((one->marks & (OF_HEAD | BELOW_BASE)) == OF_HEAD && !is_settled(p, &one->id)) {
            oldest = MIN_OF(oldest, one->time);
        }
    }
    return oldest;
}

/* False if the deadline comes first. A wrong clock can make a commit look older than its parent, so one more
 * round follows when all that is left looks too old to matter. */
static bool walk_history(published *p, const git_oid *id)
{
    commit_walk *walk = &p->walk;
    for (size_t idle_rounds = 0; commit_walk_next(walk) && !is_settled(p, id);) {
        idle_rounds = commit_walk_next(walk)->time < oldest_in_doubt(p) ? idle_rounds + 1 : 0;
        if (idle_rounds > 1 || published_is_late(p)) {
            break;
        }

        for (size_t steps = FEWEST_STEPS + walk->commits.count / 32; steps && commit_walk_next(walk);
             steps--) {
            const uint64_t marks = commit_walk_next(walk)->marks;
            const bool is_base = (marks & OF_HEAD) && (marks & OF_ANY_SOURCE);
            commit_walk_step(walk, is_base ? BELOW_BASE : 0);
        }
    }
    return !published_is_late(p);
}

/* After a local merge there are several. The checkout's own remote comes first, as another one may be
 * another project's. */
static bool is_better_base(const walked_commit *one, const walked_commit *other)
{
    const bool is_own = one->marks & OF_OWN_REMOTE;
    return is_own == ((other->marks & OF_OWN_REMOTE) != 0) ? one->time > other->time : is_own;
}

/* NULL if the history shares nothing with a remote. */
static const git_oid *find_base(const commit_walk *walk)
{
    const walked_commit *best = NULL;
    for (size_t i = 0; i < walk->commits.count; i++) {
        const walked_commit *one = &walk->commits.items[i];
        if ((one->marks & OF_HEAD) && (one->marks & OF_ANY_SOURCE) && !(one->marks & BELOW_BASE) &&
            (!best || is_better_base(one, best))) {
            best = one;
        }
    }
    return best ? &best->id : NULL;
}

static void list_unpushed(checkout *c, const commit_walk *walk, const git_oid *id)
{
    commit_walk order = {.git = walk->git};
    commit_walk_mark(&order, id, OF_HEAD);
    while (commit_walk_next(&order) && c->upstream.commits.count < MOST_LISTED_COMMITS) {
        const git_oid next = commit_walk_next(&order)->id;
        git_commit *commit = NULL;
        if (!is_unpushed(commit_walk_marks(walk, &next))) {
            order.queue.count--;
            continue;
        }

        git_commit_lookup(&commit, walk->git, &next);
        const char *subject = commit ? git_commit_summary(commit) : NULL;
        VEC_PUSH(&c->upstream.commits,
                 arena_printf(c->memory, "%.7s %s", git_oid_tostr_s(&next), subject ? subject : ""));
        git_commit_free(commit);
        commit_walk_step(&order, 0);
    }
    commit_walk_free(&order);

    for (size_t i = 0; i < walk->commits.count; i++) {
        c->upstream.unpushed += is_unpushed(walk->commits.items[i].marks);
    }
}

static void set_base(checkout *c, const published *p, const git_oid *base)
{
    const uint32_t source = source_of(commit_walk_marks(&p->walk, base));
    c->upstream.base = arena_strdup(c->memory, git_oid_tostr_s(base));
    c->upstream.remote = arena_strdup(c->memory, p->urls[source]);
    c->upstream.trunk = source == SOURCE_TRUNK ? p->trunk : NULL;
}

static void search(checkout *c, published *p, const git_oid *id)
{
    if (!is_settled(p, id)) {
        published_mark_all(p);
    }
    const bool knows_remote = p->walk.commits.count > 0;
    commit_walk_mark(&p->walk, id, OF_HEAD);
    if (!knows_remote || !commit_walk_marks(&p->walk, id)) {
        return;
    }

    const bool is_complete = walk_history(p, id);
    if (commit_walk_marks(&p->walk, id) & OF_ANY_SOURCE) {
        c->upstream.pushed = PIN_YES;
        set_base(c, p, id);
        return;
    }

    /* Without the remote's branches, any commit may be on one of them. */
    const git_oid *base = find_base(&p->walk);
    if (!is_complete || (git_oid_is_zero(&p->tip) && !(base && published_was_made_here(p, id)))) {
        return;
    }
    const bool is_sure =
        !git_oid_is_zero(&p->tip) && !p->lacks_followed_branch && published_was_made_here(p, id);
    c->upstream.pushed = is_sure ? PIN_NO : PIN_UNKNOWN;
    /* A patch leads from any tree to any other, as after an amend of a shallow clone's only commit. */
    set_base(c, p, base ? base : &p->tip);
    list_unpushed(c, &p->walk, id);
}

static git_tree *tree_of(repository *repo, const char *hash)
{
    git_oid id;
    git_commit *commit = NULL;
    git_tree *tree = NULL;
    if (hash && git_oid_fromstr(&id, hash) == 0 && git_commit_lookup(&commit, repo->git, &id) == 0) {
        git_commit_tree(&tree, commit);
    }
    git_commit_free(commit);
    return tree;
}

/* What `git submodule update` would check out in each, after the checkout of the base. */
static void note_submodules(checkout *c, const git_tree *base)
{
    for (checkout *child = c->first_child; child; child = child->sibling) {
        git_tree_entry *entry = NULL;
        if (child->kind == CHECKOUT_SUBMODULE) {
            git_tree_entry_bypath(&entry, base, child->path + strlen(c->prefix));
            const bool is_named = entry && git_tree_entry_filemode(entry) == GIT_FILEMODE_COMMIT;
            child->is_new = !is_named;
            child->replaces_files = entry && !is_named;
            child->named =
                is_named ? arena_strdup(c->memory, git_oid_tostr_s(git_tree_entry_id(entry))) : NULL;
        }
        git_tree_entry_free(entry);
    }
}

static void find_base_of(checkout *c, repository *repo, search_clock *clock)
{
    published p = {repo, c->head.branch, c->remote, .clock = clock};
    git_oid id;
    git_oid named = {0};
    git_oid_fromstr(&id, c->head.commit);
    if (c->named) {
        git_oid_fromstr(&named, c->named);
    }
    published_mark_nearest(&p);

    /* A project may have a hundred submodules, each far behind its remote's branches. */
    const bool is_as_named = c->pin_file ? head_is_at(&c->head, c->expected) : git_oid_equal(&id, &named);
    if (!is_as_named || published_was_made_here(&p, &id)) {
        search(c, &p, &id);
    }
    const uint64_t marks = commit_walk_marks(&p.walk, &named);
    const bool is_own = (c->upstream.unpushed && is_unpushed(marks)) || published_was_made_here(&p, &named);
    c->upstream.is_named_missing = is_own && !(marks & OF_OWN_REMOTE);
    published_free(&p);
}

void checkout_find_upstream(checkout *c, search_clock *clock)
{
    c->upstream.is_sought = true;
    if (!c->is_open || !c->head.commit || search_clock_is_past(clock, WALK_LIMIT_MS)) {
        return;
    }

    /* The scan has checked its owner. */
    repository repo = repository_open(c->root, false);
    if (repo.git && c->remote) {
        find_base_of(c, &repo, clock);
    }
    git_tree *base = repo.git ? tree_of(&repo, c->upstream.base ? c->upstream.base : c->head.commit) : NULL;
    if (base) {
        note_submodules(c, base);
    }
    if (c->upstream.unpushed) {
        checkout_make_unpushed_patch(c, &repo, base, clock);
    }
    git_tree_free(base);
    repository_close(&repo);
}
