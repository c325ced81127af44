#include "core/diagnose/look/fixes.h"

#include "core/base/path.h"
#include "core/diagnose/look/build_files.h"
#include "core/tools/tool.h"

/* File times come from a coarser clock than ours. */
enum { CLOCK_SLACK_MS = 20 };

void step_say(failed_step *step, const char *format, ...)
{
    BUF_PRINTF_REST(&step->look->advice, format);
    buf_putc(&step->look->advice, '\n');
}

void step_saw(failed_step *step, const char *format, ...)
{
    buf text = {0};
    BUF_PRINTF_REST(&text, format);
    look_state(step->look, "%s\n", buf_text(&text));
    buf_free(&text);
}

static const char *native_spelling(const failed_step *step, const char *path)
{
    buf text = {0};
    for (const char *c = path; *c; c++) {
        buf_putc(&text, (char)(*c == '/' && os_is_windows() ? '\\' : *c));
    }
    return arena_take_buf(step->memory, &text);
}

const char *shown_path(const failed_step *step, const char *path)
{
    buf start = {0};
    path_add_with_slashes(&start, slice_of(step->look->run->meta.cwd));
    const char *inside = path_inside(path, buf_text(&start));
    buf_free(&start);

    /* Two spaces would start a command. */
    return native_spelling(step, inside && inside[0] && inside[0] != ' ' ? inside : path);
}

const char *shown_platform(const failed_step *step, const binary_info *file)
{
    const char *processor =
        file->machine == MACHINE_OTHER ? "another processor" : machine_name(file->machine);
    if (file->is_coff == step->is_for_windows) {
        return processor;
    }
    return arena_printf(step->memory, "%s on %s", file->is_coff ? "Windows" : "Linux", processor);
}

slice library_stem(slice path)
{
    slice stem = path_base(path);
    const bool keeps_prefix = has_extension(stem, "lib");
    stem = slice_head(stem, slice_find(stem, slice_of(".so.")));
    while (has_extension(stem, "so a dll lib")) {
        stem = slice_head(stem, slice_find_last(stem, '.'));
    }
    if (!keeps_prefix) {
        slice_take(&stem, "lib");
    }
    return stem;
}

static const char *shell_word(const failed_step *step, const char *option, const char *path)
{
    buf word = {0};
    buf_puts(&word, option);
    shell_add_word(&word, os_is_windows() ? SHELL_CMD : SHELL_POSIX, slice_of(native_spelling(step, path)));
    return arena_take_buf(step->memory, &word);
}

static const char *cmake_path(const failed_step *step, const char *path)
{
    const char *in_build = path_inside(path, step->build_dir);
    const char *inside = in_build ? in_build : path_inside(path, step->source_dir);
    if (inside) {
        path = arena_printf(step->memory, "${CMAKE_%s_DIR}%s%s", in_build ? "BINARY" : "SOURCE",
                            inside[0] ? "/" : "", inside);
    }
    return strpbrk(path, " ()#;") ? arena_printf(step->memory, "\"%s\"", path) : path;
}

static const char *cmake_target(const failed_step *step)
{
    return step->target ? step->target : "<target>";
}

/* A build file should not depend on where the project is. */
static const char *portable_path(const failed_step *step, const char *path)
{
    if (step->is_dir_doubtful) {
        return path;
    }

    const char *base = step->driver == DRIVER_MESON ? step->source_dir : step->dir;
    buf up = {0};
    while (base && places_in_project(step, base) && places_in_project(step, path)) {
        const char *inside = path_inside(path, base);
        if (inside) {
            buf_puts(&up, inside[0] || up.size ? inside : ".");
            buf_set_size(&up, up.size - slice_ends(buf_slice(&up), "/"));
            return arena_take_buf(step->memory, &up);
        }
        buf_puts(&up, "../");
        const char *parent = path_parent(step->memory, base);
        base = strcmp(parent, base) == 0 ? NULL : parent;
    }
    buf_free(&up);
    return path;
}

