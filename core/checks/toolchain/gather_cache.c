/* What CMake has chosen in the build folder. Nothing that it names is run: the folder may be untrusted. */
#include "core/checks/toolchain/gather.h"

#include "core/base/path.h"
#include "core/formats/build_folder.h"
#include "core/run/catalog.h"
#include "core/tools/cmake_cache.h"

static void read_entries(snapshot *s, const char *dir)
{
    cache_facts *cache = &s->cache;
    slice text = disk_read(s, dir, CMAKE_CACHE_FILE);
    cache->settings = cached_settings_read(text);
    for (cache_entry one; cmake_cache_next(&text, &one);) {
        if (one.value.size && !slice_ends(one.value, "-NOTFOUND") &&
            words_include(
                "CMAKE_C_COMPILER CMAKE_CXX_COMPILER CMAKE_C_COMPILER_ARG1 CMAKE_CXX_COMPILER_ARG1 "
                "CMAKE_C_FLAGS CMAKE_CXX_FLAGS CMAKE_LINKER CMAKE_MAKE_PROGRAM CMAKE_GENERATOR "
                "CMAKE_GENERATOR_PLATFORM CMAKE_GENERATOR_INSTANCE CMAKE_HOME_DIRECTORY "
                "CMAKE_CACHEFILE_DIR CMAKE_TOOLCHAIN_FILE CMAKE_SYSTEM_NAME VCPKG_TARGET_TRIPLET "
                "CMAKE_SYSTEM_PROCESSOR CMAKE_C_COMPILER_TARGET CMAKE_CXX_COMPILER_TARGET "
                "CMAKE_CACHE_MAJOR_VERSION CMAKE_CACHE_MINOR_VERSION CMAKE_CACHE_PATCH_VERSION USE_XPU "
                "XPU_SYCL_COMPILER",
                one.name)) {
            variables_set(&cache->entries, one.name, one.value);
        }
    }
}

/* Of CMAKE_LANGUAGE_NAME. NULL if it is not set, or is empty. */
static const char *value_set(snapshot *s, slice text, const char *language, const char *name)
{
    const slice value = cmake_script_value(text, arena_printf(&s->memory, "CMAKE_%s_%s", language, name));
    return value.size ? arena_copy(&s->memory, value) : NULL;
}

static const char *entry(snapshot *s, const char *language, const char *name)
{
    return variables_get(&s->cache.entries, arena_printf(&s->memory, "CMAKE_%s_%s", language, name));
}

/* Each version of CMake that has configured here leaves a folder of its own. */
static const char *find_details(snapshot *s, const char *dir)
{
    const char *found = NULL;
    for (const char *const *path = disk_glob(&s->memory, dir, "CMakeFiles/*"); *path; path++) {
        const slice name = path_base(slice_of(*path));
        if (version_in(name).size &&
            (!s->cache.version || versions_compare(name.data, s->cache.version, 3) == 0)) {
            found = *path;
        }
    }
    return found;
}

/* What CMake measured counts more than `by_name`. */
static machine measured_target(snapshot *s, slice text, const char *language, machine by_name)
{
    const machine stated = machine_named(slice_of(value_set(s, text, language, "COMPILER_ARCHITECTURE_ID")));
    const char *pointer_size = value_set(s, text, language, "SIZEOF_DATA_PTR");
    if (stated || !pointer_size) {
        return stated ? stated : by_name;
    }

    machine guess = by_name;
    if (!guess) {
        guess = machine_of_triple(slice_of(value_set(s, text, language, "LIBRARY_ARCHITECTURE")));
    }
    if (!guess && !s->cache.cross) {
        guess = s->cache.host ? s->cache.host : s->machine;
    }

    if (slice_is(slice_of(pointer_size), "4") && (guess == MACHINE_X64 || guess == MACHINE_ARM64)) {
        return guess == MACHINE_X64 ? MACHINE_X86 : MACHINE_ARM;
    }
    return slice_is(slice_of(pointer_size), "8") && guess == MACHINE_X86 ? MACHINE_X64 : guess;
}

static void read_compiler(snapshot *s, const char *details, language_id id)
{
    static const char *const families[] = {
        [FAMILY_GCC] = "GNU", [FAMILY_CLANG] = "Clang", [FAMILY_MSVC] = "MSVC", [FAMILY_INTEL] = "IntelLLVM"};
    cache_facts *cache = &s->cache;
    const char *language = id == LANGUAGE_C ? "C" : "CXX";
    const slice text = disk_read(s, details, arena_printf(&s->memory, "CMake%sCompiler.cmake", language));
    const char *path = value_set(s, text, language, "COMPILER");
    path = path ? path : entry(s, language, "COMPILER");
    if (!path) {
        return;
    }

    compiler_facts *c = &cache->compilers[id];
    *c = compiler_named(s, arena_printf(&s->memory, "CMAKE_%s_COMPILER", language),
                        arena_printf(&s->memory, "\"%s\"", path));
    compiler_add_flags(s, c, c->origin, entry(s, language, "COMPILER_ARG1"));
    compiler_add_flags(s, c, arena_printf(&s->memory, "CMAKE_%s_FLAGS", language),
                       entry(s, language, "FLAGS"));

    c->tool = cache->is_foreign ? (tool_facts){0} : disk_find_program(s, path);
    c->tool.path = c->tool.path ? c->tool.path : path;
    c->tool.version = value_set(s, text, language, "COMPILER_VERSION");
    const slice family_name = slice_of(value_set(s, text, language, "COMPILER_ID"));
    for (compiler_family family = FAMILY_GCC; family <= FAMILY_INTEL; family++) {
        if (slice_is(family_name, families[family])) {
            c->family = family;
        }
    }

    /* A flag may have been added since CMake measured. */
    if (!c->flag) {
        c->target = measured_target(s, text, language, c->target);
    }
}

