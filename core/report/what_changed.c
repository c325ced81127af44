/* The report's statement of what has changed, from the looks and from what last_good.c stored. */
#include "core/report/writer.h"

#include "core/checks/toolchain/compare.h"
#include "core/diagnose/look/look.h"
#include "core/parse/readers.h"
#include "core/report/steps/configuration.h"

/* CMake may then have read other variables, which no run has recorded. */
#define CONFIGURED_AGAIN "the build folder was configured again"
#define IGNORED " (the build folder did not take it)"

enum { MOST_CHANGES = 30, MOST_OPEN_CHANGES = 6, HASH_DIGITS = 12, LONGEST_WHOLE_VALUE = 120 };

/* ---- What there is to say ---- */

typedef struct {
    const cJSON *pass;       /* from the looks, or NULL */
    const cJSON *traced;     /* the first of its changes, which bear on the failed step; or NULL */
    const cJSON *comparison; /* with a whole earlier run, or NULL */
    bool is_one_run;         /* that is the run that the statement starts from */
    slice traced_text;
    VEC(const cJSON *) others; /* its differences that those changes do not tell of */
    slice commits;             /* and its commits */
    size_t commit_count;
} history;

static bool has_word(slice text, slice word)
{
    for (size_t at = 0; word.size && (at = slice_find(text, word)) != SLICE_NOT_FOUND;
         text = slice_from(text, at + word.size)) {
        const slice after = slice_from(text, at + word.size);
        if ((at == 0 || strchr(" \n(", text.data[at - 1])) && after.size && strchr(" \n,/)", after.data[0])) {
            return true;
        }
    }
    return false;
}

static bool is_told(const history *h, const cJSON *item)
{
    slice name = slice_of(json_text(item, "name"));
    const char *before = json_text(item, "before");
    if (json_flag(item, "option")) {
        const choice one = {.name = name.data, .value = slice_of(json_text(item, "after")).data};
        bool is_named = false;
        for (slice rest = h->traced_text; rest.size;) {
            is_named |= word_gives_choice(slice_word(&rest), &one);
        }
        return is_named;
    }
    if (slice_is(name, "commit")) {
        return json_text(h->comparison, "commit") != NULL;
    }
    if (slice_is(name, "changed files")) {
        return slice_has(h->traced_text, "uncommitted");
    }
    if (slice_is(name, "command") || slice_is(name, "folder")) {
        return slice_is(name, "command") &&
               text_has_any(h->traced_text, "the command now|the command no longer");
    }

    /* A compiler is listed under two names. */
    const bool has_versions = json_flag(item, "tool") && has_word(h->traced_text, slice_of(before)) &&
                              has_word(h->traced_text, slice_of(json_text(item, "after")));
    slice_take(&name, "submodule ");
    return has_versions || has_word(h->traced_text, name);
}

static void find_other_commits(document *d, history *h)
{
    buf lines = {0};
    size_t told = 0;
    for (slice rest = slice_of(json_text(h->comparison, "commits")); rest.size;) {
        const slice line = slice_split(&rest, '\n');
        if (has_word(h->traced_text, text_before(line, " "))) {
            told++;
        } else {
            buf_printf(&lines, "%.*s\n", (int)line.size, line.data);
        }
    }

    h->commits = document_keep(d, &lines);
    if (h->commits.size) {
        h->commit_count = (size_t)MAX_OF(json_count(h->comparison, "commit_count") - (int64_t)told, 1);
    }
}

static history read_history(writer *w)
{
    const cJSON *stored = w->run->documents[DOCUMENT_REPORT].json;
    history h = {.pass = w->root ? looks_last_pass(w->run, w->root) : NULL};
    const slice id = slice_of(json_text(h.pass, "run"));
    h.comparison = json_get(stored, "last_pass");
    if (!id.size || !slice_is(id, json_text(h.comparison, "run"))) {
        h.comparison = cJSON_IsObject(json_get(stored, "last_good")) ? json_get(stored, "last_good") : NULL;
    }
    h.is_one_run = h.comparison && (!h.pass || slice_is(id, json_text(h.comparison, "run")));

    buf text = {0};
    h.traced = json_first(json_get(h.pass, "changes"));
    for (const cJSON *one = h.traced; one; one = one->next) {
        buf_printf(&text, "%s\n", slice_of(cJSON_GetStringValue(one)).data);
    }
    h.traced_text = document_keep(w->doc, &text);

    for (const cJSON *item = json_first(json_get(h.comparison, "changes")); item; item = item->next) {
        if (!is_told(&h, item)) {
            VEC_PUSH(&h.others, item);
        }
    }
    find_other_commits(w->doc, &h);
    return h;
}

/* ---- Saying it ---- */

static const char *event_of(document *d, const history *h)
{
    /* It becomes our own text, and an export may come from anyone. */
    static lazy_pattern plain = {.source = "\\A[a-z ]{1,40}\\z"};
    const char *words = json_text(h->pass, "event");
    return arena_printf(&d->memory, "Since %s",
                        lazy_find(&plain, slice_of(words), NULL) ? words : "the last good run");
}

