#include "core/report/versions/log_versions.h"

#include "core/base/path.h"
#include "core/checks/python/python.h"
#include "core/checks/toolchain/compare.h"
#include "core/text/pattern.h"

/* A crate or a Meson project may be only a part of a Python package, so a higher rank replaces a lower. */
typedef enum { RANK_NONE, RANK_PART, RANK_CONFIGURE, RANK_PACKAGE } source_rank;

typedef struct {
    log_versions *found;
    arena *memory;
    const char *own_name;
    source_rank rank;
    variables foreign;    /* the packages that pip fetched or found installed */
    bool has_local;       /* pip was given a folder */
    bool has_nameless;    /* and an address, whose package cannot be told from the project */
    bool in_python;       /* a package is being built, which may run any other build tool */
    bool in_dependency;   /* the lines are of a dependency's build */
    bool in_requirements; /* they are of the pip that fills an isolated environment */
    bool has_outer_tool;  /* cargo is only a step of the build */
    bool has_meson_project;
    slice meson_name;
    slice crate_dir; /* of the crate that was taken */

    /* Of the line. */
    slice name;
    slice version;
    slice rest;
} log_reader;

static bool is_named(log_reader *r, const char *name)
{
    return name && strcmp(package_name(r->memory, r->name), package_name(r->memory, slice_of(name))) == 0;
}

static bool is_foreign(log_reader *r)
{
    if (r->own_name) {
        return !is_named(r, r->own_name);
    }
    return variables_get(&r->foreign, package_name(r->memory, r->name)) || r->has_nameless;
}

static void take(log_reader *r, source_rank rank)
{
    if (r->name.size && !is_foreign(r) && rank >= r->rank) {
        r->rank = rank;
        r->found->name = arena_copy(r->memory, r->name);
        r->found->version = arena_copy(r->memory, r->version);
    }
}

static void forget(log_reader *r)
{
    r->rank = RANK_NONE;
    r->found->name = r->found->version = NULL;
}

/* ---- Python ---- */

static void on_folder(log_reader *r)
{
    if (!r->in_requirements) {
        r->has_local = r->in_python = true;
        r->in_dependency = false;
    }
}

static void on_fetched(log_reader *r)
{
    if (!r->in_requirements) {
        r->in_dependency = true;
        r->has_nameless |= !r->name.size;
        variables_set(&r->foreign, slice_of(package_name(r->memory, r->name)), slice_of(""));
    }
}

static void on_package_build(log_reader *r)
{
    if (!r->in_requirements) {
        r->in_python = true;
        r->in_dependency = is_foreign(r);
    }
}

/* pip says these of any package. */
static void on_any_package(log_reader *r)
{
    if (r->has_local && !r->in_requirements) {
        take(r, RANK_PACKAGE);
    }
}

/* A backend says these of the package that it builds. */
static void on_built_package(log_reader *r)
{
    if (!r->in_dependency && !r->in_requirements) {
        r->in_python = true;
        take(r, RANK_PACKAGE);
    }
}

static void on_local_package(log_reader *r)
{
    on_folder(r);
    if (r->version.size) {
        on_built_package(r);
    }
}

static void on_requirements_start(log_reader *r)
{
    r->in_requirements = true;
    r->found->is_isolated |= !r->in_dependency;
}

static void on_requirements_done(log_reader *r)
{
    on_requirements_start(r);
    r->in_requirements = false;
}

static void on_isolated_build(log_reader *r)
{
    on_folder(r);
    r->found->is_isolated = true;
}

static void on_backend(log_reader *r)
{
    r->in_python = true;
}

static void on_build_package(log_reader *r)
{
    if (!r->in_dependency) {
        variables_set(&r->found->packages, slice_of(package_name(r->memory, r->name)), r->version);
    }
}

static void on_scikit_build(log_reader *r)
{
    r->name = slice_of("scikit-build-core");
    on_backend(r);
    on_build_package(r);
}

