/* The commits and uncommitted edits by which one file came to differ. */
#include "core/source/revision_diff.h"

#include "core/base/chars.h"
#include "core/base/hash.h"

enum { LARGEST_TEXT = 4 * 1024 * 1024, MOST_COMMITS = 50 * 1000, MOST_EDITS = 32, BOTH_SIDES = 3 };

static bool is_late(const revision_diff *d)
{
    return work_clock_ms() >= d->deadline_ms;
}

static bool is_word_at(slice text, size_t at, size_t size)
{
    const bool joins_before =
        at > 0 && (ascii_is_alphanumeric(text.data[at - 1]) || text.data[at - 1] == '_');
    const slice after = slice_from(text, at + size);
    return !joins_before && !(after.size && (ascii_is_alphanumeric(after.data[0]) || after.data[0] == '_'));
}

/* Of the lines that hold any of the words. Zero if none does. */
static uint64_t hash_lines(slice text, slice words)
{
    uint64_t sum = 0;
    while (words.size) {
        const slice word = slice_split(&words, '\n');
        for (size_t at = slice_find(text, word); word.size && at < text.size;) {
            size_t next = at + word.size;
            if (is_word_at(text, at, word.size)) {
                slice rest = slice_from(text, slice_find_last(slice_head(text, at), '\n') + 1);
                sum += hash_murmur(slice_trim(slice_split(&rest, '\n')));
                next = text.size - rest.size;
            }
            at = next + MIN_OF(slice_find(slice_from(text, next), word), text.size);
        }
    }
    return sum;
}

/* An uncommitted content is in no repository. The latest is still on disk, and the commit's must do for the
 * earlier one. Returns whether it is the very content, and whole. */
static bool add_version(const revision_diff *d, const diff_file *file, const git_oid *id, buf *out)
{
    if (git_oid_is_zero(id)) {
        return false;
    }

    git_blob *blob = NULL;
    if (git_blob_lookup(&blob, d->checkouts.items[file->checkout].repo.git, id) == 0) {
        const slice content = {git_blob_rawcontent(blob), (size_t)git_blob_rawsize(blob)};
        buf_add(out, slice_head(content, LARGEST_TEXT));
        git_blob_free(blob);
        return content.size <= LARGEST_TEXT;
    }
    if (git_oid_equal(id, &file->built[SIDE_AFTER])) {
        return os_read_file_in(d->root, file->path, LARGEST_TEXT, out);
    }
    if (!git_oid_equal(id, &file->committed[SIDE_BEFORE])) {
        add_version(d, file, &file->committed[SIDE_BEFORE], out);
    }
    return false;
}

bool revision_diff_add_text(const revision_diff *d, const diff_file *file, size_t side, buf *out)
{
    return add_version(d, file, &file->built[side], out);
}

typedef struct {
    bool is_exact;
    uint64_t code;
    uint64_t words;
    uint64_t line;
} version_hashes;

static version_hashes hash_version(const revision_diff *d, const diff_file *file, const git_oid *id,
                                   const error_traces *traces)
{
    buf text = {0};
    buf code = {0};
    version_hashes hashes = {.is_exact = add_version(d, file, id, &text)};
    comments_remove(buf_slice(&text), traces->comments, &code);
    hashes.code = hash_murmur(buf_slice(&code));
    hashes.words = hash_lines(buf_slice(&code), traces->words);
    hashes.line = hash_lines(buf_slice(&text), traces->line);
    buf_free(&code);
    buf_free(&text);
    return hashes;
}

static file_edit edit_between(const revision_diff *d, const diff_file *file, const git_oid *from,
                              const git_oid *to, const error_traces *traces)
{
    const version_hashes before = hash_version(d, file, from, traces);
    const version_hashes after = hash_version(d, file, to, traces);
    file_edit edit = {.adds = git_oid_is_zero(from), .deletes = git_oid_is_zero(to)};
    if (before.words != after.words || before.line != after.line) {
        edit.use = WORDS_CHANGED;
    } else if (traces->comments && before.is_exact && after.is_exact && before.code == after.code) {
        edit.use = ONLY_COMMENTS_CHANGED;
    } else if (after.words) {
        edit.use = WORDS_PRESENT;
    }
    return edit;
}

