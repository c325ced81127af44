/* A cache does not say which values were given, which are defaults and which were detected. A value is left
 * out only if there is a sign that a fresh configure comes to it too. */
#include "core/report/steps/configuration.h"

#include "core/base/path.h"
#include "core/checks/toolchain/gather.h"
#include "core/formats/build_folder.h"
#include "core/formats/configure_inputs.h"
#include "core/report/versions/isolation.h"
#include "core/report/writer.h"
#include "core/tools/cmake_defaults.h"

typedef struct {
    configuration *c;
    cached_settings settings;
    slice inputs;       /* the files that configure read, a line each */
    word_list prefixes; /* that a fresh configure searches too */
} chooser;

static const char *text_of(chooser *x, slice text)
{
    return arena_copy(&x->c->memory, text);
}

static slice value_of(const chooser *x, const char *name)
{
    const cached_setting *one = cached_settings_find(&x->settings, slice_of(name));
    return one ? one->entry.value : slice_of(NULL);
}

static bool is_script(slice path)
{
    return slice_ends(path, ".cmake") || slice_is(path_base(path), "CMakeLists.txt");
}

/* A folder in which no configure has succeeded has no list of them. */
static void add_likely_inputs(chooser *x, buf *names)
{
    static const char *const places[] = {"CMakeLists.txt", "*/CMakeLists.txt", "cmake/*.cmake"};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        for (const char *const *path = disk_glob(&x->c->memory, x->c->source, places[i]); *path; path++) {
            buf_printf(names, "%s\n", *path);
        }
    }
}

static void read_defaults(chooser *x)
{
    const slice modules = value_of(x, "CMAKE_ROOT");
    buf names = {0};
    buf text = {0};
    configure_inputs_read(x->c->dir, &names);
    if (!names.size) {
        add_likely_inputs(x, &names);
    }

    for (slice rest = buf_slice(&names); rest.size;) {
        const slice path = slice_split(&rest, '\n');
        buf_clear(&text);
        if (is_script(path) && !os_is_remote(text_of(x, path))) {
            build_folder_read(x->c->dir, text_of(x, path), &text);
        }
        cached_settings_compare(&x->settings, buf_slice(&text), privacy_match_folder(path, modules) > 0);
    }
    buf_free(&text);
    x->inputs = slice_of(arena_take_buf(&x->c->memory, &names));
}

static void add_prefixes(chooser *x, slice list, char separator)
{
    while (list.size) {
        const slice dir = slice_split(&list, separator);
        if (path_is_absolute(dir)) {
            VEC_PUSH(&x->prefixes, text_of(x, dir));
        }
    }
}

static bool names_prefix(slice name)
{
    return words_include("CMAKE_PREFIX_PATH CMAKE_SYSROOT CONDA_PREFIX VIRTUAL_ENV VCPKG_INSTALLED_DIR",
                         name) ||
           (!slice_is(name, "CMAKE_ROOT") && (slice_ends(name, "ROOT") || slice_ends(name, "_ROOT_DIR")));
}

static void find_prefixes(chooser *x)
{
    const variables *shell = &x->c->shell;
    for (size_t i = 0; i < shell->list.count; i++) {
        if (names_prefix(slice_of(shell->list.items[i].name))) {
            add_prefixes(x, slice_of(shell->list.items[i].value), os_is_windows() ? ';' : ':');
        }
    }
    for (size_t i = 0; i < x->settings.list.count; i++) {
        if (names_prefix(x->settings.list.items[i].entry.name)) {
            add_prefixes(x, x->settings.list.items[i].entry.value, ';');
        }
    }
}

static bool is_on_path(const chooser *x, slice program)
{
    slice list = slice_of(variables_get(&x->c->shell, "PATH"));
    while (list.size) {
        const slice dir = without_last_slashes(slice_split(&list, os_is_windows() ? ';' : ':'));
        if (paths_are_equal(dir, folder_above(program), os_is_windows())) {
            return true;
        }
    }
    return false;
}

/* Whether a search finds the path with no help. One of several versions, as in /usr/lib/llvm-14, is not. */
static bool is_easily_found(chooser *x, slice value)
{
    static const char system[] =
        "^(?:/usr(?:/local)?)?/(?:s?bin|include|share|lib(?:32|64|exec)?)(?:/|$)(?!llvm-)"
        "|/microsoft visual studio/|/windows kits/";
    const char *path = text_of(x, value);
    if (slice_ends(value, ".a") && !os_is_remote(path)) {
        /* A search prefers the shared library. */
        os_file_info info;
        if (os_stat(arena_printf(&x->c->memory, "%.*s.so", (int)value.size - 2, path), &info)) {
            return false;
        }
    }

    for (size_t i = 0; i < x->prefixes.count; i++) {
        const size_t size = privacy_match_folder(value, slice_of(x->prefixes.items[i]));
        if (size && size + 1 < value.size) {
            return true;
        }
    }
    return text_matches(path, system) || is_on_path(x, value);
}

