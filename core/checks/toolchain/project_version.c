#include "core/checks/toolchain/project_version.h"

#include "core/base/chars.h"
#include "core/base/path.h"
#include "core/checks/python/python.h"
#include "core/checks/toolchain/gather.h"
#include "core/formats/build_folder.h"
#include "core/formats/toml.h"
#include "core/source/pin.h"
#include "core/text/comments.h"
#include "core/text/pattern.h"
#include "core/tools/cmake_cache.h"
#include "core/tools/cmake_language.h"
#include "core/tools/tool.h"

typedef struct {
    arena *memory;
    const char *dir;
    const char *build_dir; /* NULL unless it was configured for `dir` */
    int64_t started_wall_ms;
} project_tree;

/* Either may be empty. */
typedef struct {
    slice name;
    slice version;
} project_id;

typedef project_id project_reader(const project_tree *tree);

static slice file_of(const project_tree *tree, const char *name)
{
    return disk_text(tree->memory, tree->dir, name);
}

static slice code_of(const project_tree *tree, const char *name)
{
    buf code = {0};
    comments_remove(file_of(tree, name), COMMENTS_OF_SCRIPT, &code);
    return slice_of(arena_take_buf(tree->memory, &code));
}

/* The group named "it" of the first match. */
static slice find(slice text, const char *expression)
{
    lazy_pattern lazy = {.source = expression};
    const slice found = lazy_group(&lazy, text, "it");
    pattern_free(lazy.compiled);
    return found;
}

static slice if_version(slice text)
{
    /* 0.0.0 holds the place of a version that a tool fills in. */
    return find(slice_trim(text), "\\A(?!0\\.0\\.0\\z)v?(?<it>\\d[\\w.+!~-]{0,60})\\z");
}

/* Takes what is still missing, unless `more` is of another project. */
static void fill(const project_tree *tree, project_id *id, project_id more)
{
    more.name = find(more.name, "\\A(?<it>\\w[\\w .+-]{0,60})\\z");
    if (id->name.size && more.name.size &&
        strcmp(package_name(tree->memory, id->name), package_name(tree->memory, more.name)) != 0) {
        return;
    }
    id->name = id->name.size ? id->name : more.name;
    id->version = id->version.size ? id->version : if_version(more.version);
}

static project_id read_cmake(const project_tree *tree)
{
    slice arguments = cmake_arguments_of(file_of(tree, "CMakeLists.txt"), "project");
    slice name = slice_of("");
    cmake_next_argument(&arguments, &name);
    const slice cache = disk_text(tree->memory, tree->build_dir, CMAKE_CACHE_FILE);
    const slice version = cmake_argument_after(arguments, "VERSION");
    project_id id = {0};
    fill(tree, &id, (project_id){name, version});
    /* If the top project has no version, CMake stores that of the first subproject that has one. */
    fill(tree, &id,
         (project_id){cmake_cache_value(cache, "CMAKE_PROJECT_NAME"),
                      version.size ? cmake_cache_value(cache, "CMAKE_PROJECT_VERSION") : version});
    return id;
}

static project_id read_meson(const project_tree *tree)
{
    const slice call =
        find(code_of(tree, "meson.build"), "^\\s*+project\\s*+(?<it>\\((?:'[^']*+'|[^()']++|(?&it))*+\\))");
    project_id id = {0};
    fill(tree, &id,
         (project_id){find(call, "\\A\\(\\s*+'(?<it>[^']++)"),
                      find(call, "[\\s,]version\\s*+:\\s*+'(?<it>[^']++)'\\s*+[,)#]")});

    const slice text = disk_text(tree->memory, tree->build_dir, "meson-info/intro-projectinfo.json");
    cJSON *info = cJSON_ParseWithLength(text.data, text.size);
    fill(tree, &id,
         (project_id){slice_of(arena_strdup(tree->memory, json_text(info, "descriptive_name"))),
                      slice_of(arena_strdup(tree->memory, json_text(info, "version")))});
    cJSON_Delete(info);
    return id;
}

static project_id read_autoconf(const project_tree *tree)
{
    const slice call = find(code_of(tree, "configure.ac"), "^AC_INIT\\((?<it>[^()]*+)");
    const slice script = file_of(tree, "configure");
    project_id id = {0};
    fill(tree, &id,
         (project_id){find(call, "\\A[\\s\\[]*+(?<it>[^\\],]++)\\]*+\\s*+,"),
                      find(call, ",[\\s\\[]*+(?<it>[^\\s\\],]++)[\\s\\]]*+(?:,|\\z)")});
    fill(tree, &id,
         (project_id){find(script, "^PACKAGE_NAME='(?<it>[^']++)"),
                      find(script, "^PACKAGE_VERSION='(?<it>[^']++)")});
    return id;
}

