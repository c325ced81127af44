#include "core/source/census.h"

#include "core/base/arena.h"
#include "core/base/format.h"
#include "core/base/path.h"
#include "core/text/text.h"
#include "core/text/transcode.h"

#include <string.h>

enum { DEEPEST_CHECKOUT = 16, MOST_EVENTS = 500, MOST_NOTES = 100, MOST_FILES_IN_MEMORY = 2000 };
enum { LARGEST_PIN_FILE = 4096, SLOW_MS = 40 };

/* Clones that a project's configure makes, and the file that names the commit of each. */
static const struct {
    const char *file;
    const char *clone;
} pinned_clones[] = {{"third_party/xpu.txt", "third_party/torch-xpu-ops"}};

static bool read_revision(const checkout *c, const char *file, buf *revision)
{
    char *path = path_join(c->root, file);
    buf bytes = {0};
    buf text = {0};
    os_file_info info;
    if (os_stat(path, &info) && !info.is_stream && os_read_file(path, LARGEST_PIN_FILE, &bytes, NULL)) {
        transcoder t = transcoder_for(buf_slice(&bytes));
        transcode(&t, buf_slice(&bytes), &text);
    }
    slice rest = buf_slice(&text);
    slice_take(&rest, "\xef\xbb\xbf");
    buf_add(revision, slice_word(&rest));
    buf_free(&text);
    buf_free(&bytes);
    free(path);
    return revision->size > 0;
}

/* The file may name a tag, a branch or the start of a hash. */
static void expect(checkout *clone, const char *revision)
{
    buf scratch = {0};
    const bool is_hash =
        strlen(revision) == GIT_OID_HEXSZ && strspn(revision, "0123456789abcdef") == GIT_OID_HEXSZ;
    os_lease *leases = NULL;
    git_repository *repo =
        !is_hash && head_is_root(clone->root) ? repository_open(clone->root, &leases, &scratch) : NULL;
    git_commit *commit = repo ? repository_commit(repo, revision) : NULL;
    const commit_text hash = commit ? repository_hash(git_commit_id(commit)) : (commit_text){""};
    const char *expected = commit ? hash.text : revision;
    if (!slice_is(slice_of(clone->expected), expected)) {
        clone->expected = arena_printf(&clone->memory, "%s", expected);
    }
    git_commit_free(commit);
    repository_close(repo, &leases);
    buf_free(&scratch);
}

void census_read_pins(checkout *c)
{
    for (size_t i = 0; i < COUNT_OF(pinned_clones); i++) {
        buf revision = {0};
        checkout *clone = checkout_find(c, pinned_clones[i].clone);
        if ((!clone || clone->kind == CHECKOUT_CLONE) && read_revision(c, pinned_clones[i].file, &revision)) {
            if (!clone) {
                clone = checkout_new(CHECKOUT_CLONE, c, pinned_clones[i].clone);
                VEC_PUSH(&c->inner, clone);
            }
            if (!clone->pin_file) {
                clone->pin_file = arena_printf(&clone->memory, "%s%s", c->prefix, pinned_clones[i].file);
            }
            expect(clone, buf_text(&revision));
        }
        buf_free(&revision);
    }
}

bool census_is_settled(const checkout *c)
{
    return head_look(c->root, "index").kind != OS_ABSENT &&
           head_look(c->root, "index.lock").kind == OS_ABSENT;
}

static census_event *place_for(census *s, seen_kind kind, const char *path)
{
    for (size_t i = 0; path && i < s->events.count; i++) {
        census_event *earlier = &s->events.items[i];
        if (slice_is(slice_of(earlier->path), path)) {
            return kind < earlier->kind ? earlier : NULL;
        }
    }
    if (s->events.count >= (kind == SEEN_NOTE   ? MOST_NOTES
                            : kind == SEEN_MOVE ? 2 * MOST_EVENTS
                                                : MOST_EVENTS)) {
        s->unlisted_edits += kind == SEEN_EDIT;
        return NULL;
    }
    VEC_PUSH(&s->events, (census_event){0});
    return &s->events.items[s->events.count - 1];
}

void census_record(census *s, seen_kind kind, const checkout *c, const char *path, int64_t when_ns,
                   const char *what)
{
    buf name = {0};
    buf text = {0};
    if (path) {
        buf_printf(&name, "%s%s", c->prefix, path);
    } else {
        buf_puts(&name, c->prefix[0] ? "HEAD of " : "HEAD");
        buf_add(&name, checkout_path(c));
    }
    census_event *seen = place_for(s, kind, path ? buf_text(&name) : NULL);
    if (seen) {
        const int64_t at_ns = checkout_is_recent(when_ns, s->since_ns) ? when_ns : os_wall_ms() * 1000000;
        text_add_printable(&text, buf_slice(&name), NULL);
        buf_putc(&text, ' ');
        text_add_printable(&text, slice_of(what), NULL);
        buf_printf(&text, ", %s into the build",
                   format_duration(MAX_OF(at_ns - s->since_ns, 0) / 1000000).text);
        const bool is_ours = c->kind != CHECKOUT_CLONE || c->pin_file;
        *seen = (census_event){kind,
                               arena_copy(&s->memory, slice_of(c->prefix)),
                               path ? arena_copy(&s->memory, buf_slice(&name)) : NULL,
                               arena_copy(&s->memory, buf_slice(&text)),
                               .is_judged = !path || kind == SEEN_NOTE,
                               .is_serious = !path && kind != SEEN_NOTE && is_ours};
    }
    buf_free(&text);
    buf_free(&name);
}

