#include "core/diagnose/look/look.h"

#include "core/formats/env_setting.h"

/* Each may use the time that the earlier ones left, and their clues. */
static const look_kind *const kinds[] = {
    &machine_look, &target_look, &changes_look, &program_look, &header_look, &library_look, &symbol_look,
};

/* On an idle machine, the clock of work runs a fifth faster than the real one. */
enum { ALL_LOOKS_MS = 900, CLOCK_PERCENT = 120, ONE_LOOK_PERCENT = 67 };

void look_add_fact(look *l, const char *name)
{
    buf_printf(&l->facts, "%s ", name);
}

void look_state(look *l, const char *format, ...)
{
    const size_t start = l->advice.size;
    BUF_PRINTF_REST(&l->advice, format);

    const slice sentence = slice_trim(slice_from(buf_slice(&l->advice), start));
    buf_add(&l->observed, sentence);
    buf_puts(&l->observed, slice_ends(sentence, ".") ? "\n" : ".\n");
}

bool look_is_late(const look *l)
{
    return work_clock_ms() >= l->deadline_ms;
}

bool words_include_exact(const char *words, slice word)
{
    for (slice rest = slice_of(words); rest.size;) {
        if (slice_equal(slice_word(&rest), word)) {
            return true;
        }
    }
    return false;
}

static cJSON *look_to_json(const look *l, look_position position)
{
    cJSON *object = cJSON_CreateObject();
    json_add_text(object, "facts", buf_text(&l->facts));
    json_add_text(object, "reason", l->reason);
    json_add_text(object, position == LOOK_FIRST ? "first" : "last", buf_text(&l->advice));
    json_add_text(object, "observed", buf_text(&l->observed));
    cJSON_AddBoolToObject(object, "settles", l->settles);
    return object;
}

void looks_take(run *r, const cause *root)
{
    if (!root->place) {
        return;
    }

    arena memory = {0};
    look_clues clues = {0};
    look given = {.run = r, .cause = root, .dir = r->meta.cwd, .memory = &memory, .clues = &clues};
    if (root->command_dir) {
        given.dir = root->command_dir;
    }
    if (!shell_named(r->meta.shell, &given.shell)) {
        given.shell = r->meta.code_pages.ansi ? SHELL_CMD : SHELL_POSIX;
    }

    cJSON *json = cJSON_CreateObject();
    json_add_text(json, "place", root->place);
    cJSON *seen = cJSON_AddArrayToObject(json, "looks");
    const int64_t limit_ms = setting_number("BUILDSITTER_LOOK_MS", ALL_LOOKS_MS) * CLOCK_PERCENT / 100;
    const int64_t deadline_ms = work_clock_ms() + limit_ms;
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        const char *wanted = kinds[i]->missing_kinds;
        if (wanted && !(root->missing && words_include(wanted, slice_of(root->missing_kind)))) {
            continue;
        }

        look l = given;
        l.deadline_ms = MIN_OF(deadline_ms, work_clock_ms() + limit_ms * ONE_LOOK_PERCENT / 100);
        kinds[i]->take(&l);
        cJSON_AddItemToArray(seen, look_to_json(&l, kinds[i]->position));
        if (l.last_pass) {
            cJSON_AddItemToObject(json, "last_pass", l.last_pass);
        }
        buf_free(&l.facts);
        buf_free(&l.observed);
        buf_free(&l.advice);
    }

    run_publish(r, DOCUMENT_LOOKS, json);
    VEC_FREE(&clues.lost_folders);
    arena_free(&memory);
}

bool looks_are_about(const run *r, const cause *c)
{
    return c->place && slice_is(slice_of(c->place), json_text(r->documents[DOCUMENT_LOOKS].json, "place"));
}

static const cJSON *first_stored(const run *r, const cause *c)
{
    return looks_are_about(r, c) ? json_first(json_get(r->documents[DOCUMENT_LOOKS].json, "looks")) : NULL;
}

bool looks_have_fact(const run *r, const cause *c, slice name)
{
    for (const cJSON *one = first_stored(r, c); one; one = one->next) {
        if (words_include(slice_of(json_text(one, "facts")).data, name)) {
            return true;
        }
    }
    return false;
}

bool looks_have_settled(const run *r, const cause *c)
{
    for (const cJSON *one = first_stored(r, c); one; one = one->next) {
        if (json_flag(one, "settles")) {
            return true;
        }
    }
    return false;
}

const char *looks_reason(const run *r, const cause *c)
{
    for (const cJSON *one = first_stored(r, c); one; one = one->next) {
        if (slice_of(json_text(one, "reason")).size) {
            return json_text(one, "reason");
        }
    }
    return NULL;
}

void looks_add_advice(const run *r, const cause *c, look_position position, buf *out)
{
    for (const cJSON *one = first_stored(r, c); one; one = one->next) {
        const slice lines = slice_of(json_text(one, position == LOOK_FIRST ? "first" : "last"));
        buf_add(out, lines);
        buf_puts(out, lines.size && !slice_ends(lines, "\n") ? "\n" : "");
    }
}

void looks_add_observed(const run *r, const cause *c, buf *out)
{
    for (const cJSON *one = first_stored(r, c); one; one = one->next) {
        buf_add(out, slice_of(json_text(one, "observed")));
    }
}

const cJSON *looks_last_pass(const run *r, const cause *c)
{
    return looks_are_about(r, c) ? json_get(r->documents[DOCUMENT_LOOKS].json, "last_pass") : NULL;
}

bool looks_can_see(slice fact)
{
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (words_include(kinds[i]->facts, fact)) {
            return true;
        }
    }
    return false;
}
