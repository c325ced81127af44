/* The tools and variables that differ from those of an earlier run. */
#include "core/diagnose/look/changes.h"

#include "core/base/path.h"
#include "core/base/secret_names.h"
#include "core/diagnose/look/build_files.h"
#include "core/diagnose/look/program_search.h"
#include "core/run/environment.h"
#include "core/text/pattern.h"
#include "core/timing/changes.h"
#include "core/tools/tool.h"

enum { MOST_FOLDERS = 2, MOST_SEARCHED_BYTES = 1024 * 1024 };

static bool is_compiler_version(const char *name)
{
    return words_include("GCC Clang MSVC icx nvcc rustc", slice_of(name)) ||
           slice_ends(slice_of(name), " compiler");
}

static const char *phrase_of_change(const change_search *s, const change *one)
{
    const look *l = s->look;
    const char *name = short_text_of(s, slice_of(one->name));
    const char *before = short_text_of(s, slice_of(one->before));
    const char *after = short_text_of(s, slice_of(one->after));
    if (one->kind == CHANGE_TOOL) {
        const char *article = slice_ends(slice_of(name), " compiler") ? "the " : "";
        return arena_printf(l->memory, "%s%s is now %s, and was %s", article, name,
                            one->after ? after : "absent", before);
    }

    if (!one->before) {
        return arena_printf(l->memory, "%s is now \"%s\", and was not set", name, after);
    }
    if (!one->after) {
        return arena_printf(l->memory, "%s is no longer set, and was \"%s\"", name, before);
    }
    return arena_printf(l->memory, "%s is now \"%s\", and was \"%s\"", name, after, before);
}

/* ---- Tools ---- */

static bool tool_matters(const change_search *s, const change *one)
{
    const slice name = slice_of(one->name);
    const slice file = slice_of(s->look->cause->file);
    if (!one->before || words_include("CPU OS Ninja Make", name) ||
        (!one->after && !slice_starts(name, "pip:"))) {
        return false;
    }
    if (words_include("rustc cargo", name) || slice_is(name, "Rust compiler")) {
        return slice_ends(file, ".rs") || !is_source_file(file);
    }
    if (is_compiler_version(one->name)) {
        const bool is_other_language =
            slice_is(name, slice_ends(file, ".c") ? "C++ compiler" : "C compiler") && is_source_file(file);
        return one->after && s->work != WORK_OTHER && !is_other_language;
    }
    if (words_include("CMake Meson", name)) {
        return s->work == WORK_CONFIGURE;
    }
    const bool is_of_python = slice_has(name, ":") || slice_starts(name, "Python");
    return !is_of_python || s->work >= WORK_CONFIGURE || slice_has(file, "-packages") ||
           slice_has(file, "ython");
}

/* Returns whether a compiler is among them. One line tells of that, though several entries may. */
static bool add_tool_versions(change_search *s, const changes *found)
{
    bool has_compiler = false;
    for (size_t i = 0; i < found->list.count; i++) {
        const change *one = &found->list.items[i];
        if (one->kind == CHANGE_TOOL && tool_matters(s, one) &&
            !(has_compiler && is_compiler_version(one->name))) {
            has_compiler |= is_compiler_version(one->name);
            VEC_PUSH(&s->setup_phrases, phrase_of_change(s, one));
            look_add_fact(s->look, "tool-changed");
        }
    }
    return has_compiler;
}

static const char *program_of_step(const change_search *s)
{
    for (const char *const *word = s->argv; *word; word++) {
        if (tool_has(slice_of(*word), TRAIT_COMPILER | TRAIT_LINKER)) {
            return *word;
        }
    }
    return s->argv[0] ? s->argv[0] : s->look->run->meta.argv[0];
}