void census_shelve(census *s, checkout *c, bool has_changed)
{
    if (s->since_ns == NOT_BUILDING) {
        ledger_free(&c->ledger);
    } else if (s->file_count > MOST_FILES_IN_MEMORY) {
        ledger_shelve(&c->ledger, &s->shelf, has_changed);
    }
}

static void note_pace(census *s, const checkout *next)
{
    if (s->on_slow &&
        (os_now_ms() > s->slow_at_ms || head_look(next->root, "index").size > PIN_SMALL_INDEX_BYTES)) {
        s->on_slow(s->context);
        s->on_slow = NULL;
    }
}

void census_place(census *s, const char *dir)
{
    const checkout *top = s->top;
    char *full = os_full_path(dir);
    slice inner = slice_of(full);
    if (top->ledger.folders.count && slice_take(&inner, top->root) && inner.size) {
        for (char *at = full; os_is_windows() && (at = strchr(at, '\\')) != NULL;) {
            *at = '/';
        }
        slice_take(&inner, "/");
        s->stray_dir = ledger_has_folder(&top->ledger, inner) ? NULL : arena_copy(&s->memory, inner);
    }
    free(full);
}

static void scan(census *s, checkout *c, int64_t since_ns, int depth);

static void note_absence(checkout *c)
{
    os_name_list names = os_list_dir(c->root);
    c->problem = names.count ? "it holds files but no repository" : NULL;
    os_name_list_free(&names);
}

static bool is_new(const checkout *c, int64_t since_ns)
{
    char *marker = path_join(c->root, ".git");
    const bool made = c->kind == CHECKOUT_CLONE || checkout_is_recent(os_look(marker).ctime_ns, since_ns);
    free(marker);
    return made && c->kind != CHECKOUT_TOP;
}

static void visit(census *s, checkout *c, int64_t since_ns, int depth)
{
    if (!head_is_root(c->root)) {
        note_absence(c);
        return;
    }
    if (depth > DEEPEST_CHECKOUT) {
        c->problem = "it is nested too deeply";
        return;
    }
    c->head = head_read(c->root, &c->memory);
    /* What it was before cannot be told, so it is taken as it is now. */
    if (checkout_is_recent(c->head.written_ns, since_ns)) {
        c->is_late = is_new(c, since_ns);
        if (c->is_late && !census_is_settled(c)) {
            return;
        }
        if (!c->is_late) {
            census_record(s, SEEN_DOUBT, c, NULL, c->head.written_ns,
                          "was set, and what it was before is not known");
        }
        if (c->kind == CHECKOUT_TOP) {
            buf_puts(&s->remarks,
                     " HEAD was set after the build had started, so this is the tree as it was found then.");
        }
        since_ns = (os_wall_ms() + 1) * 1000000;
    }
    scan(s, c, since_ns, depth);
}

static void scan(census *s, checkout *c, int64_t since_ns, int depth)
{
    note_pace(s, c);
    c->latest = c->head;
    checkout_scan(c, since_ns, s->with_details && (c->kind != CHECKOUT_CLONE || c->pin_file));
    s->file_count += c->ledger.files.count;
    s->has_new_patch |= c->patch.size > 0;
    for (size_t i = 0; i < c->files.count; i++) {
        const checkout_file *file = &c->files.items[i];
        if (file->standing == FILE_WRITTEN || file->standing == FILE_DISTURBED) {
            const bool is_sure = file->standing == FILE_WRITTEN;
            census_record(s, is_sure ? SEEN_EDIT : SEEN_DOUBT, c, file->path, 0,
                          is_sure ? "changed" : "may have changed");
        }
    }
    if (c->kind == CHECKOUT_TOP && s->is_dir_named) {
        census_place(s, s->dir);
    }
    census_shelve(s, c, true);
    census_read_pins(c);
    for (size_t i = 0; i < c->inner.count; i++) {
        visit(s, c->inner.items[i], since_ns, depth + 1);
    }
}

void census_adopt(census *s, checkout *c)
{
    size_t kept = 0;
    for (size_t i = 0; i < s->events.count; i++) {
        if (!slice_starts(slice_of(s->events.items[i].owner), c->prefix)) {
            s->events.items[kept++] = s->events.items[i];
        }
    }
    s->events.count = kept;
    s->has_new_patch = true;
    checkout_clear(c);
    visit(s, c, NOT_BUILDING, 1);
    c->is_late = true;
}

void census_take(census *s, const char *dir, const head *start)
{
    char *full = os_full_path(dir);
    char *root = head_find_root(full);
    s->dir = arena_copy(&s->memory, slice_of(full));
    s->slow_at_ms = os_now_ms() + SLOW_MS;
    s->top = root ? checkout_new(CHECKOUT_TOP, NULL, root) : NULL;
    if (s->top && start) {
        s->top->head = head_copy(*start, &s->top->memory);
        scan(s, s->top, s->since_ns, 0);
    } else if (s->top) {
        visit(s, s->top, s->since_ns, 0);
    }
    s->on_slow = NULL;
    free(root);
    free(full);
}

void census_free(census *s)
{
    checkout_free(s->top);
    ledger_shelf_close(&s->shelf);
    VEC_FREE(&s->events);
    buf_free(&s->remarks);
    arena_free(&s->memory);
    *s = (census){0};
}
