#include "core/checks/variables/files.h"

#include "core/base/path.h"
#include "core/checks/toolchain/gather.h"
#include "core/formats/build_folder.h"
#include "core/formats/configure_inputs.h"
#include "core/platform/folder.h"
#include "core/tools/tool.h"

enum { MOST_FILES = 4000, MOST_ENTRIES = 200 * 1000 };

/* The files that a build system reads in a folder without being told. */
static const struct {
    const char *names;
    file_syntax syntax;
    uint32_t system;
} entry_files[] = {
    {"CMakeLists.txt", SYNTAX_CMAKE, WITH_CMAKE},
    {"CMakePresets.json CMakeUserPresets.json", SYNTAX_PRESETS, WITH_PRESETS},
    {"meson.build", SYNTAX_MESON, WITH_MESON},
    {"GNUmakefile Makefile makefile", SYNTAX_MAKE, WITH_MAKE},
    {"setup.py hatch_build.py pdm_build.py", SYNTAX_PYTHON, WITH_PYTHON},
    {"pyproject.toml", SYNTAX_TOML, WITH_PYTHON},
    {"Cargo.toml", SYNTAX_TOML, WITH_CARGO},
    {"build.rs", SYNTAX_RUST, WITH_CARGO},
    {"SConstruct SConscript", SYNTAX_PYTHON, WITH_SCONS},
    {"build.ninja", SYNTAX_NINJA, WITH_NINJA},
};

file_syntax syntax_of_name(slice path)
{
    static const char *const extensions[SYNTAX_COUNT] = {
        [SYNTAX_CMAKE] = ".cmake",    [SYNTAX_MAKE] = ".mk .mak .make",
        [SYNTAX_NINJA] = ".ninja",    [SYNTAX_MSBUILD] = ".sln .vcxproj .props .targets .proj",
        [SYNTAX_PYTHON] = ".py",      [SYNTAX_SHELL] = ".sh .bash .zsh",
        [SYNTAX_BATCH] = ".bat .cmd", [SYNTAX_POWERSHELL] = ".ps1"};
    const slice name = path_base(path);
    const slice extension = slice_from(name, slice_find_last(name, '.'));
    for (file_syntax syntax = 0; extension.size && syntax < SYNTAX_COUNT; syntax++) {
        if (words_include(extensions[syntax], extension)) {
            return syntax;
        }
    }
    for (size_t i = 0; i < COUNT_OF(entry_files); i++) {
        if (words_include(entry_files[i].names, name)) {
            return entry_files[i].syntax;
        }
    }
    return SYNTAX_NONE;
}

static file_syntax syntax_of_first_line(variable_search *s, const char *path)
{
    const slice interpreter = slice_of(disk_interpreter(&s->memory, path));
    if (tool_is(interpreter, TOOL_SH)) {
        return SYNTAX_SHELL;
    }
    return tool_is(interpreter, TOOL_PYTHON) ? SYNTAX_PYTHON : SYNTAX_NONE;
}

/* ---- Paths ---- */

bool files_is_new(variable_search *s, slice text, uint64_t purpose)
{
    const uint64_t key = slice_hash(text) + purpose;
    const bool is_known = map_get(&s->tried, key) != NO_INDEX;
    map_put(&s->tried, key, 0);
    return !is_known;
}

const char *files_path(variable_search *s, const char *dir, slice name)
{
    buf path = {0};
    if (path_is_absolute(name)) {
        path_add_with_slashes(&path, name);
        name.size = 0;
    } else {
        path_add_with_slashes(&path, without_last_slashes(slice_of(dir)));
    }

    while (name.size) {
        size_t size = 0;
        while (size < name.size && !path_is_slash(name.data[size])) {
            size++;
        }
        const slice part = slice_head(name, size);
        name = slice_from(name, size + 1);
        if (slice_is(part, "..")) {
            buf_set_size(&path, folder_above(buf_slice(&path)).size);
        } else if (part.size && !slice_is(part, ".")) {
            buf_putc(&path, '/');
            buf_add(&path, part);
        }
    }
    return slice_of(arena_take_buf(&s->memory, &path)).data;
}