/* When CMake or Meson last configured it. Zero if it is no build folder. */
static int64_t configured_at_ms(const char *dir)
{
    static const char *const marks[] = {CMAKE_CHECK_FILE, CMAKE_CACHE_FILE, MESON_OPTIONS_FILE};
    os_file_info info;
    for (size_t i = 0; dir && !os_is_remote(dir) && i < COUNT_OF(marks); i++) {
        if (os_stat_in(dir, marks[i], &info)) {
            return MAX_OF(info.mtime_ns / 1000000, 1);
        }
    }
    return 0;
}

static void consider_outside(snapshot *s, const char *top, const char *dir, const char **best)
{
    buf source = {0};
    if (configured_at_ms(dir) && !(*best && disk_is_same(dir, *best))) {
        build_folder_source(dir, &source);
    }
    if (source.size && !os_is_remote(source.data) && disk_is_same(buf_text(&source), top)) {
        s->cache.is_one_of_many |= *best != NULL;
        if (configured_at_ms(dir) > configured_at_ms(*best)) {
            *best = arena_strdup(&s->memory, dir);
        }
    }
    buf_free(&source);
}

/* The latest that is configured for this very tree, of those beside it and those that its runs have used. */
static const char *find_folder_outside(snapshot *s, const char *top)
{
    const char *best = NULL;
    const char *parent = parent_path(&s->memory, top);
    static const char *const patterns[] = {"build*", "*build"};
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        for (const char *const *dir = disk_glob(&s->memory, parent, patterns[i]); *dir; dir++) {
            consider_outside(s, top, *dir, &best);
        }
    }

    catalog runs = catalog_read();
    for (size_t i = 0; i < runs.entries.count; i++) {
        const run_project *project = &runs.entries.items[i].project;
        if (project->source_dir &&
            paths_are_equal(slice_of(project->source_dir), slice_of(top), s->windows)) {
            consider_outside(s, top, project->build_dir, &best);
        }
    }
    catalog_free(&runs);
    return best;
}

/* "build" if it is configured, else the latest of the folders with another usual name. */
static const char *guess_build_dir(snapshot *s, const char *top)
{
    const char *best = join_path(&s->memory, top, "build");
    if (configured_at_ms(best) || disk_is_here(best, "build.ninja") || s->argv || os_is_remote(top)) {
        return best;
    }

    slice patterns =
        slice_of("build* _build* .build *-build cmake-build-* out build/* _build/* out/* out/build/*");
    for (slice pattern; (pattern = slice_word(&patterns)).size;) {
        for (const char *const *dir = disk_glob(&s->memory, top, arena_copy(&s->memory, pattern)); *dir;
             dir++) {
            /* One with sources of its own is another project. */
            if (configured_at_ms(*dir) && !disk_is_here(*dir, "CMakeLists.txt")) {
                s->cache.is_one_of_many |= configured_at_ms(best) != 0;
                best = configured_at_ms(*dir) > configured_at_ms(best) ? *dir : best;
            }
        }
    }

    const char *outside = configured_at_ms(best) || s->is_saved ? NULL : find_folder_outside(s, top);
    return outside ? outside : best;
}

static const char *find_build_dir(snapshot *s)
{
    if (s->given_build_dir) {
        return s->given_build_dir;
    }
    if (s->command.build_dir) {
        return s->command.build_dir;
    }

    const char *dir = s->project.dir;
    const bool builds_torch = s->command.packages && (s->project.is_pytorch || s->project.has_torch_setup);
    if (!dir || (s->command.kind != COMMAND_NONE && !builds_torch)) {
        return NULL;
    }
    return configured_at_ms(dir) || disk_is_here(dir, "build.ninja") ? dir : guess_build_dir(s, dir);
}

static const char *const *find_nested_caches(snapshot *s, const char *dir)
{
    const char *const *const folders[] = {disk_glob(&s->memory, dir, "_deps/*-subbuild"),
                                          disk_glob(&s->memory, dir, "*-prefix/src/*-build")};
    const char **found =
        arena_alloc(&s->memory, list_length(folders[0]) + list_length(folders[1]) + 1, sizeof *found);
    for (size_t count = 0, i = 0; i < COUNT_OF(folders); i++) {
        for (const char *const *one = folders[i]; *one; one++) {
            if (disk_is_here(*one, CMAKE_CACHE_FILE)) {
                found[count++] = join_path(&s->memory, *one, CMAKE_CACHE_FILE);
            }
        }
    }
    return found;
}