static project_id read_cargo(const project_tree *tree)
{
    const slice manifest = file_of(tree, "Cargo.toml");
    project_id id = {toml_string(manifest, "package.name"), toml_string(manifest, "package.version")};
    const bool inherits = slice_has(toml_value(manifest, "package.version"), "workspace") ||
                          toml_value(manifest, "package.version.workspace").size || !id.name.size;
    const char *dir = tree->dir;
    for (int32_t up = 0; manifest.size && inherits && !id.version.size && up < 4; up++) {
        id.version = toml_string(disk_text(tree->memory, dir, "Cargo.toml"), "workspace.package.version");
        dir = join_path(tree->memory, dir, "..");
    }
    return id;
}

/* Of a file that holds only the version, or a module that sets it. */
static slice version_in_file(const project_tree *tree, slice name)
{
    const slice text = name.size ? file_of(tree, arena_copy(tree->memory, name)) : name;
    if (if_version(text).size) {
        return text;
    }
    return find(text, "^(?:__version__|VERSION)(?:: str)? *+= *+['\"](?<it>[^'\"]++)['\"]\\s*?(?:#|$)");
}

static slice version_in_module(const project_tree *tree, slice module)
{
    static const char *const forms[] = {"%s.py", "%s/__init__.py", "src/%s.py", "src/%s/__init__.py"};
    char *path = slice_copy(module);
    for (char *dot = strchr(path, '.'); dot; dot = strchr(dot, '.')) {
        *dot = '/';
    }

    slice version = slice_of("");
    for (size_t i = 0; i < COUNT_OF(forms) && module.size && !version.size; i++) {
        version = version_in_file(tree, slice_of(arena_printf(tree->memory, forms[i], path)));
    }
    free(path);
    return version;
}

static project_id read_metadata(slice text)
{
    return (project_id){package_field(text, "Name"), package_field(text, "Version")};
}

/* Only what setuptools has written during this run: an older one may be of another commit. */
static void read_egg_info(const project_tree *tree, project_id *id)
{
    static const char *const places[] = {"*.egg-info/PKG-INFO", "src/*.egg-info/PKG-INFO"};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        for (const char *const *path = disk_glob(tree->memory, tree->dir, places[i]); *path; path++) {
            os_file_info info;
            const project_id written = read_metadata(file_of(tree, *path));
            if (os_stat(*path, &info) && info.mtime_ns / 1000000 >= tree->started_wall_ms) {
                fill(tree, id, written);
            }
        }
    }
}

/* A literal argument of the call itself, and not of a call inside it. */
static slice argument_of(const project_tree *tree, slice call, const char *name)
{
    return find(call, arena_printf(tree->memory,
                                   "(?!\\A)(\\((?:[^()]++|(?1))*+\\))(*SKIP)(*F)|"
                                   "\\b%s *+= *+['\"](?<it>[^'\"]++)['\"]\\s*+[,)]",
                                   name));
}

static void read_setuptools(const project_tree *tree, project_id *id)
{
    const slice call = find(code_of(tree, "setup.py"), "\\bsetup(?<it>\\((?:[^()]++|(?&it))*+\\))");
    const slice section = find(code_of(tree, "setup.cfg"), "^\\[metadata\\](?<it>(?:\\r?\\n(?!\\[).*+)*+)");
    fill(tree, id, (project_id){argument_of(tree, call, "name"), argument_of(tree, call, "version")});
    fill(tree, id,
         (project_id){find(section, "^name *+[=:] *+(?<it>\\S++)"),
                      find(section, "^version *+[=:] *+(?<it>\\S++)")});

    const slice dynamic = toml_value(file_of(tree, "pyproject.toml"), "tool.setuptools.dynamic.version");
    const slice setting = dynamic.size ? dynamic : find(section, "^version *+[=:] *+(?<it>.*+)");
    const slice file = find(setting, "\\bfile *+[=:][ \\['\"]*+(?<it>[^\\s'\"]++)");
    const slice module = find(setting, "\\battr *+[=:][ '\"]*+(?<it>[\\w.]+)\\.(?:__version__|VERSION)\\b");
    fill(tree, id, (project_id){.version = version_in_file(tree, file)});
    fill(tree, id, (project_id){.version = version_in_module(tree, module)});
}