/* "at commit abc", or empty if that is not known. */
static const char *commit_of(const writer *w, const history *h)
{
    document *d = w->doc;
    const char *commit = json_text(h->comparison, "commit");
    if (!commit) {
        return "";
    }
    if (slice_is(slice_of(commit), w->pin.commit)) {
        return "at the same commit";
    }
    return arena_printf(&d->memory, "at commit %s",
                        as_code(d, arena_printf(&d->memory, "%.*s", HASH_DIGITS, commit)));
}

static const char *run_of(const writer *w, const history *h)
{
    const char *commit = commit_of(w, h);
    return arena_printf(&w->doc->memory, "run %s%s%s", as_code(w->doc, json_text(h->comparison, "run")),
                        *commit ? ", " : "", commit);
}

static void write_start(const writer *w, const history *h)
{
    document *d = w->doc;
    const char *id = json_text(h->pass, "run");
    const char *folder = json_text(h->pass, "build_folder");
    document_paragraph(d, event_of(d, h), "(");
    if (h->is_one_run) {
        document_text(d, "%s", run_of(w, h));
    } else if (id) {
        document_text(d, "run %s", as_code(d, id));
    } else {
        document_text(d, "%s", utc_time(d, json_count(h->pass, "wall_ms")));
    }
    document_text(d, "%s%s):", folder ? ", in the build folder " : "", as_code(d, folder));
}

/* Of two long values, such as PATH's, only the middle differs. */
static void trim_alike(document *d, slice values[2])
{
    const slice a = values[0];
    const slice b = values[1];
    const size_t shortest = MIN_OF(a.size, b.size);
    size_t front = 0;
    size_t back = 0;
    for (size_t i = 0; i < shortest && a.data[i] == b.data[i]; i++) {
        front = strchr(" :;", a.data[i]) ? i : front;
    }
    for (size_t i = 1; front + i <= shortest && a.data[a.size - i] == b.data[b.size - i]; i++) {
        back = strchr(" :;", a.data[a.size - i]) ? i : back;
    }

    for (size_t i = 0; i < 2; i++) {
        const slice middle = slice_from(slice_head(values[i], values[i].size - back), front);
        const char *end = back && (middle.size || !front) ? "..." : "";
        values[i] = slice_of(
            arena_printf(&d->memory, "%s%.*s%s", front ? "..." : "", (int)middle.size, middle.data, end));
    }
}

static const char *name_of(document *d, const cJSON *item)
{
    const char *name = slice_of(json_text(item, "name")).data;
    return json_flag(item, "option") ? arena_printf(&d->memory, "the build folder's %s", name) : name;
}

static void write_difference(document *d, const cJSON *item)
{
    static const char *const keys[] = {"before", "after"};
    const slice name = slice_of(name_of(d, item));
    const bool is_commit =
        slice_is(name, "commit") || slice_starts(name, "submodule ") || slice_starts(name, "clone ");
    const bool is_files = slice_is(name, "changed files");
    slice values[2];
    for (size_t i = 0; i < 2; i++) {
        const slice value = document_cleaned(d, slice_of(json_text(item, keys[i])));
        values[i] = is_commit ? slice_head(value, HASH_DIGITS) : value;
        values[i] = is_files ? text_before(value, " (patch ") : values[i];
    }
    if (is_files && slice_equal(values[0], values[1])) {
        document_item(d, NULL, "other uncommitted edits of %s",
                      as_code(d, arena_copy(&d->memory, values[0])));
        return;
    }

    if (MIN_OF(values[0].size, values[1].size) > LONGEST_WHOLE_VALUE) {
        trim_alike(d, values);
    }
    document_item(d, NULL, "%s: ", as_prose(d, name.data));
    for (size_t i = 0; i < 2; i++) {
        const char *shown = values[i].size ? as_code(d, arena_copy(&d->memory, values[i])) : "empty";
        if (!json_text(item, keys[i])) {
            shown = json_flag(item, "tool") ? "not recorded" : "none";
        }
        document_text(d, i ? ", now %s" : "was %s", shown);
    }
    document_text(d, "%s", json_flag(item, "ignored") ? IGNORED : "");
}

/* The differences from `first` on, and the commits. */
static void write_rest(const writer *w, const history *h, size_t first)
{
    document *d = w->doc;
    const size_t count = h->others.count - first + h->commit_count;
    if (!count) {
        return;
    }

    const bool has_list = first > 0 || h->traced;
    const char *name = has_list ? "Other differences" : "Differences";
    if (h->others.count == first) {
        name = slice_has(h->traced_text, "commit ") ? "Other new commits" : "New commits";
    }
    document_start_fold(d, arena_printf(&d->memory, "%s (%zu)", name, count), PRIORITY_CHANGES);
    if (!h->is_one_run) {
        document_paragraph(d, NULL,
                           "From the last build that succeeded under buildsitter (%s):", run_of(w, h));
    }
    for (size_t i = first; i < MIN_OF(h->others.count, MOST_CHANGES); i++) {
        write_difference(d, h->others.items[i]);
    }
    if (h->others.count > MOST_CHANGES) {
        document_item(d, NULL, "and %zu more", h->others.count - MOST_CHANGES);
    }

    if (h->commits.size && h->others.count > first) {
        document_paragraph(d, NULL, "New commits:");
    }
    if (h->commits.size) {
        document_block(d, "text", h->commits, KEEP_START);
    }
}

