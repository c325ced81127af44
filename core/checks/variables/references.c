/* Follows the files and folders that a build file or a command names. */
#include "core/checks/variables/files.h"

#include "core/base/chars.h"
#include "core/base/path.h"
#include "core/checks/toolchain/compare.h"
#include "core/formats/toml.h"
#include "core/tools/tool.h"

enum { MOST_MODULE_DIRS = 16 };

static bool is_path_byte(char c)
{
    return ascii_is_alphanumeric(c) || (uint8_t)c >= 0x80 || c == '_' || c == '.' || c == '-' || c == '+' ||
           path_is_slash(c);
}

/* The next word that may be a path. A variable at its start is taken for the project's folder, and dropped.
 * `last` gets the byte before it. */
static slice next_path(slice *rest, char *last)
{
    size_t start = 0;
    while (start < rest->size && !is_path_byte(rest->data[start])) {
        start++;
    }
    size_t end = start;
    while (end < rest->size && is_path_byte(rest->data[end])) {
        end++;
    }

    *last = '\n';
    if (start) {
        *last = rest->data[start - 1];
    }
    slice word = slice_from(slice_head(*rest, end), start);
    *rest = slice_from(*rest, end);
    if (*last == '$') {
        word = slice_from(word, MIN_OF(slice_find(word, slice_of("/")), slice_find(word, slice_of("\\"))));
    } else if (*last == '~') {
        slice_take(&word, "dp0");
    }
    return text_without("/\\", word, "/\\");
}

static uint32_t systems_of_word(slice word)
{
    const tool_info *tool = tool_find(word);
    if (tool->id == TOOL_CMAKE || tool->id == TOOL_MESON) {
        return WITH_FOLDER | (tool->id == TOOL_CMAKE ? WITH_CMAKE : WITH_MESON);
    }
    if (tool->id == TOOL_MAKE || tool->id == TOOL_NINJA) {
        return WITH_FOLDER | (tool->id == TOOL_MAKE ? WITH_MAKE : WITH_NINJA);
    }
    if ((tool->traits & TRAIT_BUILDS_PACKAGES) || tool->id == TOOL_UV ||
        words_include("setup.py pyproject-build poetry pdm hatch maturin", path_program(word))) {
        return WITH_PYTHON;
    }
    if (words_include("cargo scons", path_program(word))) {
        return words_include("cargo", path_program(word)) ? WITH_CARGO : WITH_SCONS;
    }
    return tool->traits & TRAIT_NEEDS_CONFIGURE ? WITH_FOLDER : 0;
}

/* The build systems that a script or a command may start. */
static uint32_t systems_of_text(slice code)
{
    uint32_t systems = 0;
    if (text_has_any(code, "--preset|--workflow")) {
        systems |= WITH_PRESETS;
    }
    if (text_has_any(code, "-m build|-mbuild")) {
        systems |= WITH_PYTHON;
    }

    map seen = {0};
    for (char last = 0; code.size;) {
        const slice word = next_path(&code, &last);
        if (word.size && map_get(&seen, slice_hash(word)) == NO_INDEX) {
            map_put(&seen, slice_hash(word), 0);
            systems |= systems_of_word(word);
        }
    }
    map_free(&seen);
    return systems;
}

/* Those whose files count in the file's own folder, and in any folder that it names. */
static uint32_t systems_of_file(const build_file *file, slice code)
{
    const slice name = path_base(slice_of(file->path));
    if (words_include("setup.py pyproject.toml", name)) {
        return WITH_PYTHON | WITH_CMAKE | WITH_MESON | WITH_CARGO;
    }
    switch (file->syntax) {
    case SYNTAX_CMAKE:
        return slice_is(name, "CMakeLists.txt") ? WITH_CMAKE : 0;
    case SYNTAX_MESON:
        return WITH_MESON;
    case SYNTAX_TOML:
        return WITH_CARGO;
    case SYNTAX_PYTHON:
        return file->depth <= 1 && slice_has(code, "subprocess") ? systems_of_text(code) : 0;
    case SYNTAX_MAKE:
    case SYNTAX_SHELL:
    case SYNTAX_BATCH:
    case SYNTAX_POWERSHELL:
        return systems_of_text(code);
    default:
        return 0;
    }
}

typedef struct {
    build_file file;
    const char *dir;
    uint32_t systems;
    bool is_import;
} origin;