/* A list such as "meson-python-0.18.0 pybind11-3.0.1", or "- wheel==0.48.0" on each line. */
static void on_build_packages(log_reader *r)
{
    for (slice word; (word = slice_word(&r->rest)).size;) {
        const size_t equals = slice_find(word, slice_of("=="));
        const size_t end = equals == SLICE_NOT_FOUND ? slice_find_last(word, '-') : equals;
        if (end != SLICE_NOT_FOUND && end > 0) {
            r->name = slice_head(word, end);
            r->version = text_without("-=", slice_from(word, end), ",");
            if (version_in(r->version).size) {
                on_build_package(r);
            }
        }
    }
}

static void on_installed(log_reader *r)
{
    if (r->in_requirements) {
        on_build_packages(r);
    } else {
        r->in_python = r->in_dependency = r->has_local = r->has_nameless = false;
    }
}

/* ---- Other build tools ---- */

/* A script may build a dependency first. */
static void on_configure(log_reader *r)
{
    r->has_outer_tool = true;
    if (!r->in_python) {
        r->in_dependency = false;
    }
    if (!r->in_python && !r->own_name) {
        forget(r);
    }
}

/* Any package may be announced so. */
static void on_status(log_reader *r)
{
    if (r->own_name && is_named(r, r->own_name)) {
        r->name = slice_of(r->own_name);
        take(r, RANK_PART);
    }
}

static void on_external_project(log_reader *r)
{
    r->in_dependency = r->in_python = true;
}

static void on_meson(log_reader *r)
{
    r->has_meson_project = false;
    if (!r->in_dependency && !r->in_requirements) {
        variables_set(&r->found->facts, slice_of("Meson"), r->version);
    }
}

static void on_meson_name(log_reader *r)
{
    /* The first is the top project. An old Meson does not mark the lines of a subproject. */
    if (!r->has_meson_project) {
        r->has_meson_project = true;
        r->meson_name = slice_trim(r->rest);
        on_configure(r);
    }
}

static void on_meson_version(log_reader *r)
{
    r->name = r->meson_name;
    r->meson_name = slice_of("");
    if (!r->in_dependency && !r->in_requirements) {
        take(r, RANK_CONFIGURE);
    }
}

static void on_torch_version(log_reader *r)
{
    r->name = slice_of("torch");
    take(r, RANK_CONFIGURE);
}

static bool is_inside(slice path, slice dir)
{
    return path.size > dir.size && folder_holds(dir, path);
}

/* Only a crate on this disk has a folder after its version. The project's holds those of the others. */
static void on_crate(log_reader *r)
{
    const bool is_part =
        r->in_python || r->has_outer_tool ||
        path_passes(r->rest, "vendor|third_party|third-party|3rdparty|deps|external|crates", NULL);
    if (r->own_name) {
        take(r, RANK_PART);
    } else if (is_part || r->rank > RANK_PART || slice_equal(r->rest, r->crate_dir) ||
               (r->crate_dir.size && is_inside(r->rest, r->crate_dir))) {
        return;
    } else if (!r->crate_dir.size || is_inside(r->crate_dir, r->rest)) {
        r->crate_dir = r->rest;
        take(r, RANK_PART);
    } else {
        forget(r);
    }
}

/* rustc's paths start at the top of the workspace, so one that starts with the crate's folder shows a member.
 */
static void on_rust_file(log_reader *r)
{
    if (!r->own_name && r->rank == RANK_PART && r->crate_dir.size && path_ends_with(r->crate_dir, r->rest)) {
        forget(r);
    }
}

static void on_fact(log_reader *r)
{
    if (!r->in_dependency && !variables_get(&r->found->facts, arena_copy(r->memory, r->name))) {
        variables_set(&r->found->facts, r->name, r->version);
    }
}

