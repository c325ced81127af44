/* The settings that the command and the shell ask for, each beside the build folder's value. */
#include "core/checks/asked/asking.h"

#include "core/base/path.h"
#include "core/run/environment.h"
#include "core/secrets/redact.h"
#include "core/tools/cmake_language.h"
#include "core/tools/pytorch.h"

#include <string.h>

const char *asking_configured(asking *a, const char *name)
{
    return snapshot_configured(a->s, name, &a->s->memory);
}

const char *asking_variable(asking *a, const char *name)
{
    /* `make CFLAGS=...` has no more effect than the variable. */
    const char *value = variables_get(&a->s->request.assigned, name);
    if (!value && a->s->request.runner == TOOL_MAKE) {
        value = variables_get(&a->s->command.settings, name);
    }
    if (!value && !snapshot_is_cut(a->s, name)) {
        value = variables_get(a->env, name);
    }
    const slice text = slice_trim(slice_of(value));
    return text.size && !slice_has(text, SECRET_MARK) ? arena_copy(&a->s->memory, text) : NULL;
}

static setting_kind kind_of(const char *name)
{
    const slice text = slice_of(name);
    if (words_include("CMAKE_BUILD_TYPE buildtype", text)) {
        return SETTING_BUILD_TYPE;
    }
    if (slice_starts(text, "CMAKE_GENERATOR") || slice_is(text, "backend")) {
        return SETTING_GENERATOR;
    }
    if (words_include("CMAKE_TOOLCHAIN_FILE cross_file native_file", text) ||
        (slice_starts(text, "CMAKE_") && slice_ends(text, "_COMPILER"))) {
        return SETTING_FIRST_ONLY;
    }
    return (slice_starts(text, "CMAKE_") && slice_ends(text, "_FLAGS")) ? SETTING_FLAGS : SETTING_OPTION;
}

/* The folder has a full path, which is the user's too if it leads to the same file. */
static const char *as_configured(asking *a, const asked_setting *one)
{
    snapshot *s = a->s;
    const char *const bases[] = {s->cache.dir, s->cache.source_dir, s->cwd};
    const char *program = disk_find_program(s, one->value).path;
    if (slice_ends(slice_of(one->name), "_COMPILER")) {
        const bool has_same_name =
            slice_equal(path_program(slice_of(one->value)), path_program(slice_of(one->configured)));
        const bool is_same = path_is_absolute(slice_of(one->value)) ? false : has_same_name;
        return is_same || !program || disk_is_same(program, one->configured) ? one->configured : one->value;
    }

    const char *found = NULL;
    for (size_t i = 0; i < COUNT_OF(bases); i++) {
        const char *path = join_path(&s->memory, bases[i], one->value);
        if (path && disk_is_same(path, one->configured)) {
            return one->configured;
        }
        found = !found && disk_is_here(bases[i], one->value) ? path : found;
    }
    return found && one->kind == SETTING_FIRST_ONLY ? found : one->value;
}

static const char *meson_file(const snapshot *s, const char *name, const char *asked)
{
    const meson_folder *meson = &s->cache.meson;
    const bool is_cross = strcmp(name, "cross_file") == 0;
    const char *const *files = is_cross ? meson->cross_files.items : meson->native_files.items;
    const size_t count = is_cross ? meson->cross_files.count : meson->native_files.count;
    for (size_t i = 0; i < count; i++) {
        if (slice_equal(path_base(slice_of(files[i])), path_base(slice_of(asked)))) {
            return asked;
        }
    }
    return count ? files[count - 1] : "";
}

/* NULL if the folder does not know the name. */
static const char *value_in_folder(asking *a, const asked_setting *one)
{
    const snapshot *s = a->s;
    if (s->cache.is_meson && one->kind == SETTING_FIRST_ONLY) {
        return meson_file(s, one->name, one->value);
    }
    /* Meson writes some values in another form than they are typed in. */
    if (slice_is(slice_of(variables_get(&s->cache.meson.given, one->name)), one->value) && one->value[0]) {
        return one->value;
    }
    if (slice_is(slice_of(one->name), "CMAKE_TOOLCHAIN_FILE")) {
        return s->cache.toolchain_file;
    }
    if (slice_is(slice_of(one->name), "CMAKE_BUILD_TYPE") && !snapshot_is_multi_config(s)) {
        return s->cache.build_type;
    }
    return asking_configured(a, one->name);
}

