/* Which of the project's source files defines a missing symbol. */
#include "core/diagnose/look/symbol.h"
#include "core/formats/build_folder.h"

enum { LARGEST_SOURCE = 2 * 1024 * 1024 };

void symbol_fix_source(definition_search *s, const char *lead, const char *name)
{
    failed_step *step = &s->step;
    if (step->driver == DRIVER_CMAKE) {
        step_say(step,
                 "%s %s to the sources of %s in CMakeLists.txt, or link the library that has it with "
                 "target_link_libraries.",
                 lead, name, step->target ? step->target : "the target");
    } else if (step->driver == DRIVER_MESON) {
        step_say(step,
                 "%s %s to the target's sources in meson.build, or the library that has it to link_with.",
                 lead, name);
    } else if (step->driver == DRIVER_MAKE) {
        step_say(step, "%s %s to what the makefile compiles and links for this program.", lead, name);
    } else {
        step_say(step, "%s %s to what is compiled and linked.", lead, name);
    }
}

static bool is_source_input(const definition_search *s, const char *path)
{
    for (size_t i = 0; i < s->inputs.count; i++) {
        if (strcmp(s->inputs.items[i].path, path) == 0) {
            return true;
        }
    }
    return false;
}

/* CMake skips a source file of a language that the project has not named. */
static bool report_language_off(definition_search *s, const char *path)
{
    failed_step *step = &s->step;
    const char *language = has_extension(slice_of(path), "c") ? "C" : "CXX";
    buf value = {0};
    const bool is_off =
        step->driver == DRIVER_CMAKE && !has_extension(slice_of(path), "cu") && step->build_dir &&
        build_folder_cache_value(step->build_dir,
                                 arena_printf(step->memory, "CMAKE_%s_FLAGS_RELEASE", language), &value) &&
        !value.size;
    buf_free(&value);
    if (is_off) {
        look_state(step->look, "CMake compiles that file only if %s is among the languages of project(). ",
                   language);
        step_say(step, "Add it there.");
    }
    return is_off;
}

static void say_not_linked(definition_search *s, const char *path, int64_t line, bool is_only)
{
    failed_step *step = &s->step;
    step_saw(step, "%s:%d has a definition of %s, and no object of that file is in this link.%s",
             shown_path(step, path), (int)line, symbol_shown(s),
             is_only ? "" : " Other source files have one too.");
    const bool is_sure = is_only && !places_may_be_stand_in(step, path);
    if (!report_language_off(s, path)) {
        symbol_fix_source(s, is_sure ? "Add" : "If that is the one you mean, add", shown_path(step, path));
    }
    if (s->wanted.form != NAME_C && has_extension(slice_of(path), "c")) {
        step_say(step, "The file is C, so C++ code must declare the function extern \"C\".");
    }
    look_add_fact(step->look, "source-not-linked");
    step->look->settles = is_sure;
}

/* The best of the project's source files that define the symbol. */
typedef struct {
    const char *path;
    source_definition definition;
    size_t count; /* of those that define it for other files to use */
} source_match;

static source_match find_source(definition_search *s, const found_files *files)
{
    failed_step *step = &s->step;
    source_match best = {0};
    const int64_t deadline_ms = search_limit(&step->search, 50);
    for (size_t i = 0; i < files->count && !search_is_late(&step->search); i++) {
        const found_file *file = &files->items[i];
        buf text = {0};
        source_definition one = {0};
        if (file->place == PLACE_PROJECT && has_extension(slice_of(file->path), SOURCE_EXTENSIONS) &&
            search_read(&step->search, NULL, file->path, LARGEST_SOURCE, &text)) {
            one = source_find_definition(buf_slice(&text), &s->wanted);
        }
        buf_free(&text);

        /* Any file may have such a name for something else. */
        const bool is_near_miss = one.is_static || one.is_other_scope;
        if (!one.line || (is_near_miss && !is_source_input(s, file->path)) ||
            !places_is_own(step, file->path)) {
            continue;
        }

        const bool is_better = !best.count || (places_may_be_stand_in(step, best.path) &&
                                               !places_may_be_stand_in(step, file->path));
        if (!best.path || (!is_near_miss && is_better)) {
            best = (source_match){file->path, one, best.count};
        }
        best.count += !is_near_miss;
    }
    step->search.deadline_ms = deadline_ms;
    return best;
}

bool symbol_report_source(definition_search *s, const found_files *files)
{
    failed_step *step = &s->step;
    const source_match found = find_source(s, files);
    if (!found.path) {
        return false;
    }

    const char *place =
        arena_printf(step->memory, "%s:%d", shown_path(step, found.path), (int)found.definition.line);
    if (found.definition.is_other_scope) {
        step_saw(step, "%s defines %.*s in another scope, but not %s.", place, (int)s->wanted.base.size,
                 s->wanted.base.data, symbol_shown(s));
        symbol_fix_scope(s);
    } else if (found.definition.is_static) {
        look_state(step->look, "%s defines %s as static. ", place, symbol_shown(s));
        step_say(step, "If that is the one you mean, remove `static` there.");
        step->look->settles = true;
    } else if (!s->are_inputs_known) {
        look_state(step->look, "%s has a definition of %s. ", place, symbol_shown(s));
        step_say(step, "Check that this file is compiled and linked.");
    } else if (definitions_links_source(s, found.path)) {
        look_state(step->look, "%s has a definition of %s, and a file of that name is in the link. ", place,
                   symbol_shown(s));
        step_say(step, "Check that no #if leaves the definition out, and that it fits the declaration, also "
                       "in extern \"C\".");
        step->look->settles = found.count == 1;
    } else {
        say_not_linked(s, found.path, found.definition.line, found.count == 1 && !step->search.is_partial);
    }
    return true;
}