/* Puts the folder before those that the variable has. */
static void add_variable_command(failed_step *step, const char *name, const char *dir)
{
    const shell_kind shell = step->look->shell;
    const char *separator = step->is_msvc_style || os_is_windows() ? ";" : ":";
    if (strstr(dir, separator)) {
        return;
    }

    buf command = {0};
    shell_add_set(&command, shell, name, native_spelling(step, dir));
    const bool is_set = slice_of(variables_get(&step->env, name)).size;
    if (is_set && shell == SHELL_POSIX) {
        buf_printf(&command, "\"%s$%s\"", separator, name);
    } else if (is_set && shell == SHELL_POWERSHELL) {
        buf_printf(&command, " + '%s' + $env:%s", separator, name);
    } else if (is_set) {
        const bool is_quoted = slice_starts(buf_slice(&command), "set \"");
        buf_set_size(&command, command.size - is_quoted);
        buf_printf(&command, "%s%%%s%%%s", separator, name, is_quoted ? "\"" : "");
    }

    step_say(step, "Or, with no edit, set this and build again:\n  %s", buf_text(&command));
    buf_free(&command);
}

/* MSBuild sets INCLUDE and LIB itself, and Bazel hides the environment. */
static bool passes_variables(const failed_step *step)
{
    return !slice_has(slice_of(step->look->cause->evidence), ".vcxproj") &&
           !slice_has(path_base(slice_of(step->look->run->meta.argv[0])), "bazel");
}

void fix_include_folder(failed_step *step, const char *lead, const char *dir)
{
    const char *portable = portable_path(step, dir);
    const char *option = shell_word(step, step->is_msvc_style ? "/I" : "-I", portable);
    if (step->driver == DRIVER_CMAKE) {
        step_say(step, "%s target_include_directories(%s PRIVATE %s) to CMakeLists.txt.", lead,
                 cmake_target(step), cmake_path(step, dir));
    } else if (step->driver == DRIVER_MESON) {
        step_say(step, "%s include_directories('%s') to the target's include_directories in meson.build%s.",
                 lead, portable, portable == dir ? "" : " (the path is from the top folder)");
    } else if (step->driver == DRIVER_SETUPTOOLS) {
        step_say(step, "%s '%s' to the extension's include_dirs.", lead, portable);
    } else {
        step_say(step, "%s %s to the compiler's options%s.", lead, option,
                 step->driver == DRIVER_MAKE ? " in the makefile" : "");
    }

    const bool reads_include = slice_has(slice_of(step->look->cause->evidence), "C1083");
    if (passes_variables(step) && !has_extension(slice_of(step->look->cause->file), "rc f f90")) {
        add_variable_command(step, reads_include ? "INCLUDE" : "CPATH", dir);
    }
}

void fix_library_folder(failed_step *step, const char *lead, const char *dir)
{
    const char *option = shell_word(step, step->is_msvc_style ? "/LIBPATH:" : "-L", portable_path(step, dir));
    if (step->driver == DRIVER_CMAKE) {
        step_say(step, "%s target_link_directories(%s PRIVATE %s) to CMakeLists.txt.", lead,
                 cmake_target(step), cmake_path(step, dir));
    } else if (step->driver == DRIVER_MESON) {
        step_say(step, "%s '%s' to the dirs of find_library() in meson.build.", lead, dir);
    } else if (step->driver == DRIVER_SETUPTOOLS) {
        step_say(step, "%s '%s' to the extension's library_dirs.", lead, portable_path(step, dir));
    } else {
        step_say(step, "%s %s to the link's options%s.", lead, option,
                 step->driver == DRIVER_MAKE ? " in the makefile" : "");
    }

    /* Only a native compiler reads LIBRARY_PATH. */
    const bool reads_variable =
        step->is_msvc_style || (!step->is_cross && !tool_has(slice_of(step->program), TRAIT_LINKER));
    if (reads_variable && passes_variables(step)) {
        add_variable_command(step, step->is_msvc_style ? "LIB" : "LIBRARY_PATH", dir);
    }
}