static project_id read_python(const project_tree *tree)
{
    const slice text = file_of(tree, "pyproject.toml");
    const slice backend = toml_string(text, "build-system.build-backend");
    project_id id = {0};
    fill(tree, &id, (project_id){toml_string(text, "project.name"), toml_string(text, "project.version")});
    fill(tree, &id,
         (project_id){toml_string(text, "tool.poetry.name"), toml_string(text, "tool.poetry.version")});
    read_egg_info(tree, &id);
    read_setuptools(tree, &id);
    fill(tree, &id, read_metadata(file_of(tree, "PKG-INFO")));

    fill(tree, &id,
         (project_id){.version = version_in_file(tree, toml_string(text, "tool.hatch.version.path"))});

    /* These backends take the version from their own tool's file, whatever name that has. */
    if (slice_is(backend, "mesonpy")) {
        fill(tree, &id, (project_id){.version = read_meson(tree).version});
    } else if (slice_is(backend, "maturin")) {
        fill(tree, &id, (project_id){.version = read_cargo(tree).version});
    }
    return id;
}

static project_id read_plain_files(const project_tree *tree)
{
    project_id id = {0};
    for (slice names = slice_of("version.txt VERSION VERSION.txt"); names.size;) {
        fill(tree, &id, (project_id){.version = file_of(tree, arena_copy(tree->memory, slice_word(&names)))});
    }
    const char *setting = "^(?:PACKAGE_)?VERSION *+[:?]?= *+(?<it>\\d++\\.[\\w.+-]++)\\s*?$";
    fill(tree, &id, (project_id){.version = find(file_of(tree, "Makefile"), setting)});
    return id;
}

/* A C library's header that has its name, with NAME_VERSION_MAJOR and the like. Its build files may be in a
 * folder such as build/cmake. */
static project_id read_header(const project_tree *tree, slice name)
{
    static const char *const forms[] = {
        "%s.h", "lib/%s.h", "src/%s.h", "include/%s.h", "include/%s/version.h", "../../lib/%s.h"};
    const char *word = arena_copy(tree->memory, find(name, "\\A(?<it>\\w++)(?:-\\d.*+)?\\z"));
    for (size_t i = 0; i < COUNT_OF(forms) && word[0]; i++) {
        const slice text = file_of(tree, arena_printf(tree->memory, forms[i], word));
        const char *form = "(?i)^# *+define +%s_VER(?:SION)?_(?:%s)[ \\t]++(?<it>\\d++)\\s";
        const slice major = find(text, arena_printf(tree->memory, form, word, "MAJOR"));
        const slice minor = find(text, arena_printf(tree->memory, form, word, "MINOR"));
        const slice patch = find(text, arena_printf(tree->memory, form, word, "PATCH|RELEASE|MICRO"));
        if (major.size && minor.size && patch.size) {
            return (project_id){
                slice_of(word),
                slice_of(arena_printf(tree->memory, "%.*s.%.*s.%.*s", (int)major.size, major.data,
                                      (int)minor.size, minor.data, (int)patch.size, patch.data))};
        }
    }
    return (project_id){0};
}

/* A tree may have the files of several build systems. `first` is the one in use, or NULL. */
static project_id read_tree(const project_tree *tree, project_reader *first)
{
    static project_reader *const readers[] = {read_autoconf, read_cmake,  read_meson,
                                              read_cargo,    read_python, read_plain_files};
    project_id id = {0};
    if (first) {
        fill(tree, &id, first(tree));
    }

    for (size_t i = 0; i < COUNT_OF(readers) && !id.version.size; i++) {
        fill(tree, &id, readers[i](tree));
    }
    if (tree->dir && !id.version.size) {
        char *full = os_full_path(tree->dir);
        fill(tree, &id,
             read_header(tree, id.name.size ? id.name : path_base(without_last_slashes(slice_of(full)))));
        free(full);
    }
    return id;
}

/* The folder that the command names, for a run that ended before any build folder told it. */
static const char *folder_of_command(const run *r, arena *memory)
{
    snapshot s = {.argv = r->meta.argv, .cwd = r->meta.cwd};
    gather_command(&s);
    const char *dir = s.command.source_dir;
    if (tool_is(slice_of(s.command.program), TOOL_MAKE)) {
        dir = s.command.build_dir;
    } else if (slice_is(path_base(slice_of(s.command.program)), "configure")) {
        dir = parent_path(memory, s.command.program);
    }

    const python_command words = {.argv = r->meta.argv};
    const char *manifest = python_command_option(&words, "--manifest-path");
    dir = manifest ? parent_path(memory, manifest) : dir;
    dir = dir ? join_path(memory, r->meta.cwd, dir) : r->meta.cwd;
    snapshot_free(&s);
    return dir;
}

