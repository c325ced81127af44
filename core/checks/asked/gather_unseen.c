/* What else may have given the build folder a value: presets, scripts, and the project's own files. */
#include "core/checks/asked/asking.h"

#include "core/tools/cmake_language.h"

#include <string.h>

bool text_has_name(slice text, const char *name)
{
    size_t at = 0;
    for (slice rest = text; name[0] && (at = slice_find(rest, slice_of(name))) != SLICE_NOT_FOUND;) {
        at += text.size - rest.size;
        const bool starts =
            at == 0 || slice_ends(slice_head(text, at), "-D") || strchr(" \t\n\"'({.", text.data[at - 1]);
        rest = slice_from(text, at + strlen(name));
        if (starts && (!rest.size || strchr(" \t\r\n\"')}:=", rest.data[0]))) {
            return true;
        }
    }
    return false;
}

static void add_file(snapshot *s, buf *text, const char *dir, const char *name)
{
    const slice content = disk_read(s, dir, name);
    if (content.size && !slice_starts(content, "\177ELF") && !slice_starts(content, "MZ")) {
        buf_printf(text, "%s\n", content.data);
    }
}

slice read_matching_files(snapshot *s, const char *dir, const char *patterns)
{
    buf text = {0};
    for (slice rest = slice_of(patterns), glob; (glob = slice_word(&rest)).size;) {
        for (const char *const *path = disk_list(s, dir, arena_copy(&s->memory, glob)); *path; path++) {
            add_file(s, &text, dir, *path);
        }
    }
    return slice_of(arena_take_buf(&s->memory, &text));
}

/* A preset that has this folder has probably configured it. */
static void add_preset_of_folder(void *context, cmake_preset preset, const variables *options)
{
    asking *a = context;
    snapshot *s = a->s;
    if (preset.build_dir && disk_is_same(join_path(&s->memory, a->source, preset.build_dir), s->cache.dir)) {
        a->has_own_variables |= preset.sets_variables;
        buf_puts(&a->unseen, preset.generator ? "CMAKE_GENERATOR\n" : "");
        for (size_t i = 0; i < options->list.count; i++) {
            buf_printf(&a->unseen, "%s\n", options->list.items[i].name);
        }
    }
}

/* Something that the command started has configured the folder, with options that only its text can show. */
static void add_scripts(asking *a)
{
    snapshot *s = a->s;
    buf *text = &a->unseen;
    const size_t before = text->size;
    if (s->command.packages) {
        buf_add(text, read_matching_files(s, s->cwd, "pyproject.toml setup.py"));
        a->is_opaque = true;
    } else if (s->request.runner == TOOL_MAKE) {
        buf_add(text, read_matching_files(s, s->command.build_dir, "GNUmakefile Makefile makefile"));
    }
    for (size_t i = 0; s->argv[i] && i < 2 && !s->command.packages; i++) {
        add_file(s, text, s->cwd, s->argv[i]);
    }
    a->has_own_variables |= !s->command.packages && !text_mentions(buf_text(text) + before, "cmake|meson");

    for (const char *const *word = s->argv; *word; word++) {
        buf_printf(text, " %s", *word);
    }
    buf_printf(text, " %s %s\n", slice_of(asking_variable(a, "CMAKE_ARGS")).data,
               slice_of(asking_variable(a, "SKBUILD_CMAKE_DEFINE")).data);
}

/* It runs before CMake looks at the variables. */
static void add_flags_of_toolchain_file(asking *a)
{
    snapshot *s = a->s;
    const char *file = s->cache.toolchain_file;
    slice text = slice_of(file).size ? disk_read(s, s->cache.dir, file) : slice_of("");
    for (slice command, arguments, name; cmake_next_command(&text, &command, &arguments);) {
        if (words_include("set", command) && cmake_next_argument(&arguments, &name) &&
            slice_ends(name, "_FLAGS")) {
            buf_printf(&a->unseen, "%.*s\n", (int)name.size, name.data);
        }
    }
}

void asking_read_unseen(asking *a)
{
    snapshot *s = a->s;
    if (a->source && !s->cache.is_meson) {
        cmake_presets_visit(&s->memory, a->source, add_preset_of_folder, a);
    }
    buf_printf(&a->unseen, "%s\n", slice_of(s->cache.machine_files).data);
    add_flags_of_toolchain_file(a);
    /* scikit-build-core gives a build type in each build. */
    a->is_opaque = s->request.has_initial_cache || s->command.uses_presets ||
                   (s->asked.is_for_python && asking_configured(a, "SKBUILD"));

    const bool is_direct = s->command.build_dir && disk_is_same(s->command.build_dir, s->cache.dir);
    if (s->cache.was_configured && !is_direct) {
        add_scripts(a);
    }
}

/* A search leaves entries that are named for what it sought: MPI_C_HEADER_DIR for USE_MPI. So an option that
 * guards a search was off from the start if there are none. */
static bool was_never_sought(asking *a, const char *option)
{
    slice subject = slice_of(option);
    slice_split(&subject, '_');
    const char *start = arena_printf(&a->s->memory, "%s_", subject.data);
    const cached_settings *all = &a->s->cache.settings;
    for (size_t i = 0; i < all->list.count; i++) {
        if (slice_find_folded(all->list.items[i].entry.name, slice_of(start)) == 0) {
            return false;
        }
    }

    slice text = a->project;
    for (slice command, arguments, name; cmake_next_command(&text, &command, &arguments);) {
        if (words_include("find_package", command) && cmake_next_argument(&arguments, &name) &&
            slice_equal_folded(name, subject)) {
            return true;
        }
    }
    return false;
}

/* Nearly every project sets
 * a build type if there is none, so for all but an option only a command outside any `if` counts. */
bool asking_is_forced(asking *a, const asked_setting *one)
{
    const bool is_launcher = slice_ends(slice_of(one->name), "_LAUNCHER");
    int32_t depth = 0;
    slice text = text_has_name(a->project, one->name) ? a->project : slice_of("");
    for (slice command, arguments, name, value; cmake_next_command(&text, &command, &arguments);) {
        depth += words_include("if", command) - words_include("endif", command);
        if (!words_include("set caffe2_update_option", command) || !cmake_next_argument(&arguments, &name) ||
            !slice_is(name, one->name) || !cmake_next_argument(&arguments, &value) ||
            text_has_name(value, one->name)) {
            continue;
        }

        const bool forces = !words_include("set", command) || text_has_name(arguments, "FORCE") ||
                            text_has_name(arguments, "INTERNAL");
        if (is_launcher ||
            (one->kind != SETTING_OPTION && depth == 0 && (forces || !text_has_name(arguments, "CACHE")))) {
            return true;
        }
        if (one->kind == SETTING_OPTION && forces &&
            (slice_is(value, one->configured) || slice_has(value, "$"))) {
            return !setting_is_on(one->value) || !was_never_sought(a, one->name);
        }
    }
    return false;
}