word_use revision_diff_word_use(const revision_diff *d, const diff_file *file, const error_traces *traces)
{
    return edit_between(d, file, &file->built[SIDE_BEFORE], &file->built[SIDE_AFTER], traces).use;
}

/* ---- The commits that only one side has ---- */

/* Until all that is left is common to both sides, and older than any commit that is not. */
static bool has_more_to_read(const commit_walk *walk, int64_t oldest_own)
{
    bool matters = false;
    for (size_t i = 0; i < walk->queue.count; i++) {
        const walked_commit *one = &walk->commits.items[walk->queue.items[i]];
        matters |= one->marks != BOTH_SIDES || one->time >= oldest_own;
    }
    return matters;
}

static void read_history(const revision_diff *d, diff_checkout *c)
{
    commit_walk *walk = &c->history;
    int64_t oldest_own = INT64_MAX;
    walk->git = c->repo.git;
    commit_walk_mark(walk, &c->commits[SIDE_BEFORE], 1 << SIDE_BEFORE);
    commit_walk_mark(walk, &c->commits[SIDE_AFTER], 1 << SIDE_AFTER);

    while (has_more_to_read(walk, oldest_own)) {
        if (is_late(d) || walk->commits.count > MOST_COMMITS) {
            commit_walk_free(walk);
            break;
        }
        if (commit_walk_next(walk)->marks != BOTH_SIDES) {
            oldest_own = MIN_OF(oldest_own, commit_walk_next(walk)->time);
        }
        commit_walk_step(walk, 0);
    }
}

/* ---- Following one file back through them ---- */

typedef struct {
    git_oid commit;
    git_oid content;
} file_version;

typedef struct {
    revision_diff *diff;
    const diff_file *file;
    const error_traces *traces;
    size_t side;
    VEC(file_version) pending;
    map seen;
    edit_list found;
} file_walk;

static void add_commit(file_walk *w, git_commit *commit, const git_oid *from, const git_oid *to)
{
    file_edit edit = edit_between(w->diff, w->file, from, to, w->traces);
    edit.kind = w->side == SIDE_AFTER ? EDIT_COMMITTED : EDIT_COMMIT_LOST;
    edit.commit = arena_printf(&w->diff->memory, "%.7s", git_oid_tostr_s(git_commit_id(commit)));
    edit.subject = arena_copy(&w->diff->memory, slice_of(git_commit_summary(commit)));
    edit.author_time = git_commit_author(commit)->when.time;
    VEC_PUSH(&w->found, edit);
}

/* As `git log FILE` does, it follows only a parent that has the same content, if there is one. */
static void visit(file_walk *w, const diff_checkout *c, file_version version)
{
    git_commit *commit = NULL;
    git_commit_lookup(&commit, c->repo.git, &version.commit);
    const size_t first = w->pending.count;
    bool is_inherited = false;
    for (unsigned n = 0; commit && n < git_commit_parentcount(commit) && !is_inherited; n++) {
        const git_oid *parent = git_commit_parent_id(commit, n);
        if (commit_walk_find(&c->history, parent) == NO_INDEX) {
            continue;
        }

        const file_version older = {*parent, diff_checkout_find(c, parent, w->file->path)};
        is_inherited = git_oid_equal(&older.content, &version.content);
        w->pending.count = is_inherited ? first : w->pending.count;
        VEC_PUSH(&w->pending, older);
    }

    if (!is_inherited && w->pending.count > first && git_commit_parentcount(commit) == 1) {
        add_commit(w, commit, &w->pending.items[first].content, &version.content);
    }
    git_commit_free(commit);
}

/* It stops at the content that the other side has, so a change and its revert are both left out. */
static edit_list find_commits(revision_diff *d, const diff_file *file, const error_traces *traces,
                              size_t side)
{
    diff_checkout *c = &d->checkouts.items[file->checkout];
    if (!c->history.git) {
        read_history(d, c);
    }

    file_walk w = {d, file, traces, .side = side};
    VEC_PUSH(&w.pending, ((file_version){c->commits[side], file->committed[side]}));
    while (w.pending.count && w.found.count < MOST_EDITS && !is_late(d)) {
        const file_version version = w.pending.items[--w.pending.count];
        const uint32_t at = commit_walk_find(&c->history, &version.commit);
        if (at != NO_INDEX && c->history.commits.items[at].marks != BOTH_SIDES &&
            map_get(&w.seen, at) == NO_INDEX &&
            !git_oid_equal(&version.content, &file->committed[1 - side]) &&
            !git_oid_equal(&version.content, &file->built[1 - side])) {
            map_put(&w.seen, at, 0);
            visit(&w, c, version);
        }
    }

    VEC_FREE(&w.pending);
    map_free(&w.seen);
    return w.found;
}