/* An entry may have been set when it was too late, or be overruled by the project. */
static void read_what_counts(snapshot *s, slice system)
{
    cache_facts *cache = &s->cache;
    const slice install = disk_read(s, cache->dir, "cmake_install.cmake");
    slice line = slice_from(install, slice_find(install, slice_of("set(CMAKE_INSTALL_CONFIG_NAME \"")));
    cache->build_type = line.size
                            ? arena_copy(&s->memory, cmake_script_value(line, "CMAKE_INSTALL_CONFIG_NAME"))
                            : snapshot_configured(s, "CMAKE_BUILD_TYPE", &s->memory);

    line = slice_from(system, slice_find(system, slice_of("include(\"")));
    slice_split(&line, '"');
    cache->toolchain_file = system.size ? arena_copy(&s->memory, slice_split(&line, '"')) : NULL;
}

void gather_first_configure(snapshot *s, const char *mark)
{
    os_file_info info;
    s->cache.is_new = mark ? disk_is_written_in_run(s, mark) : s->cache.is_fresh;
    if (mark && os_stat(mark, &info)) {
        s->cache.chosen_wall_ms = info.mtime_ns / 1000000;
    }
}

static void read_cache(snapshot *s, const char *dir)
{
    cache_facts *cache = &s->cache;
    if (entry(s, "CACHE", "MAJOR_VERSION") && entry(s, "CACHE", "MINOR_VERSION") &&
        entry(s, "CACHE", "PATCH_VERSION")) {
        cache->version = arena_printf(&s->memory, "%s.%s.%s", entry(s, "CACHE", "MAJOR_VERSION"),
                                      entry(s, "CACHE", "MINOR_VERSION"), entry(s, "CACHE", "PATCH_VERSION"));
    }

    bool is_from_windows = false;
    bool has_path = false;
    for (size_t i = 0; i < cache->entries.list.count; i++) {
        is_from_windows |= path_starts_with_drive(slice_of(cache->entries.list.items[i].value));
        has_path |= path_is_absolute(slice_of(cache->entries.list.items[i].value));
    }
    cache->is_foreign = has_path && is_from_windows != s->windows;

    const char *details = find_details(s, dir);
    const slice system = disk_read(s, details, "CMakeSystem.cmake");
    gather_first_configure(s, details ? join_path(&s->memory, details, "CMakeSystem.cmake") : NULL);
    cache->host = machine_named(cmake_script_value(system, "CMAKE_HOST_SYSTEM_PROCESSOR"));
    if (slice_is(cmake_script_value(system, "CMAKE_CROSSCOMPILING"), "TRUE")) {
        cache->cross = "CMAKE_CROSSCOMPILING in the build folder";
    }

    cache->source_dir = variables_get(&cache->entries, "CMAKE_HOME_DIRECTORY");
    cache->made_in = variables_get(&cache->entries, "CMAKE_CACHEFILE_DIR");
    cache->nested_caches = find_nested_caches(s, dir);
    read_what_counts(s, system);
    for (language_id id = 0; id < LANGUAGE_COUNT; id++) {
        read_compiler(s, details, id);
    }
    const char *make = variables_get(&cache->entries, "CMAKE_MAKE_PROGRAM");
    cache->has_make_program = make && !cache->is_foreign ? disk_find_program(s, make).found : FACT_UNKNOWN;
}

void gather_cache(snapshot *s)
{
    cache_facts *cache = &s->cache;
    const char *dir = s->build_folder.dir = cache->dir = find_build_dir(s);
    const bool is_cmake = disk_is_here(dir, CMAKE_CACHE_FILE);
    const char *path = join_path(&s->memory, dir, is_cmake ? CMAKE_CACHE_FILE : MESON_OPTIONS_FILE);
    s->has_manifest = disk_is_here(dir, "build.ninja");
    if (!is_cmake && !disk_is_here(dir, MESON_OPTIONS_FILE)) {
        return;
    }

    cache->is_fresh = disk_is_written_in_run(s, path);
    cache->was_configured = s->argv && configured_at_ms(dir) > s->started_wall_ms;
    const bool is_replaced = s->command.discards_cache ||
                             variables_get(&s->command.settings, "CMAKE_C_COMPILER") ||
                             variables_get(&s->command.settings, "CMAKE_CXX_COMPILER");
    if (is_replaced && !cache->is_fresh && !cache->was_configured && !s->is_building) {
        return;
    }
    if (!is_cmake) {
        gather_meson(s, dir);
        return;
    }

    read_entries(s, dir);
    if (cache->entries.list.count) {
        cache->path = path;
        read_cache(s, dir);
    }
}