/* Those that outrank others are added first. */
static void add(asking *a, asked_setting one)
{
    snapshot *s = a->s;
    for (size_t i = 0; i < s->asked.settings.count; i++) {
        if (slice_is(slice_of(one.name), s->asked.settings.items[i].name)) {
            return;
        }
    }

    one.kind = one.kind ? one.kind : kind_of(one.name);
    one.configured = value_in_folder(a, &one) ? value_in_folder(a, &one) : one.configured;
    /* A run's command is stored without its secrets. */
    if (!one.configured || !one.value || strcmp(one.value, REQUEST_UNKNOWN) == 0 ||
        strstr(one.value, SECRET_MARK)) {
        one.configured = one.value = REQUEST_UNKNOWN;
    }
    if (path_is_absolute(slice_of(one.configured)) || one.kind == SETTING_FIRST_ONLY) {
        one.value = as_configured(a, &one);
    }

    const bool is_cached = slice_equal_folded(slice_of(asking_configured(a, one.name)), slice_of(one.value));
    one.is_forced |= strcmp(one.value, one.configured) != 0 &&
                     (asking_is_forced(a, &one) || (one.kind == SETTING_BUILD_TYPE && is_cached));
    VEC_PUSH(&s->asked.settings, one);
}

static void add_options(asking *a, const variables *options, setting_origin origin)
{
    snapshot *s = a->s;
    /* Before 1.3, `meson setup` leaves a configured folder as it is, and succeeds. */
    const bool is_passed = s->request.configures ||
                           (s->request.sets_up && versions_compare(s->cache.meson.version, "1.3", 2) >= 0);
    for (size_t i = 0; i < options->list.count; i++) {
        const named_value *one = &options->list.items[i];
        const char *said = arena_printf(&s->memory, "%s=%s%s", one->name, one->value,
                                        origin == FROM_PRESET ? " in the preset" : "");
        /* In a later configure, CMake takes the new value of any entry but these. */
        const setting_kind kind = kind_of(one->name);
        const bool is_fixed = kind == SETTING_GENERATOR ||
                              (kind == SETTING_FIRST_ONLY && !slice_ends(slice_of(one->name), "_COMPILER"));
        add(a, (asked_setting){.origin = origin,
                               .name = one->name,
                               .value = one->value,
                               .said = said,
                               .configured = s->cache_was_reset ? "" : NULL,
                               .is_passed = is_passed && !is_fixed});
    }
}

static asked_setting of_variable(asking *a, const char *name, const char *entry, setting_origin origin)
{
    const char *value = asking_variable(a, name);
    return (asked_setting){.origin = origin,
                           .name = entry,
                           .value = value,
                           .variable = name,
                           .said = arena_printf(&a->s->memory, "%s=%s", name, slice_of(value).data)};
}

static bool may_be_outranked(const asking *a, const char *entry)
{
    const setting_kind kind = kind_of(entry);
    const bool names_generator = slice_has(buf_slice(&a->unseen), " -G");
    const bool names_toolchain = slice_has(buf_slice(&a->unseen), "--toolchain");
    return a->has_own_variables || text_has_name(buf_slice(&a->unseen), entry) ||
           (kind == SETTING_GENERATOR && names_generator) ||
           (strcmp(entry, "CMAKE_TOOLCHAIN_FILE") == 0 && names_toolchain) ||
           (a->is_opaque && (kind == SETTING_BUILD_TYPE || kind == SETTING_GENERATOR));
}

/* ---- Variables that CMake or Meson reads, but only in a new build folder ---- */

/* A folder has flags for each language that its project uses, and for the linker if it uses any. */
static bool has_use_for(asking *a, const char *entry)
{
    const setting_kind kind = kind_of(entry);
    slice language = slice_from(slice_of(entry), strlen("CMAKE_"));
    language = slice_split(&language, '_');
    if (kind == SETTING_FLAGS || kind == SETTING_BUILD_TYPE) {
        return asking_configured(a, entry);
    }
    if (kind == SETTING_GENERATOR || slice_is(language, "TOOLCHAIN")) {
        return asking_configured(a, "CMAKE_GENERATOR");
    }
    return asking_configured(
        a, arena_printf(&a->s->memory, "CMAKE_%.*s_FLAGS", (int)language.size, language.data));
}