static project_reader *reader_in_use(const run *r, const project_tree *tree, const python_command *python)
{
    const slice program = path_program(slice_of(r->meta.argv[0]));
    if (python_command_packages(python)) {
        return read_python;
    }
    if (slice_is(program, "cargo")) {
        return read_cargo;
    }
    if (tool_is(program, TOOL_CMAKE) || disk_is_here(tree->build_dir, CMAKE_CACHE_FILE)) {
        return read_cmake;
    }
    return tool_is(program, TOOL_MESON) || tree->build_dir ? read_meson : NULL;
}

/* For a folder that is only a part of a project, as in `make -C lib`. */
static project_id read_repository(const run *r, const project_tree *part)
{
    source_pin pin = {0};
    pin_load(r, &pin);
    const project_tree tree = {part->memory, arena_strdup(part->memory, pin.root),
                               .started_wall_ms = part->started_wall_ms};
    pin_free(&pin);
    return tree.dir ? read_tree(&tree, NULL) : (project_id){0};
}

/* uv does not say so, as pip does. */
static bool is_isolated_by_uv(const project_tree *tree, const python_command *python)
{
    if (!python->argv || !tool_is(slice_of(python->argv[0]), TOOL_UV)) {
        return false;
    }

    variables env = {0};
    os_environment(&env);
    bool is_isolated = words_include("build sync pip add", slice_of(python->argv[1])) &&
                       !variables_get(&env, "UV_NO_BUILD_ISOLATION") &&
                       !slice_has(file_of(tree, "pyproject.toml"), "no-build-isolation") &&
                       !slice_has(file_of(tree, "uv.toml"), "no-build-isolation");
    for (const char *const *word = python->argv; *word; word++) {
        is_isolated &= !slice_starts(slice_of(*word), "--no-build-isolation");
    }
    variables_free(&env);
    return is_isolated;
}

static void add_text(cJSON *object, const char *key, slice text)
{
    char *copy = slice_copy(text);
    json_add_text(object, key, text.size ? copy : NULL);
    free(copy);
}

void project_version_to_json(const run *r, const char *build_dir, cJSON *document)
{
    arena memory = {0};
    python_command python = {0};
    python_command_read(&python, r->meta.argv, r->meta.cwd);
    project_tree tree = {&memory, r->meta.source_dir, .started_wall_ms = r->meta.started_wall_ms};
    /* Under pip, the build folder may be that of a dependency. */
    if (!tree.dir && python_command_packages(&python)) {
        tree.dir = python_command_project(&python, &memory);
    } else if (!tree.dir) {
        tree.dir =
            disk_is_here(r->model.source_dir, ".") ? r->model.source_dir : folder_of_command(r, &memory);
    }

    buf source = {0};
    os_file_info ours;
    os_file_info configured;
    if (tree.dir && build_dir && build_folder_source(build_dir, &source) &&
        !os_is_remote(buf_text(&source)) && os_identify(buf_text(&source), &configured) &&
        os_identify(tree.dir, &ours) && ours.identity == configured.identity) {
        tree.build_dir = build_dir;
    }

    project_id id = read_tree(&tree, reader_in_use(r, &tree, &python));
    const project_id whole = id.name.size ? id : read_repository(r, &tree);
    if (!id.version.size || slice_equal(id.version, whole.version)) {
        id = whole;
    }
    cJSON *project = cJSON_AddObjectToObject(document, "project");
    add_text(project, "name", id.name);
    add_text(project, "version", id.version);
    add_text(project, "build_type",
             cmake_cache_value(disk_text(&memory, tree.build_dir, CMAKE_CACHE_FILE), "CMAKE_BUILD_TYPE"));

    cJSON_AddBoolToObject(project, "is_isolated", is_isolated_by_uv(&tree, &python));

    variables required = {0};
    packages_required(tree.dir, &required);
    cJSON *list = cJSON_AddArrayToObject(project, "requires");
    for (size_t i = 0; i < required.list.count; i++) {
        json_add_text(list, NULL, required.list.items[i].name);
    }

    variables_free(&required);
    buf_free(&source);
    python_command_free(&python);
    arena_free(&memory);
}
