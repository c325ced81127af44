/* What has changed since the failed step last passed. */
#include "core/diagnose/look/changes.h"

#include "core/base/chars.h"
#include "core/base/path.h"
#include "core/checks/toolchain/gather.h"
#include "core/diagnose/look/build_files.h"
#include "core/diagnose/look/spelling.h"
#include "core/diagnose/rules.h"
#include "core/run/fingerprints.h"
#include "core/tools/command_line.h"
#include "core/tools/tool.h"

#include <time.h>

enum { MOST_LINES = 4, MOST_SETUP_LINES = 2, MOST_LOST_FOLDERS = 32, LONGEST_TEXT = 100 };

void learn_secrets_of(change_search *s, const run *r)
{
    map seen = {0};
    fingerprints_load(r->dir, &s->secrets);
    fingerprints_load_received(r->dir, &seen, &s->secrets);
    map_free(&seen);
}

slice without_secrets(const change_search *s, slice text)
{
    const look *l = s->look;
    buf names = {0};
    buf safe = {0};
    fingerprints_add_public_names(l->run, l->run->documents[DOCUMENT_SOURCE].json, &names);
    redact_text(&(secret_context){&s->secrets, buf_text(&names)}, &safe, slice_of(printable_name(l, text)));
    buf_free(&names);
    return slice_of(arena_take_buf(l->memory, &safe));
}

/* The secrets go first, since nothing would know one that is cut. */
const char *short_text_of(const change_search *s, slice text)
{
    const slice safe = without_secrets(s, text);
    const slice start = utf8_head(safe, LONGEST_TEXT);
    return arena_printf(s->look->memory, "%.*s%s", (int)start.size, start.data,
                        start.size < safe.size ? "..." : "");
}

/* The later looks do not know the earlier run's secrets. */
void note_lost_folder(change_search *s, slice folder)
{
    look_clues *clues = s->look->clues;
    if (clues->lost_folders.count < MOST_LOST_FOLDERS && slice_equal(without_secrets(s, folder), folder)) {
        VEC_PUSH(&clues->lost_folders,
                 join_path(s->look->memory, s->dir, arena_copy(s->look->memory, folder)));
    }
}

static work_kind work_of(const look *l)
{
    static lazy_pattern of_linker = {
        .source = "(?:^|[/\\\\ -])(?:ld(?:\\.\\w+)?|lld-link|collect2)(?:\\.exe)?: |\\bLNK\\d{4}\\b|"
                  "undefined reference|multiple definition|duplicate symbol"};
    const cause *c = l->cause;
    const run_model *model = &l->run->model;
    const bool regenerates = c->step != NO_INDEX && (model->steps.items[c->step].flags & EVENT_UNCOUNTED);
    if (regenerates || is_configure_file(slice_of(c->file)) ||
        (c->step == NO_INDEX && model->phase == PHASE_CONFIGURE)) {
        return WORK_CONFIGURE;
    }
    if (lazy_find(&of_linker, slice_of(c->evidence), NULL)) {
        return WORK_LINK;
    }

    /* A bad flag is an error in no file. */
    const slice file = slice_of(c->file);
    const bool compiles =
        is_source_file(file) || is_header_file(file) || is_object_file(slice_of(c->step_name));
    return compiles ? WORK_COMPILE : WORK_OTHER;
}

/* Of "int ns::Tensor::size(int) const" that is "size". A file's name stays whole. */
static void add_error_word(buf *words, slice name)
{
    static lazy_pattern last_name = {.source =
                                         "\\A\\?(?<name>\\w+)@|(?<name>[\\w.+-]+\\.[a-z]\\w*)\\z|(?<name>[A-"
                                         "Za-z_][\\w-]*)(?:<[^(]*>|\\[abi:\\w+\\])?(?:\\(|[ *&]*\\z)"};
    const slice word = lazy_group(&last_name, slice_head(name, LONGEST_TEXT * 10), "name");
    if (word.size && !words_include("int char void long short float double bool const unsigned auto", word)) {
        buf_printf(words, "%.*s\n", (int)word.size, word.data);
    }
}

static void find_error_words(change_search *s)
{
    static lazy_pattern quoted = {.source = "(?<!\\w)[`'\"](?<name>[^`'\"]+)['\"`]"};
    const cause *c = s->look->cause;
    if (c->missing) {
        add_error_word(&s->error_words, slice_of(c->missing));
        return;
    }

    /* The first name is what the error is about. Later ones are types, or the compiler's guesses. */
    buf message = {0};
    rules_add_plain(&message, slice_of(c->message ? c->message : c->evidence));
    slice rest = slice_head(buf_slice(&message), slice_find(buf_slice(&message), slice_of("did you mean")));
    const slice member = slice_from(rest, slice_find(rest, slice_of("member named")));
    add_error_word(&s->error_words, lazy_group(&quoted, member.size ? member : rest, "name"));
    buf_free(&message);
}

static void describe_step(change_search *s)
{
    look *l = s->look;
    const cause *c = l->cause;
    s->work = work_of(l);
    s->dir = build_files_dir(l);
    s->name = c->step_name;
    s->argv = command_split(l->memory, slice_of(c->command));
    if (!s->argv[0] &&
        tool_has(slice_of(l->run->meta.argv[0]), TRAIT_COMPILER | TRAIT_LINKER | TRAIT_LAUNCHER)) {
        s->argv = l->run->meta.argv;
    }

    const run_model *model = &l->run->model;
    const bool is_of_ninja =
        c->step != NO_INDEX && model_job_has_manifest(&model->jobs.items[model->steps.items[c->step].job]);
    s->manifest = is_of_ninja || s->work == WORK_CONFIGURE ? build_files_read_manifest(l) : NULL;
    s->edge = NO_INDEX;
    if (s->manifest) {
        const slice output = slice_of(s->work == WORK_CONFIGURE ? "build.ninja" : s->name);
        s->edge = manifest_find_output(s->manifest, output);
    }
    find_error_words(s);
}