/* CMake puts flags of its own for MSVC after the user's. */
static slice own_flags(slice value)
{
    const size_t at = slice_find_folded(value, slice_of("DWIN32 /D_WINDOWS"));
    const size_t target = slice_find_folded(value, slice_of("machine:"));
    slice rest = slice_from(value, MIN_OF(at, target));
    const slice start = slice_head(value, (size_t)MAX_OF((ptrdiff_t)(value.size - rest.size) - 1, 0));
    if (!slice_word(&rest).size) {
        return slice_trim(value);
    }

    for (slice word; (word = slice_word(&rest)).size;) {
        if (!words_include("/D_WINDOWS /W3 /GR /EHsc", word)) {
            return slice_trim(value);
        }
    }
    return slice_trim(start);
}

/* For CMAKE_C_FLAGS_RELEASE and the like. Those of a build type that is not in use do not count. */
static bool are_flags_chosen(chooser *x, const cache_entry *entry)
{
    static const char *const usual[][2] = {
        {"DEBUG", "^(?:-g|(?:-g -Xclang -gcodeview )?-O0.* --dependent-lib=.*|(?:/MDd )?(?:[/-]Zi )?/Ob0 /Od"
                  "(?: /RTC1)?|/debug /INCREMENTAL)$"},
        {"RELEASE",
         "^(?:-O3(?: -DNDEBUG(?: .* --dependent-lib=.*)?)?|(?:/MD )?/O2 /Ob2 /DNDEBUG|/INCREMENTAL:NO)$"},
        {"RELWITHDEBINFO", "^(?:-O2 -g(?: -DNDEBUG(?: .* --dependent-lib=.*)?)?|"
                           "(?:/MD )?(?:[/-]Zi )?/O2 /Ob1 /DNDEBUG|/debug /INCREMENTAL)$"},
        {"MINSIZEREL", "^(?:-Os(?: -DNDEBUG)?|(?:/MD )?/O1 /Ob1 /DNDEBUG|/INCREMENTAL:NO)$"}};
    const slice type =
        slice_from(entry->name, slice_find(entry->name, slice_of("_FLAGS_")) + strlen("_FLAGS_"));
    if (!slice_equal_folded(type, value_of(x, "CMAKE_BUILD_TYPE")) &&
        slice_find_folded(value_of(x, "CMAKE_CONFIGURATION_TYPES"), type) == SLICE_NOT_FOUND) {
        return false;
    }

    const bool is_for_c = text_starts_with_any(entry->name, "CMAKE_C_|CMAKE_CXX_");
    for (size_t i = 0; i < COUNT_OF(usual); i++) {
        if (slice_is(type, usual[i][0])) {
            return entry->value.size ? !text_matches(text_of(x, entry->value), usual[i][1]) : is_for_c;
        }
    }
    return entry->value.size > 0;
}

/* For CMake's own entries, whose defaults are in CMake itself. */
static bool is_builtin_chosen(chooser *x, const cached_setting *one)
{
    const slice name = one->entry.name;
    const char *value = text_of(x, one->entry.value);
    if (slice_starts(name, "CMAKE_RC_") || slice_ends(name, "_STANDARD_LIBRARIES")) {
        return *value &&
               !text_matches(value,
                             "^(?:-dwin32|-d_debug|(?:-l)?kernel32.*(?:advapi32|oldnames)(?:\\.lib)?)$");
    }
    if (slice_has(name, "_FLAGS_")) {
        return are_flags_chosen(x, &one->entry);
    }
    if (slice_ends(name, "_FLAGS")) {
        return own_flags(one->entry.value).size > 0;
    }
    if (!*value || (slice_starts(name, "CMAKE_SKIP_") && strcmp(value, "NO") == 0)) {
        return false;
    }

    if (slice_ends(name, "_COMPILER")) {
        return !text_matches(value, "^/usr/bin/(?:cc|c\\+\\+|f95)$");
    }
    if (slice_is(name, "CMAKE_INSTALL_PREFIX")) {
        return !text_matches(value, "^(?:/usr/local|.:/program files(?: \\(x86\\))?/[^/]*)$");
    }
    if (slice_starts(name, "CMAKE_INSTALL_") && slice_ends(name, "DIR")) {
        return !text_matches(value,
                             "^(?:s?bin|lib(?:64|exec|/.*-linux-.*)?|(?:/usr/)?include|share|var|com|etc)$");
    }
    if (slice_is(name, "CMAKE_CONFIGURATION_TYPES")) {
        return !text_matches(value, "^Debug;Release;(?:MinSizeRel;)?RelWithDebInfo$");
    }
    if (words_include("CMAKE_AR CMAKE_RANLIB CMAKE_LINKER", name) &&
        text_matches(value, "(?:gcc-(?:ar|ranlib)[^/]*|gold|mold|bfd)$")) {
        return true;
    }
    /* The tools that go with the compiler, and what changes only the look of a build. */
    return !(slice_is(one->entry.type, "FILEPATH") && one->is_advanced) &&
           !slice_ends(name, "_COMPILER_ARG1") &&
           !words_include("CMAKE_MAKE_PROGRAM CMAKE_COLOR_MAKEFILE CMAKE_VERBOSE_MAKEFILE "
                          "CMAKE_EXPORT_COMPILE_COMMANDS",
                          name) &&
           !(slice_ends(name, "_LAUNCHER") && one->defaults == DEFAULT_COMPUTED) &&
           (one->defaults != DEFAULT_SAME || slice_is(name, "CMAKE_BUILD_TYPE"));
}