static uint64_t entry_key(uint64_t dir_hash, slice name)
{
    for (size_t i = 0; i < name.size; i++) {
        dir_hash = dir_hash * 131 + ((uint8_t)name.data[i] | 0x20U);
    }
    return dir_hash;
}

typedef struct {
    map *entries;
    uint64_t dir_hash;
} listing;

static bool note_entry(void *context, const char *name, os_kind kind)
{
    (void)kind;
    const listing *l = context;
    map_put(l->entries, entry_key(l->dir_hash, slice_of(name)), 0);
    return l->entries->count < MOST_ENTRIES;
}

bool files_may_have(variable_search *s, const char *dir, slice name)
{
    listing l = {&s->entries, slice_hash(slice_of(dir))};
    if (files_is_new(s, slice_of(dir), FOR_LISTING) && !os_is_remote(dir)) {
        os_folder_visit(dir, note_entry, &l);
    }

    slice first = slice_split(&name, '/');
    first = slice_split(&first, '\\');
    return slice_is(first, ".") || slice_is(first, "..") ||
           map_get(&s->entries, entry_key(l.dir_hash, first)) != NO_INDEX;
}

bool files_is_here(const char *path, bool as_dir)
{
    os_file_info info;
    return !os_is_remote(path) && os_stat(path, &info) && info.is_dir == as_dir && !info.is_stream;
}

/* ---- Adding files ---- */

void files_add(variable_search *s, build_file file)
{
    if (s->files.count >= MOST_FILES || file.depth > DEEPEST_SCRIPT || !files_is_here(file.path, false)) {
        return;
    }
    if (!file.syntax) {
        file.syntax = syntax_of_first_line(s, file.path);
    }
    if (file.syntax && files_is_new(s, slice_of(file.path), FOR_FILE)) {
        VEC_PUSH(&s->files, file);
    }
}

void files_add_usual(variable_search *s, const char *dir, uint32_t systems, const build_file *from)
{
    for (size_t i = 0; i < COUNT_OF(entry_files); i++) {
        const file_syntax syntax = entry_files[i].syntax;
        const bool continues = from->syntax == syntax;
        for (slice rest = slice_of(entry_files[i].names); rest.size && (systems & entry_files[i].system);) {
            files_add(s, (build_file){files_path(s, dir, slice_split(&rest, ' ')),
                                      continues ? from->top : dir, syntax, from->depth});
        }
    }
}

static void add_configure_inputs(variable_search *s, const char *dir, const char *source)
{
    buf names = {0};
    configure_inputs_read(dir, &names);
    for (slice rest = files_is_new(s, buf_slice(&names), FOR_SYSTEMS) ? buf_slice(&names) : slice_of("");
         rest.size;) {
        const slice name = slice_split(&rest, '\n');
        if (syntax_of_name(name) && !slice_has(name, "CMakeFiles/")) {
            files_add(s, (build_file){files_path(s, dir, name), source, syntax_of_name(name), 0});
        }
    }
    buf_free(&names);
}

void files_add_folder(variable_search *s, const char *dir, uint32_t systems, const build_file *from)
{
    buf source = {0};
    if (!files_is_here(dir, true)) {
        return;
    }

    if ((systems & WITH_FOLDER) && build_folder_source(dir, &source) && source.size) {
        const char *top = files_path(s, dir, buf_slice(&source));
        files_add_usual(s, top, disk_is_here(dir, CMAKE_CACHE_FILE) ? WITH_CMAKE : WITH_MESON, from);
        add_configure_inputs(s, dir, top);
        systems &= ~(uint32_t)(WITH_MAKE | WITH_NINJA);
    } else if (disk_is_here(dir, "cmake_install.cmake")) {
        systems &= ~(uint32_t)WITH_MAKE;
    } else if ((systems & WITH_MAKE) && disk_is_here(dir, "config.status")) {
        files_add(s, (build_file){files_path(s, dir, slice_of("configure")), dir, SYNTAX_SHELL, from->depth});
    }
    files_add_usual(s, dir, systems, from);
    buf_free(&source);
}