static void add_cmake_variable(asking *a, const char *name, const char *entry)
{
    asked_setting one = of_variable(a, name, entry, FROM_VARIABLE);
    if (one.value && has_use_for(a, entry) && !may_be_outranked(a, entry)) {
        /* Any configure takes a launcher, as long as there is none. */
        one.is_passed = a->s->request.configures && slice_ends(slice_of(entry), "_LAUNCHER") &&
                        !asking_configured(a, entry);
        one.configured = "";
        add(a, one);
    }
}

static void add_cmake_variables(asking *a)
{
    static const char *const same_names[] = {"CMAKE_TOOLCHAIN_FILE", "CMAKE_C_COMPILER_LAUNCHER",
                                             "CMAKE_CXX_COMPILER_LAUNCHER", "CMAKE_CUDA_COMPILER_LAUNCHER"};
    const snapshot *s = a->s;
    if (!s->project.has_torch_setup && !snapshot_is_multi_config(s)) {
        add_cmake_variable(a, "CMAKE_BUILD_TYPE", "CMAKE_BUILD_TYPE");
    }
    /* Whoever types "make" has chosen the generator, and a Python build chooses its own. */
    if ((!s->request.runner || s->request.runner == TOOL_CMAKE) && !s->asked.is_for_python) {
        add_cmake_variable(a, "CMAKE_GENERATOR", "CMAKE_GENERATOR");
    }

    for (const cmake_first_value *first = cmake_first_values; first->entry; first++) {
        /* These two have a check of their own. */
        if (!words_include("CC CXX", slice_of(first->variable))) {
            add_cmake_variable(a, first->variable, first->entry);
        }
    }
    for (size_t i = 0; i < COUNT_OF(same_names); i++) {
        add_cmake_variable(a, same_names[i], same_names[i]);
    }
}

static void add_meson_flags(asking *a, const char *name, const char *option)
{
    asked_setting one = of_variable(a, name, option, FROM_VARIABLE);
    const char *shared = strcmp(name, "LDFLAGS") == 0 ? NULL : asking_variable(a, "CPPFLAGS");
    if (shared && one.value) {
        one.value = arena_printf(&a->s->memory, "%s %s", one.value, shared);
    } else if (shared) {
        one = of_variable(a, "CPPFLAGS", option, FROM_VARIABLE);
    }

    /* An option or a machine file outranks the variable, even in a fresh configure. */
    one.kind = SETTING_FLAGS;
    one.is_forced =
        variables_get(&a->s->cache.meson.given, option) || text_has_name(buf_slice(&a->unseen), option);
    if (one.value) {
        add(a, one);
    }
}

/* As in option(FOO "help" $ENV{FOO}), which gives only the first value. */
static void add_project_variables(asking *a)
{
    slice text = slice_has(a->project, "$ENV{") ? a->project : slice_of("");
    for (slice command, arguments, name; cmake_next_command(&text, &command, &arguments);) {
        const bool is_option = words_include("option", command);
        const bool is_entry = words_include("set", command) && text_has_name(arguments, "CACHE") &&
                              !text_has_name(arguments, "FORCE") && !text_has_name(arguments, "INTERNAL");
        slice value = {0};
        if ((is_option || is_entry) && cmake_next_argument(&arguments, &name) &&
            cmake_next_argument(&arguments, &value) &&
            (is_entry || cmake_next_argument(&arguments, &value)) && slice_take(&value, "$ENV{")) {
            const char *read = arena_copy(&a->s->memory, slice_split(&value, '}'));
            const asked_setting one = of_variable(a, read, arena_copy(&a->s->memory, name), FROM_VARIABLE);
            if (!value.size && one.value && !may_be_outranked(a, one.name)) {
                add(a, one);
            }
        }
    }
}

/* ---- Variables that PyTorch passes on as options ---- */