#define NAME "(?<name>[A-Za-z][\\w.-]*?)"
#define WHOLE_NAME "(?<name>[A-Za-z0-9][\\w.-]*+)"
#define VERSION "(?<version>\\d[\\w.+!]{0,60}?)"
#define WHOLE_VERSION "(?<version>\\d[\\w.+!~-]{0,60}+)"
#define FOLDER "(?:[^\\r\\n']*[\\\\/])?"
#define END "[ \\t]*+(?=\\r|$)"

/* At each place, the first row that matches counts. A row's words start a line, but a time or the like may
 * precede them. */
static const struct {
    const char *start;
    const char *rest;
    void (*read)(log_reader *r);
} lines[] = {
    {"Processing ", FOLDER NAME "-\\d[^\\s\\\\/]*\\.(?:whl|tar\\.\\w+|zip)\\b", on_fetched},
    {"Processing ", "(?:\\.|/|[A-Za-z]:\\\\)", on_folder},
    {"Obtaining file:", "", on_folder},
    {"Obtaining ", WHOLE_NAME " from \\w++\\+", on_fetched},
    {"Collecting ", "(?:\\w++\\+)?\\w++://", on_fetched},
    {"Collecting ", WHOLE_NAME "(?! environment)", on_fetched},
    {"Requirement already satisfied: ", WHOLE_NAME, on_fetched},
    {"(from ", "(?:[^\\s()]*->)?" WHOLE_NAME "(?:\\[[^\\]]*+\\])?==" WHOLE_VERSION "\\)", on_any_package},
    {"Installing build dependencies", "(?:: started| \\.\\.\\." END ")", on_requirements_start},
    {"Installing backend dependencies", "(?:: started| \\.\\.\\." END ")", on_requirements_start},
    {"Running command ", "[^\\r\\n]*(?:install|installing) (?:build|backend) dependencies",
     on_requirements_start},
    {"Installing build dependencies", "", on_requirements_done},
    {"Installing backend dependencies", "", on_requirements_done},
    {"Successfully installed ", "(?<rest>[^\\r\\n]*+)", on_installed},
    {"Building wheel for ", WHOLE_NAME " \\(", on_package_build},
    {"Building editable for ", WHOLE_NAME " \\(", on_package_build},
    {"Running setup.py ", "\\w++ for " WHOLE_NAME, on_package_build},
    {"Created wheel for ", WHOLE_NAME ": filename=[\\w.]++-" VERSION "-", on_any_package},
    {"Building wheel ", NAME "-" WHOLE_VERSION END, on_built_package},
    {"creating ", "'?" FOLDER "(?<name>[A-Za-z][\\w.]*+)-" VERSION "(?:\\.dist-info|-[^\\s'\\\\/]*\\.whl)",
     on_built_package},
    {"Successfully built ", FOLDER NAME "-" VERSION "(?:\\.tar\\.gz|-\\S*\\.whl)", on_built_package},
    {"Built wheel for ", "[^\\r\\n]*[\\\\/]" NAME "-" VERSION "-\\S*\\.whl", on_built_package},
    {"*** Created ", NAME "-" VERSION "-\\S*\\.whl", on_built_package},
    {"Finished processing dependencies for ", WHOLE_NAME "==" WHOLE_VERSION, on_built_package},
    {"running ", "(?:bdist_wheel|develop|build_ext)" END, on_backend},
    {"*** scikit-build-core ", WHOLE_VERSION, on_scikit_build},
    /* `build` */
    {"* Creating ", "(?:\\w++ )?isolated environment", on_isolated_build},
    {"* Installed build dependency versions:", "(?<rest>(?:\\s*?\\n[^\\n]{0,40}?- [\\w.-]++==\\S++)++)",
     on_build_packages},
    /* uv */
    {"Building ", WHOLE_NAME "(?:==" WHOLE_VERSION ")? (?:@ |\\(from )file:", on_local_package},
    {"Failed to build `", WHOLE_NAME " @ file:", on_folder},
    {"+ ", WHOLE_NAME "==" WHOLE_VERSION " \\(from file:", on_local_package},
    {"Building ", WHOLE_NAME "==\\d", on_fetched},
    {"Failed to build `", WHOLE_NAME "==\\d", on_fetched},
    {"Installing build requirement", "s?: (?<rest>[^\\r\\n]*+)", on_build_packages},
    /* Meson, CMake, autoconf and cargo */
    {"The Meson build system", "\\s*?\\n[^\\n]{0,40}?Version: " WHOLE_VERSION, on_meson},
    {"Project name: ", "(?<rest>[^\\r\\n]{1,60}+)", on_meson_name},
    {"Project version: ", "v?" WHOLE_VERSION END, on_meson_version},
    {"-- The C", "(?:XX)? compiler identification", on_configure},
    {"-- ", WHOLE_NAME " (?i:version):? v?" WHOLE_VERSION END, on_status},
    {"checking for ", "(?:gcc|a BSD-compatible install)\\.\\.\\.", on_configure},
    {"Performing ", "(?:configure|build) step for '", on_external_project},
    {"Compiling ", WHOLE_NAME " v" WHOLE_VERSION " \\((?<rest>(?:/|[A-Za-z]:\\\\)[^\\r\\n]*)\\)" END,
     on_crate},
    {"Checking ", WHOLE_NAME " v" WHOLE_VERSION " \\((?<rest>(?:/|[A-Za-z]:\\\\)[^\\r\\n]*)\\)" END,
     on_crate},
    {"--> ", "(?<rest>[\\w-][^\\r\\n:]*?)[\\\\/](?:src[\\\\/]|build\\.rs)", on_rust_file},
    /* PyTorch's summary */
    {"--  ", " ++TORCH_VERSION ++: " WHOLE_VERSION, on_torch_version},
    {"--  ", " ++(?<name>Build type) ++: (?<version>\\w++)", on_fact},
    {"--  ", " ++(?<name>CUDA|cuDNN|ROCM)(?: version|_VERSION) ++: (?<version>\\d[\\d.]*+)", on_fact},
};