static bool is_path(const cache_entry *entry)
{
    return words_include("PATH FILEPATH", entry->type);
}

/* As OpenMP_C_FLAGS is one of FindOpenMP.cmake's results. */
static bool is_of_find_module(chooser *x, slice name)
{
    const char *module = arena_printf(&x->c->memory, "/Find%s.cmake", text_of(x, slice_split(&name, '_')));
    return slice_find_folded(x->inputs, slice_of(module)) != SLICE_NOT_FOUND;
}

/* include(CTest) stores the host's name, and one for its system and compiler. */
static bool describes_machine(const cached_setting *one)
{
    return one->is_advanced && words_include("SITE BUILDNAME", one->entry.name);
}

static bool is_chosen(chooser *x, const cached_setting *one)
{
    const cache_entry *entry = &one->entry;
    if (cache_entry_is_given(entry)) {
        return one->defaults != DEFAULT_SAME || slice_is(entry->type, "UNINITIALIZED") ||
               slice_starts(entry->name, "CMAKE_");
    }
    if (cache_entry_is_result(entry) || describes_machine(one)) {
        return false;
    }
    if (slice_starts(entry->name, "CMAKE_")) {
        return is_builtin_chosen(x, one);
    }

    if (one->defaults & DEFAULT_OTHER) {
        return true;
    }
    if (one->defaults == DEFAULT_SAME || !entry->value.size ||
        (slice_starts(entry->name, "FETCHCONTENT_") && slice_is(entry->value, "OFF"))) {
        return false;
    }
    if (is_path(entry) || path_is_absolute(entry->value)) {
        const bool is_apart = !paths_are_equal(slice_of(x->c->dir), slice_of(x->c->source), os_is_windows());
        const bool is_built = is_apart && privacy_match_folder(entry->value, slice_of(x->c->dir));
        return one->searches == DEFAULT_OTHER || !(is_built || is_easily_found(x, entry->value));
    }
    return !one->is_advanced || one->defaults || slice_is(entry->type, "BOOL") ||
           !is_of_find_module(x, entry->name);
}

/* What the variable must be to give the entry its value. */
static const char *first_value(chooser *x, const cache_entry *entry)
{
    const slice more =
        slice_trim(value_of(x, arena_printf(&x->c->memory, "%s_ARG1", text_of(x, entry->name))));
    if (!slice_ends(entry->name, "_COMPILER")) {
        return text_of(x, own_flags(entry->value));
    }
    return more.size ? arena_printf(&x->c->memory, "%s %s", text_of(x, entry->value), text_of(x, more))
                     : text_of(x, entry->value);
}

static bool shell_gives(chooser *x, const cache_entry *entry, const char *variable)
{
    const char *value = variables_get(&x->c->shell, variable);
    if (value && slice_ends(entry->name, "_COMPILER")) {
        const char *more = arena_printf(&x->c->memory, "%s_ARG1", text_of(x, entry->name));
        return configuration_is_compiler(x->c, variable, text_of(x, entry->value),
                                         slice_trim(value_of(x, more)));
    }
    return value && slice_is(slice_trim(slice_of(value)), first_value(x, entry));
}

static const char *variable_for(chooser *x, const cache_entry *entry)
{
    /* LDFLAGS gives all three, and so only fits if they agree. */
    if (words_include("CMAKE_SHARED_LINKER_FLAGS CMAKE_MODULE_LINKER_FLAGS", entry->name)) {
        return slice_equal(entry->value, value_of(x, "CMAKE_EXE_LINKER_FLAGS")) ? "LDFLAGS" : NULL;
    }

    const cmake_first_value *first = cmake_first_values;
    while (first->entry && !slice_is(entry->name, first->entry)) {
        first++;
    }
    return first->variable;
}