static void add_torch_build_type(asking *a, bool is_passed)
{
    const snapshot *s = a->s;
    asked_setting one = of_variable(a, "CMAKE_BUILD_TYPE", "CMAKE_BUILD_TYPE", FROM_FORWARDED);
    /* setup.py sets the variable itself, from these switches or to Release. */
    if (!variables_get(s->launched, one.name)) {
        one.value = NULL;
    }

    for (size_t i = 0; i < COUNT_OF(pytorch_build_types) && !one.value; i++) {
        one = of_variable(a, pytorch_build_types[i].name, one.name, FROM_FORWARDED);
        one.value = setting_is_on(one.value) ? pytorch_build_types[i].value : NULL;
    }
    for (size_t i = 0; i < COUNT_OF(pytorch_build_types) && !one.value; i++) {
        one = of_variable(a, pytorch_build_types[i].name, one.name, FROM_FORWARDED);
        const bool is_withdrawn =
            slice_is(slice_of(asking_configured(a, one.name)), pytorch_build_types[i].value);
        one.value = setting_is_off(one.value) && is_withdrawn ? "Release" : NULL;
    }
    one.is_passed = is_passed;
    if (one.value) {
        add(a, one);
    }
}

/* A CI job has variables such as BUILD_NUMBER, which PyTorch passes on and nothing reads. */
static bool is_read_by_project(asking *a, const cache_entry *entry, const char *name)
{
    if (slice_starts(entry->name, "CMAKE_")) {
        return text_has_any(entry->name, "_FLAGS|_COMPILER|_STANDARD|_ARCHITECTURES");
    }
    return !slice_is(entry->type, "UNINITIALIZED") || text_has_name(a->project, name);
}

static void add_forwarded(asking *a, const char *name, bool overwrites, bool is_passed)
{
    const snapshot *s = a->s;
    const cached_setting *cached = cached_settings_find(&s->cache.settings, slice_of(name));
    const bool has_prefix = pytorch_passes_by_prefix(name);
    const bool is_target_list = words_include("TORCH_XPU_ARCH_LIST TORCH_CUDA_ARCH_LIST", slice_of(name));
    asked_setting one = of_variable(a, name, name, FROM_FORWARDED);
    one.is_passed = is_passed && (has_prefix || !overwrites);
    /* setup.py sets the first two itself, and the third only helps a search. */
    if (!one.value || words_include("BUILD_PYTHON CMAKE_BUILD_TYPE JAVA_HOME", slice_of(name))) {
        return;
    }

    /* The check of XPU also knows why configure would turn it off. */
    if (strcmp(name, "USE_XPU") == 0 && setting_is_on(one.value)) {
        return;
    }

    if (cached && (is_target_list || is_read_by_project(a, &cached->entry, name)) &&
        (has_prefix || is_target_list || strcmp(name, "BLAS") == 0 || text_has_name(a->forwarder, name))) {
        add(a, one);
    } else if (is_target_list && text_has_name(a->forwarder, name) &&
               setting_is_on(
                   asking_configured(a, slice_has(slice_of(name), "XPU") ? "USE_XPU" : "USE_CUDA"))) {
        one.configured = "";
        add(a, one);
    } else if (!cached && text_starts_with_any(slice_of(name), "USE_|BUILD_") &&
               text_has_name(a->project, name)) {
        VEC_PUSH(&a->s->asked.dormant, ((named_value){name, one.value}));
    }
}

static void add_torch_variables(asking *a)
{
    snapshot *s = a->s;
    a->forwarder =
        read_matching_files(s, a->source, "tools/setup_helpers/cmake.py cmake/EnvVarForwarding.cmake");
    const bool is_direct = s->command.kind == COMMAND_BUILD || s->command.kind == COMMAND_CONFIGURE;
    /* The later trees configure in each build, and then overwrite all but the variables without a prefix. */
    const bool overwrites = !s->project.has_torch_setup;
    const bool is_unfinished = !s->has_manifest && text_mentions(snapshot_generator(s), "Ninja");
    const bool is_fresh = setting_is_on(asking_variable(a, "CMAKE_FRESH")) &&
                          slice_has(disk_read(s, a->source, "setup.py"), "CMAKE_FRESH");
    const bool is_passed =
        is_direct ? overwrites && s->request.configures : overwrites || is_unfinished || is_fresh;
    s->asked.runs_torch_setup = s->command.kind == COMMAND_PYTHON && s->command.packages && !is_passed;

    add_torch_build_type(a, is_passed);
    for (size_t i = 0; i < a->env->list.count; i++) {
        const char *name = a->env->list.items[i].name;
        add_forwarded(a, s->windows ? environment_in_capitals(&s->memory, name) : name, overwrites,
                      is_passed);
    }
    if (!asking_variable(a, "CXXFLAGS") && asking_variable(a, "CFLAGS") && !is_direct) {
        add(a, of_variable(a, "CFLAGS", "CMAKE_CXX_FLAGS", FROM_VARIABLE));
    }
}

