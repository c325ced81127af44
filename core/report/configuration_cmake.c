/* The command that gives a fresh folder the settings of a CMake cache. */
#include "core/report/configuration.h"

#include "core/base/path.h"
#include "core/formats/build_folder.h"
#include "core/secrets/privacy.h"
#include "core/tools/cmake_cache.h"

#define USER_PRESETS "CMakeUserPresets.json"

typedef struct {
    cJSON *files[2];
    size_t visits; /* presets may inherit in a circle */
} presets;

static const cJSON *find_preset(const presets *all, const char *kind, const char *name)
{
    for (size_t i = 0; i < COUNT_OF(all->files) && name; i++) {
        for (const cJSON *one = json_first(json_get(all->files[i], kind)); one; one = one->next) {
            if (slice_is(slice_of(json_text(one, "name")), name)) {
                return one;
            }
        }
    }
    return NULL;
}

/* The first value counts: the preset's own, then those of its parents in order. */
static void add_preset_values(presets *all, const char *name, variables *values)
{
    enum { MOST_VISITS = 100 };
    const cJSON *preset = all->visits++ < MOST_VISITS ? find_preset(all, "configurePresets", name) : NULL;
    const cJSON *own = json_get(preset, "cacheVariables");
    for (const cJSON *one = cJSON_IsObject(own) ? own->child : NULL; one; one = one->next) {
        const cJSON *value = cJSON_IsObject(one) ? json_get(one, "value") : one;
        const char *flag = cJSON_IsTrue(value) ? "TRUE" : "FALSE";
        if (!variables_get(values, one->string)) {
            variables_set(values, slice_of(one->string),
                          slice_of(cJSON_IsBool(value) ? flag : cJSON_GetStringValue(value)));
        }
    }

    if (json_text(preset, "inherits")) {
        add_preset_values(all, json_text(preset, "inherits"), values);
    }
    for (const cJSON *parent = json_first(json_get(preset, "inherits")); parent; parent = parent->next) {
        add_preset_values(all, cJSON_GetStringValue(parent), values);
    }
}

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

    presets all = {.files = {cJSON_Parse(configuration_read_source(c, "CMakePresets.json").data)}};
    const char *kind = builds ? "buildPresets" : "configurePresets";
    if (!find_preset(&all, kind, name) && !find_preset(&all, "workflowPresets", name)) {
        all.files[1] = cJSON_Parse(configuration_read_source(c, USER_PRESETS).data);
    }
    if (all.files[1]) {
        configuration_add(c, &c->files, "%s/" USER_PRESETS, c->source);
    }

    if (builds) {
        name = json_text(find_preset(&all, kind, name), "configurePreset");
    }
    name = find_preset(&all, "configurePresets", name) ? arena_strdup(&c->memory, name) : NULL;
    add_preset_values(&all, name, values);
    cJSON_Delete(all.files[0]);
    cJSON_Delete(all.files[1]);
    return name;
}

static void note_toolchain_file(configuration *c, slice cache)
{
    const char *name = arena_copy(&c->memory, cmake_cache_value(cache, "CMAKE_TOOLCHAIN_FILE"));
    os_file_info info;
    if (*name) {
        char *path = path_join(os_stat_in(c->dir, name, &info) ? c->dir : c->source, name);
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
    return configures && !command_only_builds(c->run->meta.argv) && configuration_repeats_all(c);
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

    /* CMake writes that file only when it starts a cache, or is of a new version. */
    c->is_kept |= configuration_has_older(c, "CMakeFiles/*/CMakeSystem.cmake") ||
                  configuration_has_older(c, CMAKE_CACHE_FILE);
    if (c->is_kept) {
        describe_kept(c, cache, preset, &of_preset);
    }
    variables_free(&of_preset);
    buf_free(&content);
    return true;
}