/* Finds where any row may start. Meson puts "name|" before the lines of a subproject. */
static pattern *new_finder(void)
{
    buf source = {0};
    buf_puts(&source, "(?<!\\S)(?<!\\| )(?:");
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        buf_printf(&source, "%s\\Q%s\\E", i ? "|" : "", lines[i].start);
    }
    buf_putc(&source, ')');
    pattern *finder = pattern_new(buf_slice(&source), NULL);
    buf_free(&source);
    return finder;
}

void log_versions_read(log_versions *found, slice text, const char *own_name)
{
    enum { LONGEST_MATCH = 4096 };
    log_reader r = {.found = found, .memory = &found->facts.memory, .own_name = own_name};
    lazy_pattern rests[COUNT_OF(lines)] = {0};
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        rests[i].source = arena_printf(r.memory, "\\A%s", lines[i].rest);
    }

    pattern *finder = new_finder();
    for (pattern_match match = {0}; pattern_find(finder, text, match.end, &match);) {
        for (size_t i = 0; i < COUNT_OF(lines); i++) {
            slice rest = slice_head(slice_from(text, match.start), LONGEST_MATCH);
            if (slice_take(&rest, lines[i].start) && lazy_find(&rests[i], rest, NULL)) {
                r.name = pattern_group(rests[i].compiled, rest, "name");
                r.version = pattern_group(rests[i].compiled, rest, "version");
                r.rest = pattern_group(rests[i].compiled, rest, "rest");
                lines[i].read(&r);
                break;
            }
        }
    }

    pattern_free(finder);
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        pattern_free(rests[i].compiled);
    }
    variables_free(&r.foreign);
}

void log_versions_free(log_versions *found)
{
    variables_free(&found->packages);
    variables_free(&found->facts);
}