static void add_command(asking *a)
{
    snapshot *s = a->s;
    const request_facts *request = &s->request;
    add_options(a, &request->options, FROM_COMMAND);
    if (request->config && !s->cache.is_meson && !snapshot_is_multi_config(s)) {
        add(a, (asked_setting){.origin = FROM_CONFIG,
                               .name = "CMAKE_BUILD_TYPE",
                               .value = request->config,
                               .said = arena_printf(&s->memory, "--config %s", request->config)});
    }

    add_options(a, &request->preset_options, FROM_PRESET);
    if (request->preset.generator) {
        add(a,
            (asked_setting){.origin = FROM_PRESET,
                            .name = "CMAKE_GENERATOR",
                            .value = request->preset.generator,
                            .said = arena_printf(&s->memory, "%s in the preset", request->preset.generator)});
    }
}

static void find_outranked_compilers(asking *a)
{
    static const char *const names[LANGUAGE_COUNT][3] = {{"CMAKE_C_COMPILER", "\nc", "CC"},
                                                         {"CMAKE_CXX_COMPILER", "\ncpp", "CXX"}};
    const slice files = slice_of(a->s->cache.machine_files);
    for (language_id language = 0; language < LANGUAGE_COUNT; language++) {
        const asked_setting one = {SETTING_FIRST_ONLY, .name = names[language][0]};
        const char *key = names[language][1];
        /* scikit-build-core fills in an unset variable from Python's own build. Nobody has asked for that. */
        const char *name = names[language][2];
        const bool is_filled_in = !variables_get(a->s->launched, name) && asking_configured(a, "SKBUILD") &&
                                  !text_has_name(buf_slice(&a->unseen), name);
        a->s->asked.compiler_is_outranked[language] =
            is_filled_in || may_be_outranked(a, one.name) || asking_is_forced(a, &one) ||
            text_has_any(files, arena_printf(&a->s->memory, "%s =|%s=|%s\t", key, key, key)) ||
            slice_has(files, arena_printf(&a->s->memory, "%s  ", key));
    }
}

void gather_asked(snapshot *s)
{
    if (!snapshot_has_own_cache(s) || s->request.builds_nothing) {
        return;
    }

    /* A Python build adds variables of its own to those that CMake and ninja receive. */
    const bool packages = s->command.kind == COMMAND_PYTHON && s->command.packages;
    asking a = {s, packages ? s->launched : s->env, .project = slice_of("")};
    a.source = s->tree.has_source ? s->cache.source_dir : s->project.dir;
    const bool is_torch = s->project.is_pytorch || s->project.has_torch_setup;
    const bool is_of_backend =
        asking_configured(&a, "SKBUILD") || disk_is_here(s->cache.dir, MESON_PYTHON_FILE);
    s->asked.is_for_python = s->command.packages || (!s->argv && (is_torch || is_of_backend));
    if (!s->cache.is_meson) {
        a.project =
            read_matching_files(s, a.source,
                                "CMakeLists.txt cmake/*.cmake cmake/public/*.cmake CMakeModules/*.cmake "
                                "caffe2/CMakeLists.txt");
        cached_settings_compare(&s->cache.settings, a.project, false);
    }
    asking_read_unseen(&a);
    find_outranked_compilers(&a);

    add_command(&a);
    if (s->cache.is_meson) {
        add_meson_flags(&a, "CFLAGS", "c_args");
        add_meson_flags(&a, "CXXFLAGS", "cpp_args");
        add_meson_flags(&a, "LDFLAGS", "c_link_args");
        add_meson_flags(&a, "LDFLAGS", "cpp_link_args");
    } else {
        if (is_torch) {
            add_torch_variables(&a);
        }
        add_cmake_variables(&a);
        add_project_variables(&a);
    }
    buf_free(&a.unseen);
}