/* The target that makes a library of the build folder, which has its objects beside the library. */
static bool is_cmake_target(failed_step *step, const char *dir, const char *name)
{
    return search_folder(&step->search, dir, arena_printf(step->memory, "CMakeFiles/%s.dir", name)) ||
           search_folder(&step->search, step->build_dir,
                         arena_printf(step->memory, "CMakeFiles/%s.dir", name));
}

void fix_link_library(failed_step *step, const char *lead, const char *path)
{
    const char *dir = path_parent(step->memory, path);
    const char *stem = arena_copy(step->memory, library_stem(slice_of(path)));
    path_vector searched = step_library_folders(step);
    places_add_default(step, WANT_LIBRARIES, &searched);
    const bool has_usual_name = step->is_msvc_style || slice_starts(path_base(slice_of(path)), "lib");
    const bool is_by_name = has_usual_name && !slice_has(path_base(slice_of(path)), ".so.") &&
                            (paths_include(&searched, dir) || path_inside(dir, "/usr/lib/gcc"));
    VEC_FREE(&searched);

    const bool is_own = places_in_project(step, path) != NULL;
    if (step->driver == DRIVER_CMAKE) {
        const bool is_named = is_by_name || (is_own && is_cmake_target(step, dir, stem));
        step_say(step, "%s target_link_libraries(%s PRIVATE %s) to CMakeLists.txt.", lead, cmake_target(step),
                 is_named ? stem : cmake_path(step, path));
    } else if (step->driver == DRIVER_MESON && path_inside(path, step->build_dir)) {
        step_say(step, "%s the library '%s' to the target's link_with in meson.build.", lead, stem);
    } else if (step->driver == DRIVER_MESON) {
        step_say(
            step,
            "%s meson.get_compiler('c').find_library('%s'%s) to the target's dependencies in meson.build.",
            lead, stem, is_by_name ? "" : arena_printf(step->memory, ", dirs: '%s'", dir));
    } else if (step->driver == DRIVER_SETUPTOOLS) {
        step_say(step, "%s '%s' to the extension's %s.", lead, is_by_name ? stem : path,
                 is_by_name ? "libraries" : "extra_objects");
    } else {
        const char *word = shell_word(step, "", portable_path(step, path));
        if (is_by_name) {
            word = step->is_msvc_style ? path_base(slice_of(path)).data : shell_word(step, "-l", stem);
        }
        step_say(step, "%s %s to the end of the link command%s.", lead, word,
                 step->driver == DRIVER_MAKE ? " in the makefile (often LDLIBS)" : "");
    }
}

static void fix_dependency(failed_step *step, const char *lead, const char *file)
{
    const char *name = path_base(slice_of(file)).data;
    if (step->driver == DRIVER_CMAKE) {
        step_say(step,
                 "%s the missing dependency: add_dependencies(%s <the target that makes %s>), or list the "
                 "file among the target's sources.",
                 lead, cmake_target(step), name);
    } else if (step->driver == DRIVER_MESON) {
        step_say(step,
                 "%s the missing dependency: list the target that makes %s among this target's sources in "
                 "meson.build.",
                 lead, name);
    } else {
        const char *output = step->look->cause->step_name;
        step_say(step, "%s the missing dependency: make %s a prerequisite of %s.", lead,
                 portable_path(step, file), output && !strchr(output, ' ') ? output : "the failed step");
    }
}

static bool ends_in_either(const char *path, slice name, slice other)
{
    return path_ends_with(slice_of(path), name) || path_ends_with(slice_of(path), other);
}

static const char *find_ninja_output(failed_step *step, slice name, slice other)
{
    manifest *m = build_files_read_manifest(step->look);
    const char *found = NULL;
    for (uint32_t edge = 0; m && !found && edge < manifest_edge_count(m); edge++) {
        for (uint32_t i = 0; !found && !manifest_is_phony(m, edge) && manifest_output(m, edge, i); i++) {
            if (ends_in_either(manifest_output(m, edge, i), name, other)) {
                found = arena_strdup(step->memory, manifest_output(m, edge, i));
            }
        }
    }
    manifest_free(m);
    return found;
}