/* A short run does not ask for versions, but the program's file shows a change too. */
static void add_program_change(change_search *s)
{
    look *l = s->look;
    const char *name = program_of_step(s);
    program_search now;
    program_search then;
    program_search_start(&now, l, l->run);
    program_search_start(&then, l, s->pass.run ? s->pass.run : l->run);
    const char *path = program_find(&now, name);
    const char *earlier = program_find(&then, name);

    const char *phrase = NULL;
    char *full = path ? os_full_path(path) : NULL;
    char *earlier_full = earlier ? os_full_path(earlier) : NULL;
    if (full && earlier_full && strcmp(full, earlier_full) != 0) {
        phrase = arena_printf(l->memory, "PATH now leads to %s in place of %s",
                              short_text_of(s, slice_of(path)), short_text_of(s, slice_of(earlier)));
    } else if (full && tool_has(slice_of(name), TRAIT_COMPILER | TRAIT_LINKER | TRAIT_DRIVER) &&
               !s->source_phrases.count) {
        const int64_t changed_ms = MAX_OF(os_look(full).ctime_ns, os_look(path).ctime_ns) / 1000000;
        if (changed_ms > s->pass.ended_ms && changed_ms <= l->run->meta.started_wall_ms) {
            phrase = arena_printf(l->memory, "%s was installed or saved again (only the time was compared)",
                                  short_text_of(s, slice_of(path)));
        }
    }
    if (phrase) {
        VEC_PUSH(&s->setup_phrases, phrase);
        look_add_fact(l, "tool-changed");
    }

    free(full);
    free(earlier_full);
    program_search_free(&now);
    program_search_free(&then);
}

/* ---- Variables ---- */

/* Windows spells it "Path". */
static bool is_folder_list(const char *name)
{
    return slice_ends_folded(slice_of(name), slice_of("PATH")) ||
           words_include("INCLUDE LIB", slice_of(name));
}

static bool list_has(slice list, slice folder)
{
    while (list.size) {
        if (paths_are_equal(slice_split(&list, os_is_windows() ? ';' : ':'), folder, os_is_windows())) {
            return true;
        }
    }
    return false;
}

/* Appends the folders of `own` that `other` lacks. Each run of pip has temporary ones. */
static void add_folders(const change_search *s, const char *verb, const char *own, const char *other,
                        buf *out)
{
    size_t count = 0;
    for (slice rest = slice_of(own); rest.size && count <= MOST_FOLDERS;) {
        const slice folder = slice_split(&rest, os_is_windows() ? ';' : ':');
        if (!folder.size || slice_has(folder, "build-env-") || list_has(slice_of(other), folder)) {
            continue;
        }

        if (count++ == 0) {
            buf_printf(out, "%s %s %s", out->size ? ", and" : "", verb, short_text_of(s, folder));
        } else {
            buf_printf(out, " and %s", count > MOST_FOLDERS ? "more" : short_text_of(s, folder));
        }
    }
}

/* A variable that is not known to be for builds may be private, so its value is not shown. */
static const char *phrase_without_value(const change_search *s, const change *one)
{
    const char *state = "has another value";
    if (!one->after) {
        state = "is no longer set";
    } else if (!one->before) {
        state = "is now set";
    }
    return arena_printf(s->look->memory, "%s %s", short_text_of(s, slice_of(one->name)), state);
}

/* NULL if there is nothing to say. */
static const char *phrase_of_variable(const change_search *s, const change *one)
{
    if (slice_has(slice_of(one->before), SECRET_MARK) || slice_has(slice_of(one->after), SECRET_MARK)) {
        return secret_is_name(slice_of(one->name)) ? NULL : phrase_without_value(s, one);
    }
    if (!is_folder_list(one->name) || !one->before || !one->after) {
        const bool is_temporary =
            slice_has(slice_of(one->before), "build-env-") || slice_has(slice_of(one->after), "build-env-");
        return is_temporary ? NULL : phrase_of_change(s, one);
    }

    buf folders = {0};
    add_folders(s, "no longer has", one->before, one->after, &folders);
    add_folders(s, "now has", one->after, one->before, &folders);
    const char *text = arena_take_buf(s->look->memory, &folders);
    return text ? arena_printf(s->look->memory, "%s%s", short_text_of(s, slice_of(one->name)), text) : NULL;
}

static bool variable_matters(const change_search *s, const char *variable)
{
    /* A compiler never reads these, so they count only by what they do to its command. */
    static lazy_pattern for_build_tool = {
        .source =
            "FLAGS\\z|\\A(?:CC|CXX|FC|LD|AR|DEBUG|PKG_CONFIG_PATH|PYTHONPATH|VIRTUAL_ENV|CONDA_PREFIX)\\z|"
            "\\A(?:CMAKE|USE|BUILD|PIP|SKBUILD|TORCH|PYTORCH)_"};
    const slice name = slice_of(variable);
    const cause *c = s->look->cause;
    if (environment_is_idle(variable)) {
        return false;
    }
    if (words_include("MAX_JOBS CMAKE_BUILD_PARALLEL_LEVEL", name)) {
        return !c->file && !c->missing && s->work != WORK_CONFIGURE;
    }
    if (words_include("PATH", name)) {
        return s->work >= WORK_CONFIGURE && !s->source_phrases.count;
    }

    if (s->work == WORK_COMPILE && words_include("LDFLAGS LIBRARY_PATH LD_LIBRARY_PATH LIB LINK", name)) {
        return false;
    }
    const bool runs_compiler = s->work == WORK_COMPILE || s->work == WORK_LINK;
    if (!runs_compiler || s->flags != FLAGS_SAME) {
        return true;
    }
    /* One of the project's own may still have changed a header that the build writes. */
    if (!environment_matters(variable)) {
        return !s->source_phrases.count;
    }
    return !lazy_find(&for_build_tool, name, NULL) || slice_starts(name, "NVCC_");
}

