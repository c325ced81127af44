/* The command that gives a fresh folder the settings of a CMake cache. */
#include "core/report/steps/configuration.h"

#include "core/base/path.h"
#include "core/checks/toolchain/compare.h"
#include "core/formats/build_folder.h"
#include "core/formats/cmake_presets.h"
#include "core/secrets/privacy.h"
#include "core/tools/cmake_defaults.h"
#include "core/tools/tool.h"

/* The first preset that the command names. `builds` says that it is one for `cmake --build`. */
static const char *typed_preset(const configuration *c, bool *builds)
{
    for (size_t i = 0; i < c->typed.count; i++) {
        slice word = slice_of(c->typed.items[i]);
        *builds |= slice_is(word, "--build");
        if (slice_take(&word, "--preset=")) {
            return word.data;
        }
        if (slice_is(word, "--preset") && i + 1 < c->typed.count) {
            return c->typed.items[i + 1];
        }
    }
    return NULL;
}

/* The configure preset behind the command, or NULL. It may set variables, which no cache shows. */
static const char *read_preset(configuration *c, variables *values)
{
    bool builds = false;
    const char *name = typed_preset(c, &builds);
    if (!name) {
        return NULL;
    }

    const char *quoted = arena_printf(&c->memory, "\"%s\"", name);
    if (slice_has(configuration_read_source(c, CMAKE_USER_PRESETS_FILE), quoted) &&
        !slice_has(configuration_read_source(c, CMAKE_PRESETS_FILE), quoted)) {
        configuration_add(c, &c->files, "%s/" CMAKE_USER_PRESETS_FILE, c->source);
    }
    return cmake_preset_read(&c->memory, c->source, name, builds, values).name;
}

static void note_toolchain_file(configuration *c, slice cache)
{
    const char *name = arena_copy(&c->memory, cmake_cache_value(cache, "CMAKE_TOOLCHAIN_FILE"));
    os_file_info info;
    if (*name) {
        const bool is_in_dir = !path_is_absolute(slice_of(name)) && os_stat_in(c->dir, name, &info);
        char *path = path_join(is_in_dir ? c->dir : c->source, name);
        configuration_add(c, &c->files, "%s", path);
        free(path);
    }
}

static void add_option(configuration *c, const char *option, slice value)
{
    if (value.size) {
        VEC_PUSH(&c->configure, option);
        VEC_PUSH(&c->configure, arena_copy(&c->memory, value));
    }
}

static bool repeats_generator(configuration *c, slice cache)
{
    const char *generator = arena_copy(&c->memory, cmake_cache_value(cache, "CMAKE_GENERATOR"));
    const char *asked = variables_get(&c->shell, "CMAKE_GENERATOR");
    return configuration_is_typed(c, arena_printf(&c->memory, "-G%s", generator)) ||
           strcmp(generator, asked ? asked : "Unix Makefiles") == 0;
}

/* Lists the command's -D options whose value the cache does not have. */
static void find_lost_options(configuration *c, slice cache)
{
    cached_settings settings = cached_settings_read(cache);
    tool_id program = TOOL_UNKNOWN;
    for (size_t i = 0; i < c->typed.count; i++) {
        slice value = slice_of(c->typed.items[i]);
        if (!slice_take(&value, "-D")) {
            const tool_id named = slice_starts(value, "-") ? TOOL_UNKNOWN : tool_find(value)->id;
            program = named == TOOL_UNKNOWN ? program : named;
            continue;
        }

        slice name = slice_split(&value, '=');
        name = slice_split(&name, ':');
        const cached_setting *one = cached_settings_find(&settings, name);
        /* CMake puts a folder before a program's name, or a relative path. */
        const bool has_it = one && (cache_entry_has_value(&one->entry, value) ||
                                    path_ends_with(one->entry.value, value) || slice_ends(name, "_COMPILER"));
        if (program == TOOL_CMAKE && !has_it && !slice_has(value, "$") && !slice_has(value, "%")) {
            VEC_PUSH(&c->ignored, c->typed.items[i]);
        }
    }
    cached_settings_free(&settings);
}