/* A Python file that is only named may be the product's own, and its imports lead all through that. */
static uint32_t steps_to(const origin *from, file_syntax syntax)
{
    if (from->file.syntax == SYNTAX_COMMAND || (syntax == from->file.syntax && syntax < SYNTAX_PYTHON)) {
        return 0;
    }
    const bool is_run = from->is_import || from->file.syntax >= SYNTAX_SHELL;
    return syntax == SYNTAX_PYTHON && !is_run ? DEEPEST_SCRIPT - 1 : 1;
}

static void follow_path(variable_search *s, const origin *from, const char *dir, slice word, bool may_be_dir)
{
    if (!files_may_have(s, dir, word)) {
        return;
    }

    build_file named = from->file;
    named.path = files_path(s, dir, word);
    named.syntax = syntax_of_name(word);
    if (from->file.syntax == SYNTAX_PRESETS && slice_ends(word, ".json")) {
        named.syntax = SYNTAX_PRESETS;
    } else if (slice_is(path_base(word), "Cargo.toml")) {
        files_add_usual(s, parent_path(&s->memory, named.path), WITH_CARGO, &from->file);
    }
    named.depth += steps_to(from, named.syntax);

    if (!files_is_new(s, slice_of(named.path), FOR_SYSTEMS + (may_be_dir ? from->systems : 0))) {
        return;
    }
    if (named.syntax || !slice_has(path_base(word), ".")) {
        files_add(s, named);
    }
    if (may_be_dir && from->systems && !named.syntax) {
        /* A package inside a package is not built with it. */
        const uint32_t unwanted =
            from->file.syntax < SYNTAX_SHELL && from->file.syntax != SYNTAX_MAKE ? WITH_PYTHON : 0;
        files_add_folder(s, named.path, from->systems & ~unwanted, &from->file);
    }
}

static void follow_paths(variable_search *s, const origin *from, slice line, bool may_name_dirs)
{
    for (char last = 0; line.size;) {
        const slice word = next_path(&line, &last);
        const bool may_be_dir = may_name_dirs || (from->file.syntax != SYNTAX_CMAKE && strchr("\"'", last));
        if (word.size && word.size < LONGEST_PATH &&
            (may_be_dir || (slice_has(word, ".") && syntax_of_name(word)))) {
            follow_path(s, from, from->dir, word, may_be_dir && !slice_is(word, ".."));
            follow_path(s, from, from->file.top, word, may_be_dir && from->file.syntax >= SYNTAX_SHELL);
        }
    }
}

/* ---- CMake's modules, and Python's ---- */

static void follow_cmake_line(variable_search *s, const origin *from, slice line, bool computes_dirs)
{
    slice rest = line;
    char last = 0;
    const slice command = next_path(&rest, &last);
    follow_paths(s, from, line, computes_dirs || words_include("add_subdirectory subdirs", command));

    if (words_include("include find_package", command)) {
        const slice name = next_path(&rest, &last);
        const char *file =
            arena_printf(&s->memory, "%s%.*s.cmake", command.size > strlen("include") ? "Find" : "",
                         (int)MIN_OF(name.size, LONGEST_PATH), name.data);
        for (size_t i = 0; i < s->module_dirs.count; i++) {
            follow_path(s, from, s->module_dirs.items[i], slice_of(file), false);
        }
    }
}

static void note_module_dirs(variable_search *s, const origin *from, slice code)
{
    while (code.size && s->module_dirs.count < MOST_MODULE_DIRS) {
        code = slice_from(code, slice_find(code, slice_of("CMAKE_MODULE_PATH")));
        slice rest = slice_head(slice_split(&code, ')'), 4 * LONGEST_PATH);
        for (char last = 0; rest.size && s->module_dirs.count < MOST_MODULE_DIRS;) {
            const slice word = next_path(&rest, &last);
            const char *dir =
                files_path(s, files_may_have(s, from->dir, word) ? from->dir : from->file.top, word);
            if (word.size && files_is_here(dir, true) && files_is_new(s, slice_of(dir), FOR_MODULES)) {
                VEC_PUSH(&s->module_dirs, dir);
            }
        }
    }
}

/* "a.b" may be a/b.py or a/b/__init__.py. Each dot at its start but the first goes up a folder. */
static void follow_module(variable_search *s, const origin *importer, slice package, slice name)
{
    const origin from = {importer->file, importer->dir, .is_import = true};
    buf path = {0};
    for (slice_take(&package, "."); slice_take(&package, ".");) {
        buf_puts(&path, "../");
    }

    while ((package.size || name.size) && path.size < LONGEST_PATH) {
        buf_add(&path, slice_split(package.size ? &package : &name, '.'));
        const size_t size = path.size;
        for (slice endings = slice_of(".py /__init__.py"); endings.size; buf_set_size(&path, size)) {
            buf_add(&path, slice_split(&endings, ' '));
            follow_path(s, &from, from.dir, buf_slice(&path), false);
            follow_path(s, &from, from.file.top, buf_slice(&path), false);
        }
        buf_putc(&path, '/');
    }
    buf_free(&path);
}