/* The step's command, and its scripts and build files. */
static void add_texts_that_read_variables(change_search *s, buf *out)
{
    buf_printf(out, "%s\n", slice_of(s->look->cause->command).data);
    makefile m = {0};
    if (s->edge == NO_INDEX && s->work != WORK_CONFIGURE && s->flags != FLAGS_SAME &&
        (s->name || tool_is(slice_of(s->look->run->meta.argv[0]), TOOL_MAKE))) {
        build_files_read_makefile(s->look, &m);
    }
    for (size_t i = 0; i < s->inputs.count; i++) {
        const step_input *input = &s->inputs.items[i];
        const slice path = slice_of(input->path);
        if (is_script_file(path) || (is_configure_file(path) && input->role <= ROLE_NAMED)) {
            VEC_PUSH(&m.files, input->path);
        }
    }

    for (size_t i = 0; i < m.files.count && out->size < MOST_SEARCHED_BYTES && !look_is_late(s->look); i++) {
        os_read_part(m.files.items[i], 0, MOST_SEARCHED_BYTES, out);
        buf_putc(out, '\n');
    }
    makefile_free(&m);
}

/* Whether one of those reads the variable, or the error names it. "ZLIB" stands for ZLIB_ROOT there. */
static bool is_in_use(const change_search *s, slice texts, const char *name)
{
    static lazy_pattern of_package = {.source = "\\A(?<name>\\w{3,})_(?:ROOT|DIR|HOME)\\z"};
    static lazy_pattern ordinary = {.source = "\\A[A-Z][A-Za-z\\d_]{2,}\\z"};
    const cause *c = s->look->cause;
    if (!lazy_find(&ordinary, slice_of(name), NULL)) {
        return false;
    }

    const slice package = lazy_group(&of_package, slice_of(name), "name");
    const slice word = package.size ? package : slice_of(name);
    arena *memory = s->look->memory;
    lazy_pattern read = {
        .source = arena_printf(memory, "(?:\\$[{(]?|%%|ENV\\{|(?:environ|getenv|get)[[(]['\"])%s\\b", name)};
    lazy_pattern named = {.source = arena_printf(memory, "\\b%s\\b|\\b(?%s:%.*s)\\b", name,
                                                 package.size && s->work == WORK_CONFIGURE ? "i" : "",
                                                 (int)word.size, word.data)};
    const bool is_used = (slice_has(texts, name) && lazy_find(&read, texts, NULL)) ||
                         (s->work >= WORK_CONFIGURE &&
                          lazy_find(&named, slice_of(c->message ? c->message : c->evidence), NULL));
    pattern_free(read.compiled);
    pattern_free(named.compiled);
    return is_used;
}

static void note_lost_folders(change_search *s, const change *one)
{
    if (slice_ends(slice_of(one->name), "FLAGS")) {
        changed_flags_note_folders(s, one->before, one->after);
        return;
    }

    for (slice rest = slice_of(one->before); rest.size;) {
        const slice folder = slice_split(&rest, os_is_windows() ? ';' : ':');
        if (folder.size && (is_folder_list(one->name) || path_is_absolute(folder)) &&
            !list_has(slice_of(one->after), folder)) {
            note_lost_folder(s, folder);
        }
    }
}

/* The package that a configure no longer finds may be where this variable led. */
static void advise_earlier_value(change_search *s, const change *one)
{
    static lazy_pattern finds_packages = {
        .source = "\\A(?:CMAKE_PREFIX_PATH|PKG_CONFIG_PATH|\\w+_(?:ROOT|DIR|HOME))\\z"};
    const slice value = slice_of(one->before);
    if (s->work != WORK_CONFIGURE || s->source_phrases.count || s->remedy.size ||
        !lazy_find(&finds_packages, slice_of(one->name), NULL) || slice_has(value, SECRET_MARK) ||
        !slice_equal(without_secrets(s, value), value)) {
        return;
    }

    buf_puts(&s->remedy, "Try the earlier value, and configure again:\n  ");
    shell_add_set(&s->remedy, s->look->shell, one->name, one->before);
    buf_putc(&s->remedy, '\n');
}