/* Whether the command's options may be for a script, or for another folder. */
static bool does_other_work(const configuration *c)
{
    bool does = configuration_is_typed(c, "-P");
    for (size_t i = 0; i < c->typed.count; i++) {
        slice dir = slice_of(c->typed.items[i]);
        does |= slice_take(&dir, "-B") &&
                !slice_equal(path_base(without_last_slashes(dir)), path_base(slice_of(c->dir)));
    }
    return does;
}

/* When the compiler changes, CMake starts a new cache, and forgets the command's other options. */
static bool has_restarted(const configuration *c)
{
    enum { SEARCHED_BYTES = 256 * 1024 };
    const log_source log = run_output(c->run);
    buf room = {0};
    const bool has =
        slice_has(source_read(&log, 0, SEARCHED_BYTES, &room), "require your cache to be deleted");
    buf_free(&room);
    return has;
}

/* Whether the command, in a fresh clone, makes the same folder by itself. */
static bool is_enough(configuration *c, slice cache, const char *preset)
{
    bool names_dir = false;
    bool names_source =
        privacy_match_folder(slice_of(c->run->meta.cwd), slice_of(c->source)) == strlen(c->run->meta.cwd);
    for (size_t i = 0; i < c->typed.count; i++) {
        names_dir |= slice_starts(slice_of(c->typed.items[i]), "-B");
        names_source |= slice_starts(slice_of(c->typed.items[i]), "-S");
    }

    bool builds = false;
    const bool configures = preset ? typed_preset(c, &builds) && !builds
                                   : names_dir && names_source && repeats_generator(c, cache);
    return configures && !configuration_has_older(c, CMAKE_CHECK_FILE) && configuration_repeats_all(c);
}

static void add_command(configuration *c, slice cache, const char *preset)
{
    VEC_PUSH(&c->configure, "cmake");
    add_option(c, "-S", slice_of(c->source));
    add_option(c, "-B", slice_of(c->dir));
    add_option(c, "--preset", slice_of(preset));
    add_option(c, "-G", cmake_cache_value(cache, "CMAKE_GENERATOR"));
    add_option(c, "-A", cmake_cache_value(cache, "CMAKE_GENERATOR_PLATFORM"));
    add_option(c, "-T", cmake_cache_value(cache, "CMAKE_GENERATOR_TOOLSET"));

    for (size_t i = 0; i < c->choices.count; i++) {
        const choice *one = &c->choices.items[i];
        const bool is_compiler = slice_ends(slice_of(one->name), "_COMPILER");
        /* Only the variable can give a compiler its arguments, as in CC="ccache gcc". */
        if (one->variable &&
            (is_compiler ? strcmp(one->value, one->variable_value) != 0 : one->is_in_shell)) {
            configuration_set(c, one->variable, one->variable_value);
        } else {
            VEC_PUSH(&c->configure, choice_option(c, one));
        }
    }
}

static void describe_kept(configuration *c, slice cache, const char *preset, const variables *of_preset)
{
    configuration_take_earlier_variables(c);
    cmake_choices_find(c, cache, of_preset);
    if (c->builds_package && (configuration_of_scikit_build(c, cache) || configuration_of_pytorch(c, cache) ||
                              configuration_is_all_from_setup(c))) {
        return;
    }
    if (!is_enough(c, cache, preset)) {
        add_command(c, cache, preset);
    }
}

bool configuration_of_cmake(configuration *c)
{
    buf content = {0};
    if (!build_folder_read(c->dir, CMAKE_CACHE_FILE, &content)) {
        return false;
    }

    const slice cache = buf_slice(&content);
    const slice source = cmake_cache_value(cache, "CMAKE_HOME_DIRECTORY");
    variables of_preset = {0};
    if (source.size) {
        c->source = arena_copy(&c->memory, source);
    }
    const char *preset = read_preset(c, &of_preset);
    note_toolchain_file(c, cache);
    cmake_options_note(c, cache);

    /* CMake writes that file only when it starts a cache, or is of a new version. */
    c->is_kept |= configuration_has_older(c, "CMakeFiles/*/CMakeSystem.cmake") ||
                  configuration_has_older(c, CMAKE_CACHE_FILE);
    if ((configuration_has_older(c, CMAKE_CHECK_FILE) || has_restarted(c)) && !does_other_work(c)) {
        find_lost_options(c, cache);
    }
    if (c->is_kept) {
        describe_kept(c, cache, preset, &of_preset);
    }
    variables_free(&of_preset);
    buf_free(&content);
    return true;
}