static void follow_import(variable_search *s, const origin *from, slice line)
{
    const slice keyword = slice_word(&line);
    const slice package = slice_is(keyword, "from") ? slice_word(&line) : slice_of("");
    if (!slice_is(package.size ? slice_word(&line) : keyword, "import")) {
        return;
    }

    follow_module(s, from, package, slice_of(""));
    for (char last = 0; line.size;) {
        const slice name = next_path(&line, &last);
        follow_module(s, from, package.size ? package : name, package.size ? name : slice_of(""));
    }
}

/* A build backend that is part of the project. */
static void follow_backend(variable_search *s, const origin *from, slice code)
{
    slice backend = toml_string(code, "build-system.build-backend");
    slice folders = toml_value(code, "build-system.backend-path");
    const slice module = slice_split(&backend, ':');
    for (slice folder; toml_next_string(&folders, &folder);) {
        origin inside = *from;
        inside.dir = files_path(s, from->dir, folder);
        follow_module(s, &inside, module, slice_of(""));
    }
}

void references_follow(variable_search *s, const build_file *file, slice code)
{
    const origin from = {*file, parent_path(&s->memory, file->path), .systems = systems_of_file(file, code)};
    const bool is_script = file->syntax == SYNTAX_MAKE || file->syntax >= SYNTAX_SHELL;
    const bool computes_dirs =
        file->syntax == SYNTAX_CMAKE && slice_has(code, "add_subdirectory(${") && slice_has(code, "foreach");
    files_add_folder(s, from.dir, from.systems, file);
    if (is_script) {
        files_add_folder(s, s->cwd, from.systems, file);
    } else if (file->syntax == SYNTAX_CMAKE) {
        note_module_dirs(s, &from, code);
    } else if (file->syntax == SYNTAX_TOML) {
        follow_backend(s, &from, code);
    }

    while (code.size) {
        const slice line = slice_split(&code, '\n');
        if (file->syntax == SYNTAX_CMAKE) {
            follow_cmake_line(s, &from, line, computes_dirs);
        } else {
            follow_paths(s, &from, line, is_script);
        }
        if (file->syntax == SYNTAX_PYTHON) {
            follow_import(s, &from, line);
        }
    }
}

/* ---- The command ---- */

void references_follow_command(variable_search *s, const char *const *argv, slice line)
{
    const origin from = {{.top = s->cwd, .syntax = SYNTAX_COMMAND}, s->cwd, .systems = systems_of_text(line)};

    /* A whole word may be absolute, or have spaces. */
    bool names_folder = false;
    for (const char *const *word = argv; *word; word++) {
        const slice whole = slice_of(*word);
        slice value = slice_from(whole, slice_find_last(whole, '=') + 1);
        const bool is_folder_option = slice_starts(whole, "-S") || slice_starts(whole, "-C");
        if (is_folder_option || slice_starts(whole, "-B") || slice_starts(whole, "-f")) {
            value = slice_from(whole, strlen("-S"));
        }

        const char *path = files_path(s, s->cwd, value);
        const char *option = word > argv ? word[-1] : "";
        file_syntax syntax = syntax_of_name(value);
        if (!syntax && (from.systems & WITH_MAKE) && words_include("-f --file /f", slice_of(option))) {
            syntax = SYNTAX_MAKE;
        } else if (!syntax && tool_is(slice_of(option), TOOL_SH)) {
            syntax = SYNTAX_SHELL;
        }
        files_add(s, (build_file){path, parent_path(&s->memory, path), syntax, 0});
        for (slice endings = slice_of(os_is_windows() ? ".bat .cmd" : ""); endings.size;) {
            const slice ending = slice_split(&endings, ' ');
            files_add(s, (build_file){arena_printf(&s->memory, "%s%.4s", path, ending.data), s->cwd,
                                      SYNTAX_BATCH, 0});
        }
        if (word > argv && value.size) {
            files_add_folder(s, path, from.systems, &from.file);
        }
        names_folder |= (is_folder_option || slice_is(whole, "--build")) && !(from.systems & WITH_PYTHON);
    }

    follow_paths(s, &from, line, true);
    if (!names_folder || (from.systems & WITH_PRESETS)) {
        files_add_folder(s, s->cwd, from.systems, &from.file);
    }
}