static void add_variables(change_search *s, const changes *found)
{
    buf texts = {0};
    if (found->list.count || found->others.count) {
        add_texts_that_read_variables(s, &texts);
    }

    buf joined = {0};
    size_t count = 0;
    for (size_t i = 0; i < found->others.count + found->list.count && !look_is_late(s->look); i++) {
        const bool is_other = i < found->others.count;
        const change *one = is_other ? &found->others.items[i] : &found->list.items[i - found->others.count];
        const bool is_private = is_other || !environment_matters(one->name);
        const bool matters = one->kind == CHANGE_VARIABLE && ((!is_other && variable_matters(s, one->name)) ||
                                                              is_in_use(s, buf_slice(&texts), one->name));
        const size_t lost_count = s->look->clues->lost_folders.count;
        if (one->kind == CHANGE_VARIABLE && !is_other) {
            note_lost_folders(s, one);
        }

        const char *phrase = NULL;
        if (matters) {
            phrase = is_private ? phrase_without_value(s, one) : phrase_of_variable(s, one);
        }
        if (phrase && s->look->clues->lost_folders.count > lost_count) {
            advise_earlier_value(s, one);
        }
        if (phrase && count++ < 2) {
            VEC_PUSH(&s->setup_phrases, phrase);
        } else if (phrase && joined.size < 200) {
            buf_printf(&joined, "%s%s", joined.size ? ", " : "", short_text_of(s, slice_of(one->name)));
        }
    }

    if (joined.size) {
        VEC_PUSH(&s->setup_phrases,
                 arena_printf(s->look->memory, "these variables changed: %s", buf_text(&joined)));
    }
    if (count) {
        look_add_fact(s->look, "variable-changed");
    }
    buf_free(&joined);
    buf_free(&texts);
}

void changed_setup_find(change_search *s)
{
    changes found = {0};
    if (s->pass.run) {
        changes_find_setup(s->pass.run, s->look->run, &found);
    }

    if (!add_tool_versions(s, &found)) {
        add_program_change(s);
    }
    add_variables(s, &found);
    changes_free(&found);
}

/* ---- For a stale build ---- */

static const char *setting_of(const run *r, const char *name)
{
    for (const char *const *word = r->meta.argv; *word; word++) {
        slice value = slice_of(*word);
        if (slice_take(&value, name) && slice_take(&value, "=")) {
            return value.data;
        }
    }
    return NULL;
}

static const char *const flag_variables[] = {"CC", "CXX", "FC", "CFLAGS", "CXXFLAGS", "CPPFLAGS", "FFLAGS"};

static const char *phrase_of_unfit_flags(const change_search *s, const change *one)
{
    /* New objects would need the same runtime library as the old ones. */
    static lazy_pattern instruments = {.source = "-fsanitize|coverage|-fprofile-"};
    if (s->look->cause->missing && lazy_find(&instruments, slice_of(one->after), NULL)) {
        return NULL;
    }
    return phrase_of_variable(s, one);
}

const char *changed_compiler_setup(change_search *s, const run *earlier, bool tracks_flags)
{
    const run *r = s->look->run;
    const size_t flag_count = tracks_flags ? 0 : COUNT_OF(flag_variables);
    const char *phrase = NULL;
    learn_secrets_of(s, earlier);
    for (size_t i = 0; i < flag_count && !phrase; i++) {
        const char *name = flag_variables[i];
        const change one = {CHANGE_VARIABLE, name, setting_of(earlier, name), setting_of(r, name)};
        if (!slice_equal(slice_of(one.before), slice_of(one.after))) {
            phrase = phrase_of_unfit_flags(s, &one);
        }
    }

    changes found = {0};
    changes_find_setup(earlier, r, &found);
    for (size_t i = 0; i < found.list.count && !phrase; i++) {
        const change *one = &found.list.items[i];
        const slice name = slice_of(one->name);
        if (one->kind == CHANGE_TOOL && is_compiler_version(one->name) && one->before && one->after) {
            phrase = phrase_of_change(s, one);
        } else if (slice_is_any(name, flag_variables, flag_count) ||
                   words_include("CL VSCMD_ARG_TGT_ARCH VCToolsVersion", name)) {
            phrase = phrase_of_unfit_flags(s, one);
        }
    }
    changes_free(&found);
    return phrase;
}
