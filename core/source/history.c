/* The nearest tag, and the commits between two runs. */
#include "core/source/pin.h"
#include "core/source/repository.h"

enum { LONGEST_SHALLOW_WALK = 1000 };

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
static commit_list list_shallow_history(git_repository *repo, const git_oid *start)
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

static bool describe(git_repository *repo, const git_oid *id, bool exactly, buf *out)
{
    git_describe_options options;
    git_describe_options_init(&options, GIT_DESCRIBE_OPTIONS_VERSION);
    options.describe_strategy = GIT_DESCRIBE_TAGS;
    options.max_candidates_tags = exactly ? 0 : GIT_DESCRIBE_DEFAULT_MAX_CANDIDATES_TAGS;

    git_object *commit = NULL;
    git_describe_result *result = NULL;
    git_buf text = {0};
    const bool found = git_object_lookup(&commit, repo, id, GIT_OBJECT_COMMIT) == 0 &&
                       git_describe_commit(&result, commit, &options) == 0 &&
                       git_describe_format(&text, result, NULL) == 0;
    buf_puts(out, found ? text.ptr : "");
    git_buf_dispose(&text);
    git_describe_result_free(result);
    git_object_free(commit);
    return found;
}

static void describe_shallow(git_repository *repo, const git_oid *id, buf *out)
{
    commit_list all = list_shallow_history(repo, id);
    for (size_t i = 1; i < all.count; i++) {
        if (describe(repo, &all.items[i], true, out)) {
            commit_list older = list_shallow_history(repo, &all.items[i]);
            /* In a list that was cut short, the distance is the tag's place there. */
            const size_t distance = all.count < LONGEST_SHALLOW_WALK ? all.count - older.count : i;
            buf_printf(out, "-%zu-g%.7s", distance, git_oid_tostr_s(id));
            VEC_FREE(&older);
            break;
        }
    }
    VEC_FREE(&all);
}

void history_add_tag(const char *root, const char *commit, buf *out)
{
    git_oid id;
    repository repo = repository_open(root, false);
    if (repo.git && git_oid_fromstr(&id, commit) == 0 && !describe(repo.git, &id, false, out) &&
        git_repository_is_shallow(repo.git) == 1) {
        describe_shallow(repo.git, &id, out);
    }
    repository_close(&repo);
}

/* False unless the two histories meet in what the clone has. */
static bool list_shallow_between(git_repository *repo, const git_oid *from, const git_oid *to,
                                 commit_list *found)
{
    commit_list older = list_shallow_history(repo, from);
    commit_list newer = list_shallow_history(repo, to);
    for (size_t i = 0; i < newer.count; i++) {
        if (!is_among(&older, &newer.items[i])) {
            VEC_PUSH(found, newer.items[i]);
        }
    }
    const bool meet = found->count < newer.count;
    VEC_FREE(&newer);
    VEC_FREE(&older);
    return meet;
}

static bool list_between(git_repository *repo, const git_oid *from, const git_oid *to, commit_list *found)
{
    if (git_repository_is_shallow(repo) == 1) {
        return list_shallow_between(repo, from, to, found);
    }

    git_revwalk *walk = NULL;
    int result = git_revwalk_new(&walk, repo) ||
                 git_revwalk_sorting(walk, GIT_SORT_TOPOLOGICAL | GIT_SORT_TIME) ||
                 git_revwalk_push(walk, to) || git_revwalk_hide(walk, from);
    for (git_oid id; result == 0 && (result = git_revwalk_next(&id, walk)) == 0;) {
        VEC_PUSH(found, id);
    }
    git_revwalk_free(walk);
    return result == GIT_ITEROVER;
}

int64_t pin_add_commits(const char *root, const char *from, const char *to, size_t most, buf *lines)
{
    /* The folder is one that a stored run names, and that run may be somebody else's. */
    if (!root || repository_is_network_path(root)) {
        return UNKNOWN;
    }
    repository repo = repository_open(root, true);
    git_oid older;
    git_oid newer;
    commit_list found = {0};
    const bool is_known = repository_find_commit(repo.git, from, &older) &&
                          repository_find_commit(repo.git, to, &newer) &&
                          list_between(repo.git, &older, &newer, &found);

    for (size_t i = 0; is_known && i < MIN_OF(found.count, most); i++) {
        git_commit *commit = NULL;
        git_commit_lookup(&commit, repo.git, &found.items[i]);
        const char *subject = commit ? git_commit_summary(commit) : NULL;
        buf_printf(lines, "%.7s %s\n", git_oid_tostr_s(&found.items[i]), subject ? subject : "");
        git_commit_free(commit);
    }

    const int64_t count = is_known ? (int64_t)found.count : UNKNOWN;
    VEC_FREE(&found);
    repository_close(&repo);
    return count;
}