static void add_choice(chooser *x, const cached_setting *one)
{
    const cache_entry *entry = &one->entry;
    choice made = {text_of(x, entry->name), text_of(x, entry->value), .variable = variable_for(x, entry),
                   .is_certain = cache_entry_is_given(entry) || one->defaults == DEFAULT_OTHER};
    /* CMake makes a relative path absolute if it comes without a type. */
    if (is_path(entry) && entry->value.size && !path_is_absolute(entry->value)) {
        made.type = text_of(x, entry->type);
    }
    if (made.variable) {
        made.variable_value = first_value(x, entry);
        made.is_in_shell = shell_gives(x, entry, made.variable);
    }
    /* The reader's own developer prompt has it, in another folder. */
    if (slice_ends(entry->name, "_COMPILER") && text_matches(made.value, "/hostx\\d+/\\w+/cl\\.exe$")) {
        made.value = made.variable_value = "cl";
    }
    VEC_PUSH(&x->c->choices, made);
}

static void overrule_first_values(chooser *x)
{
    for (const cmake_first_value *first = cmake_first_values; first->entry; first++) {
        const slice name = slice_of(first->entry);
        const cached_setting *one = cached_settings_find(&x->settings, name);
        if (one && !shell_gives(x, &one->entry, first->variable)) {
            configuration_overrule(x->c, first->variable, first_value(x, &one->entry));
        } else if (!one && slice_ends(name, "_COMPILER")) {
            /* The language is in use, and a toolchain file or the generator has chosen its compiler. */
            const int size = (int)(name.size - strlen("COMPILER"));
            if (cached_settings_find(&x->settings,
                                     slice_of(arena_printf(&x->c->memory, "%.*sFLAGS", size, name.data)))) {
                configuration_overrule(x->c, first->variable, NULL);
            }
        }
    }
}

/* A variable with an entry's own name: CMake takes some as first values, and build scripts pass on others. */
static void overrule_namesakes(chooser *x)
{
    const variables *shell = &x->c->shell;
    for (size_t i = 0; i < shell->list.count; i++) {
        const named_value *variable = &shell->list.items[i];
        const slice name = slice_of(configuration_passed_name(x->c, variable->name));
        const cached_setting *one = cached_settings_find(&x->settings, name);
        /* Each search reads these anew. */
        if (names_prefix(name) || slice_ends(name, "PATH")) {
            continue;
        }

        if (one && !cache_entry_has_value(&one->entry, slice_of(variable->value))) {
            configuration_overrule(x->c, variable->name, text_of(x, one->entry.value));
        } else if (!one && text_matches(name.data, "^CMAKE_(?:TOOLCHAIN_FILE|BUILD_TYPE|\\w+_LAUNCHER)$")) {
            configuration_overrule(x->c, variable->name, NULL);
        }
    }
}

void cmake_choices_find(configuration *c, slice cache, const variables *of_preset)
{
    chooser x = {c, .settings = cached_settings_read(cache)};
    read_defaults(&x);
    find_prefixes(&x);
    for (size_t i = 0; i < x.settings.list.count; i++) {
        const cached_setting *one = &x.settings.list.items[i];
        const char *preset = variables_get(of_preset, text_of(&x, one->entry.name));
        if (preset ? !cache_entry_has_value(&one->entry, slice_of(preset)) : is_chosen(&x, one)) {
            add_choice(&x, one);
        }
    }

    overrule_first_values(&x);
    overrule_namesakes(&x);
    cached_settings_free(&x.settings);
    VEC_FREE(&x.prefixes);
}

/* As CMAKE_AR does. The compiler itself is compared as a tool. */
static bool follows_compiler(const cached_setting *one)
{
    return slice_starts(one->entry.name, "CMAKE_") && is_path(&one->entry) && one->is_advanced;
}

void cmake_options_note(configuration *c, slice cache)
{
    static lazy_pattern temporary = {.source = ISOLATED_FOLDER "|[/\\\\](?:tmp\\w{8}|pip-[\\w-]++)[/\\\\]"};
    cached_settings settings = cached_settings_read(cache);
    for (size_t i = 0; i < settings.list.count; i++) {
        const cached_setting *one = &settings.list.items[i];
        const cache_entry *entry = &one->entry;
        if (words_include("INTERNAL STATIC", entry->type) || describes_machine(one) ||
            follows_compiler(one)) {
            continue;
        }

        /* Such a path is another in each folder, or in each of pip's builds. */
        const bool is_own =
            privacy_match_folder(entry->value, slice_of(c->dir)) || lazy_find(&temporary, entry->value, NULL);
        variables_set(&c->options, entry->name, is_own ? slice_of("[a path of that build]") : entry->value);
        if (cache_entry_is_given(entry)) {
            VEC_PUSH(&c->given, arena_copy(&c->memory, entry->name));
        }
    }
    cached_settings_free(&settings);
}