/* A depfile has an empty rule for each header that an object once needed. */
static bool is_from_depfile(const makefile *m, const makefile_rule *rule)
{
    for (size_t i = 0; i < m->rules.count && !rule->prerequisites[0]; i++) {
        const makefile_rule *other = &m->rules.items[i];
        if (has_extension(slice_of(other->target), "o obj lo d") &&
            strstr(other->prerequisites, rule->target)) {
            return true;
        }
    }
    return false;
}

static const char *find_make_output(failed_step *step, slice name, slice other, const found_files *makefiles)
{
    makefile m = {0};
    if (step->driver == DRIVER_MAKE) {
        build_files_read_makefile(step->look, &m);
    }
    for (size_t i = 0; i < makefiles->count && !search_is_late(&step->search); i++) {
        const found_file *file = &makefiles->items[i];
        buf text = {0};
        if (file->place == PLACE_PROJECT && slice_ends(slice_of(file->path), "/build.make") &&
            search_read(&step->search, NULL, file->path, 1024 * 1024, &text) &&
            slice_find(buf_slice(&text), slice_head(name, slice_find_last(name, '.'))) != SLICE_NOT_FOUND) {
            makefile_parse(&m, buf_slice(&text));
        }
        buf_free(&text);
    }

    const char *found = NULL;
    for (size_t i = 0; i < m.rules.count && !found; i++) {
        if (ends_in_either(m.rules.items[i].target, name, other) && !is_from_depfile(&m, &m.rules.items[i])) {
            found = arena_strdup(step->memory, m.rules.items[i].target);
        }
    }
    makefile_free(&m);
    return found;
}

static bool has_run(const run *r, const char *output)
{
    for (size_t i = 0; i < r->model.steps.count; i++) {
        const run_step *step = &r->model.steps.items[i];
        if (strcmp(step->name, output) == 0 &&
            (step->state == STEP_SUCCEEDED || step->state == STEP_FAILED)) {
            return true;
        }
    }
    return false;
}

const char *fix_unmade_output(failed_step *step, slice name, slice other, const found_files *makefiles)
{
    const char *by_ninja = find_ninja_output(step, name, other);
    const char *output = by_ninja ? by_ninja : find_make_output(step, name, other, makefiles);
    const char *top = step->driver == DRIVER_CMAKE && !by_ninja ? step->build_dir : step->dir;
    const char *path = search_resolve(&step->search, top, output);
    if (!path || os_look(path).kind != OS_ABSENT || has_run(step->look->run, output)) {
        return NULL;
    }

    step_saw(step, "%s is the output of a step that had not run yet.", shown_path(step, path));
    fix_dependency(step, "Add", path);
    if (by_ninja || step->driver == DRIVER_MAKE) {
        buf command = {0};
        buf_printf(&command, "%s -C ", by_ninja ? "ninja" : "make");
        shell_add_word(&command, step->look->shell, slice_of(shown_path(step, top)));
        buf_putc(&command, ' ');
        shell_add_word(&command, step->look->shell, slice_of(output));
        step_say(step, "To go on for now, make it first:\n  %s", buf_text(&command));
        buf_free(&command);
    }
    return path;
}

bool fix_late_output(failed_step *step, const char *path)
{
    const int64_t changed_ms = os_look(path).ctime_ns / 1000000;
    const run *r = step->look->run;
    const uint32_t index = step->look->cause->step;
    const bool knows_start = index != NO_INDEX && !model_is_approximate(&r->model);
    /* The slack never reaches back before the run, where the user's last edit is. */
    const int64_t start_ms = knows_start ? r->model.steps.items[index].start_ms - CLOCK_SLACK_MS : 0;
    if (!places_in_project(step, path) || changed_ms <= r->meta.started_wall_ms + MAX_OF(start_ms, 0)) {
        return false;
    }

    step_saw(step, "%s is there now. It was written during this build, too late for this step.",
             shown_path(step, path));
    step_say(step, "Build again to go on.");
    fix_dependency(step, "If a step of the build makes it, add", path);
    return true;
}