/* A rebase or a cherry-pick makes a new commit of a change that was there before. */
static bool has_twin(const file_edit *edit, const edit_list *others)
{
    for (size_t i = 0; i < others->count; i++) {
        if (others->items[i].author_time == edit->author_time &&
            strcmp(others->items[i].subject, edit->subject) == 0) {
            return true;
        }
    }
    return false;
}

static void add_commits(revision_diff *d, const diff_file *file, const error_traces *traces, edit_list *edits)
{
    edit_list gained = find_commits(d, file, traces, SIDE_AFTER);
    edit_list lost = find_commits(d, file, traces, SIDE_BEFORE);
    const size_t first = edits->count;
    for (size_t i = 0; i < gained.count; i++) {
        if (!has_twin(&gained.items[i], &lost)) {
            VEC_PUSH(edits, gained.items[i]);
        }
    }
    for (size_t i = 0; i < lost.count; i++) {
        if (!has_twin(&lost.items[i], &gained)) {
            VEC_PUSH(edits, lost.items[i]);
        }
    }

    /* The twins must differ, then, as after `git commit --amend`. */
    if (edits->count == first && gained.count == 1) {
        VEC_PUSH(edits, gained.items[0]);
    }
    VEC_FREE(&gained);
    VEC_FREE(&lost);
}

void revision_diff_find_edits(revision_diff *d, const diff_file *file, const error_traces *traces,
                              edit_list *edits)
{
    const git_oid *built = file->built;
    const git_oid *committed = file->committed;
    const bool was_edited = !git_oid_equal(&built[SIDE_BEFORE], &committed[SIDE_BEFORE]);
    const bool is_edited = !git_oid_equal(&built[SIDE_AFTER], &committed[SIDE_AFTER]);
    const bool has_commits = !git_oid_equal(&committed[SIDE_AFTER], &committed[SIDE_BEFORE]) &&
                             !git_oid_equal(&committed[SIDE_AFTER], &built[SIDE_BEFORE]);
    const size_t first = edits->count;

    /* On top of a new commit, the edit may be the one that was there before. */
    if (is_edited && !(was_edited && has_commits)) {
        const git_oid *from = has_commits ? &committed[SIDE_AFTER] : &built[SIDE_BEFORE];
        VEC_PUSH(edits, edit_between(d, file, from, &built[SIDE_AFTER], traces));
    }
    if (has_commits) {
        add_commits(d, file, traces, edits);
    }

    file_edit whole = edit_between(d, file, &built[SIDE_BEFORE], &built[SIDE_AFTER], traces);
    if (edits->count == first) {
        whole.kind = has_commits ? EDIT_UNTRACED : EDIT_UNDONE;
        VEC_PUSH(edits, whole);
    } else if (is_edited && was_edited && has_commits) {
        const file_edit edit = edit_between(d, file, &committed[SIDE_AFTER], &built[SIDE_AFTER], traces);
        if (edit.use == WORDS_CHANGED) {
            VEC_PUSH(edits, edit);
        }
    }
}

file_edit revision_diff_find_move(revision_diff *d, const diff_file *file)
{
    const slice prefix = slice_of(d->checkouts.items[file->checkout].prefix);
    if (!prefix.size) {
        return (file_edit){0};
    }

    diff_file link = {arena_copy(&d->memory, slice_head(prefix, prefix.size - 1)),
                      .checkout = file->checkout - 1};
    while (!slice_starts(prefix, d->checkouts.items[link.checkout].prefix)) {
        link.checkout--;
    }
    const diff_checkout *parent = &d->checkouts.items[link.checkout];
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        link.built[side] = link.committed[side] =
            diff_checkout_find(parent, &parent->commits[side], link.path);
    }

    /* Of several moves, any may have brought the change. */
    edit_list moves = find_commits(d, &link, &(error_traces){0}, SIDE_AFTER);
    const file_edit move = moves.count == 1 ? moves.items[0] : (file_edit){0};
    VEC_FREE(&moves);
    return move;
}