/* For want of a change that bears on the failed step. Returns how many differences it has listed. */
static size_t write_untraced(document *d, const history *h)
{
    const size_t count = h->is_one_run ? MIN_OF(h->others.count, MOST_OPEN_CHANGES) : 0;
    if (h->is_one_run && !count && !h->commit_count) {
        document_text(d,
                      " %s other difference is known in the command, the source, the tools or the variables.",
                      json_flag(h->comparison, "configured_again") ? CONFIGURED_AGAIN ". No" : "no");
    } else if (h->pass) {
        document_text(d, " no change was traced to this failure.%s", count ? " These differ:" : "");
    }

    for (size_t i = 0; i < count; i++) {
        write_difference(d, h->others.items[i]);
    }
    return count;
}

/* One of the traced changes. They are of the shell, whatever the build folder made of it. */
static const char *traced_phrase(document *d, const history *h, const cJSON *traced)
{
    const slice text = slice_of(cJSON_GetStringValue(traced));
    bool is_ignored = false;
    for (const cJSON *item = json_first(json_get(h->comparison, "changes")); item; item = item->next) {
        is_ignored |=
            json_flag(item, "ignored") && slice_is(text_before(text, " is now "), json_text(item, "name"));
    }
    return arena_printf(&d->memory, "%s%s", text.data, is_ignored ? IGNORED : "");
}

void write_changes(writer *w)
{
    document *d = w->doc;
    history h = read_history(w);
    if (!h.pass && !h.comparison) {
        if (w->root && cJSON_IsNull(json_get(w->run->documents[DOCUMENT_REPORT].json, "last_good"))) {
            document_paragraph(d, NULL, "No earlier success of this build is recorded on this machine.");
        }
        return;
    }

    document_start_part(d, "What changed", PRIORITY_STEP);
    write_start(w, &h);
    for (const cJSON *one = h.traced; one; one = one->next) {
        document_item(d, NULL, "%s", as_prose(d, traced_phrase(d, &h, one)));
    }
    if (h.traced && json_flag(h.pass, "has_more")) {
        document_item(d, NULL, "the step's inputs had other changes too");
    }
    write_rest(w, &h, h.traced ? 0 : write_untraced(d, &h));
    VEC_FREE(&h.others);
}

static void add_short_difference(document *d, const cJSON *item, buf *out)
{
    enum { LONGEST_VALUE = 80 };
    const slice name = slice_of(name_of(d, item));
    const char *before = json_text(item, "before");
    const char *after = json_text(item, "after");
    const bool is_of_tree = text_starts_with_any(name, "commit|changed files|submodule |clone ");
    /* The short report starts with the command of now. */
    if (slice_is(name, "command") && before && strlen(before) <= LONGEST_VALUE) {
        buf_printf(out, "the command was \"%s\"", before);
    } else if (is_of_tree || slice_is(name, "command") || !after || strlen(after) > LONGEST_VALUE) {
        buf_printf(out, "a difference in %s", name.data);
    } else {
        buf_printf(out, "%s is now \"%s\"", name.data, after);
    }
}

static void add_untraced(document *d, const history *h, buf *out)
{
    if (h->commit_count) {
        buf_printf(out, "%zu new commit%s", h->commit_count, h->commit_count > 1 ? "s" : "");
    }
    for (size_t i = 0; i < h->others.count; i++) {
        buf_puts(out, out->size ? "; " : "");
        add_short_difference(d, h->others.items[i], out);
        buf_puts(out, json_flag(h->others.items[i], "ignored") ? IGNORED : "");
    }
    if (!out->size && json_flag(h->comparison, "configured_again")) {
        buf_puts(out, CONFIGURED_AGAIN);
    }
}

void write_short_changes(writer *w, size_t most)
{
    document *d = w->doc;
    history h = read_history(w);
    buf text = {0};
    for (const cJSON *one = h.traced; one; one = one->next) {
        buf_printf(&text, "%s%s", text.size ? "; " : "", traced_phrase(d, &h, one));
    }
    if (!h.traced && h.is_one_run) {
        add_untraced(d, &h, &text);
    }

    if (h.pass || h.comparison) {
        const char *commit = h.is_one_run ? commit_of(w, &h) : "";
        const slice told = text.size ? buf_slice(&text) : slice_of("no change was found");
        document_item(d, NULL, "%s%s%s: %s", event_of(d, &h), *commit ? ", " : "", commit,
                      as_prose(d, clipped(d, told, most)));
    }
    buf_free(&text);
    VEC_FREE(&h.others);
}