static void add_time(buf *out, int64_t wall_ms)
{
    struct tm local = {0};
    char text[sizeof "2000-01-01 00:00"];
    os_local_time(wall_ms, &local);
    buf_add(out, (slice){text, strftime(text, sizeof text, "%Y-%m-%d %H:%M", &local)});
}

static const char *event_of(const last_pass *pass)
{
    static const char *const events[] = {
        [PASS_STEP] = "this step last passed",
        [PASS_UP_TO_DATE] = "this step was up to date",
        [PASS_CONFIGURE] = "configuring passed",
        [PASS_COMMAND] = "this command last succeeded",
        [PASS_SIMILAR_COMMAND] = "a similar command succeeded",
        [PASS_FURTHER] = "a build got further",
        [PASS_UNRECORDED] = "this step last passed",
    };
    return pass->kind == PASS_STEP && !pass->is_latest ? "this step passed" : events[pass->kind];
}

/* NULL unless the step passed in another build folder. */
static const char *other_build_folder(const change_search *s)
{
    const char *then = s->pass.run ? run_build_dir(s->pass.run) : NULL;
    const char *now = run_build_dir(s->look->run);
    /* Such a folder is new for each build. */
    const bool is_temporary = slice_starts(path_base(slice_of(then)), ".mesonpy-");
    const bool is_named_alike = slice_equal(path_base(slice_of(then)), path_base(slice_of(now)));
    return then && now && !is_named_alike && !is_temporary ? short_text_of(s, path_base(slice_of(then)))
                                                           : NULL;
}

static void add_heading(const change_search *s, buf *out)
{
    const char *folder = other_build_folder(s);
    buf_printf(out, "Since %s (", event_of(&s->pass));
    if (s->pass.run) {
        buf_printf(out, "run %s", s->pass.run->meta.id);
    } else {
        add_time(out, s->pass.ended_ms);
    }
    if (folder) {
        buf_printf(out, ", in the build folder %s", folder);
    }
    buf_puts(out, "): ");
}

/* Returns the list for the changes. */
static cJSON *store_pass(const change_search *s, bool has_more)
{
    cJSON *stored = s->look->last_pass = cJSON_CreateObject();
    json_add_text(stored, "event", event_of(&s->pass));
    json_add_text(stored, "run", s->pass.run ? s->pass.run->meta.id : NULL);
    json_add_count(stored, "wall_ms", s->pass.ended_ms);
    json_add_text(stored, "build_folder", other_build_folder(s));
    cJSON_AddBoolToObject(stored, "has_more", has_more);
    return cJSON_AddArrayToObject(stored, "changes");
}

static void add_lines(change_search *s)
{
    const size_t setup_count =
        MIN_OF(s->setup_phrases.count, s->source_phrases.count ? MOST_SETUP_LINES : MOST_LINES);
    const size_t source_count = MIN_OF(s->source_phrases.count, MOST_LINES - MAX_OF(setup_count, 1));
    const size_t others = s->unlisted_count + s->source_phrases.count - source_count;
    cJSON *stored = store_pass(s, others > 0);
    buf *out = &s->look->advice;
    for (size_t i = 0; i < source_count + setup_count; i++) {
        if (i == 0) {
            add_heading(s, out);
        } else {
            buf_puts(out, "Also, ");
        }

        const char *phrase =
            i < source_count ? s->source_phrases.items[i] : s->setup_phrases.items[i - source_count];
        json_add_text(stored, NULL, phrase);
        buf_puts(out, phrase);
        buf_puts(out, i + 1 == source_count && others ? ". Its inputs had other changes too.\n" : ".\n");
    }
    buf_add(out, buf_slice(&s->remedy));
}

static void free_search(change_search *s)
{
    catalog_free(&s->runs);
    known_free(&s->secrets);
    manifest_free(s->manifest);
    run_close(s->pass.run);
    VEC_FREE(&s->inputs);
    VEC_FREE(&s->full_folders);
    VEC_FREE(&s->source_phrases);
    VEC_FREE(&s->setup_phrases);
    map_free(&s->input_of_path);
    map_free(&s->folders);
    buf_free(&s->error_words);
    buf_free(&s->flag_words);
    buf_free(&s->remedy);
    buf_free(&s->unplaced_includes);
}

static void take(look *l)
{
    /* The looks that come later need time too. */
    l->deadline_ms -= (l->deadline_ms - work_clock_ms()) / 3;
    change_search s = {l, .runs = catalog_read()};
    learn_secrets_of(&s, l->run);
    describe_step(&s);
    empty_submodule_find(&s);
    stale_build_find(&s);

    last_pass_find(&s);
    if (s.pass.kind == PASS_NONE) {
        edited_file_find(&s);
    } else {
        changed_flags_find(&s);
        step_inputs_find(&s);
        changed_source_find(&s);
        changed_setup_find(&s);
        add_lines(&s);
    }
    free_search(&s);
}

const look_kind changes_look = {NULL,
                                "file-edited inputs-changed tool-changed variable-changed flag-changed "
                                "stale-build empty-submodule no-empty-submodule",
                                LOOK_FIRST, take};
