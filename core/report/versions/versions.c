/* Versions, laid out as torch's collect_env has them, since that is what PyTorch's maintainers ask for. */
#include "core/report/writer.h"

#include "core/base/chars.h"
#include "core/checks/python/python.h"
#include "core/checks/toolchain/compare.h"
#include "core/report/versions/isolation.h"
#include "core/report/versions/log_versions.h"
#include "core/text/text.h"

#include <string.h>

/* A label of collect_env's, and our key for the same fact. A NULL label separates two groups. */
static const named_value layout[] = {
    {"PyTorch version", "torch:version"},
    {"Is debug build", "torch:debug"},
    {"CUDA used to build PyTorch", "torch:cuda"},
    {"ROCM used to build PyTorch", "torch:hip"},
    {"Project", "Project"},
    {NULL, NULL},
    {"OS", "OS"},
    {"GCC version", "GCC"},
    {"Clang version", "Clang"},
    {"CMake version", "CMake"},
    {"Libc version", "Libc"},
    {NULL, NULL},
    {"Python version", "Python"},
    {"Python platform", "Python platform"},
    {"cuDNN version", "torch:cudnn"},
    {"XPU used to build PyTorch", "torch:xpu"},
    {NULL, NULL},
    {"MSVC version", "MSVC"},
    {"Shell architecture", "Shell architecture"},
};

/* What the record and the log say together. */
typedef struct {
    writer *w;
    log_versions log;
    variables rows; /* by our keys */
    const char *name;
    const char *version;
    bool is_isolated;
} version_list;

static const cJSON *stored(const version_list *v, const char *key)
{
    return json_get(v->w->run->documents[DOCUMENT_REPORT].json, key);
}

static void set(version_list *v, const char *key, const char *value)
{
    if (value) {
        variables_set(&v->rows, slice_of(key), slice_of(value));
    }
}

/* A build says what it is at its start, and names its wheel at its end. */
static slice searched_text(const run *r, buf *text)
{
    enum { HEAD = 4 * 1024 * 1024, TAIL = 256 * 1024 };
    const log_source log = run_output(r);
    buf room = {0};
    buf plain = {0};
    text_add_with_plain_spaces(text, text_strip(source_read(&log, 0, HEAD, &room), log.charset, &plain));
    if (log.size > HEAD) {
        buf_clear(&plain);
        buf_putc(text, '\n');
        text_add_with_plain_spaces(
            text,
            text_strip(source_read(&log, MAX_OF(HEAD, log.size - TAIL), TAIL, &room), log.charset, &plain));
    }
    buf_free(&plain);
    buf_free(&room);
    return buf_slice(text);
}

static void read_project(version_list *v)
{
    const cJSON *project = stored(v, "project");
    buf text = {0};
    v->name = json_text(project, "name");
    v->version = json_text(project, "version");
    log_versions_read(&v->log, searched_text(v->w->run, &text), v->name);

    /* PyTorch's summary leaves out the "a0" that its tree has. */
    const slice logged = slice_of(v->log.version);
    const bool says_less = slice_starts(slice_of(v->version), logged.data) &&
                           slice_starts(slice_from(slice_of(v->version), logged.size), "a");
    if (logged.size && !says_less) {
        v->name = v->log.name;
        v->version = v->log.version;
    }
    v->is_isolated = v->log.is_isolated || stored(v, "isolated") || json_flag(project, "is_isolated") ||
                     (v->w->run->dir && text_matches(v->w->log_end, ISOLATED_FOLDER));
    buf_free(&text);
}

static void version_list_free(version_list *v)
{
    log_versions_free(&v->log);
    variables_free(&v->rows);
}

/* Whether PyTorch is the project itself, and not a package that is installed. */
static bool builds_torch(const version_list *v)
{
    const writer *w = v->w;
    const bool is_installed = variables_get(&w->versions, "pip:torch");
    if (!v->name) {
        return w->form == TEMPLATE_PYTORCH && v->version && !is_installed;
    }
    return words_include("torch pytorch", slice_of(v->name)) && !(is_installed && is_in_failure(w, "torch"));
}

static void set_torch_rows(version_list *v)
{
    const variables *known = &v->w->versions;
    if (!builds_torch(v)) {
        set(v, "torch:version", variables_get(known, "pip:torch"));
        for (size_t i = 0; i < known->list.count; i++) {
            if (slice_starts(slice_of(known->list.items[i].name), "torch:")) {
                set(v, known->list.items[i].name, known->list.items[i].value);
            }
        }
        return;
    }

    const char *type = variables_get(&v->log.facts, "Build type");
    type = type ? type : json_text(stored(v, "project"), "build_type");
    if (type) {
        set(v, "torch:debug", words_include("Debug", slice_of(type)) ? "True" : "False");
    }
    set(v, "torch:version", v->version);
    set(v, "torch:cuda", variables_get(&v->log.facts, "CUDA"));
    set(v, "torch:cudnn", variables_get(&v->log.facts, "cuDNN"));
    set(v, "torch:hip", variables_get(&v->log.facts, "ROCM"));
}

static const char *project_of(const version_list *v)
{
    if (!v->version) {
        return NULL;
    }
    return v->name ? arena_printf(&v->w->doc->memory, "%s %s", v->name, v->version) : v->version;
}

const char *project_and_version(writer *w)
{
    version_list v = {.w = w};
    read_project(&v);
    const char *text = arena_strdup(&w->doc->memory, project_of(&v));
    version_list_free(&v);
    return text;
}

static bool is_package(const char *key)
{
    return text_starts_with_any(slice_of(key), "pip:|conda:|torch:");
}

/* "C compiler" and the like are "PATH (VERSION)". One that has a row under its own name only adds its path
 * there. */
static void set_compiler_row(version_list *v, named_value compiler)
{
    const variables *known = &v->w->versions;
    const slice whole = slice_of(compiler.value);
    for (slice names = slice_of(
             "dpclang icc nvc nvcc hipcc ifx ifort flang gfortran nvfortran rustc icx MSVC Clang GCC");
         names.size;) {
        const char *family = arena_copy(&v->rows.memory, slice_word(&names));
        const char *version = variables_get(known, family);
        slice words = slice_of(version);
        const slice number = slice_word(&words);
        const size_t at = slice_find(
            whole, slice_of(arena_printf(&v->rows.memory, " (%.*s", (int)number.size, number.data)));
        if (version && at != SLICE_NOT_FOUND) {
            const char *row = variables_get(&v->rows, family);
            const char *path = arena_copy(&v->rows.memory, slice_head(whole, at));
            const bool has_paths = strcmp(row, version) != 0;
            if (!has_paths) {
                set(v, family, arena_printf(&v->rows.memory, "%s (%s)", row, path));
            } else if (!slice_has(slice_of(row), path)) {
                set(v, family, arena_printf(&v->rows.memory, "%.*s, %s)", (int)strlen(row) - 1, row, path));
            }
            return;
        }
    }
    set(v, compiler.name, compiler.value);
}

static void set_rows(version_list *v)
{
    const variables *known = &v->w->versions;
    const bool is_torch_form = v->w->form != TEMPLATE_GENERIC;
    if (is_torch_form) {
        set_torch_rows(v);
    }
    if (!is_torch_form || !builds_torch(v)) {
        set(v, "Project", project_of(v));
    }
    for (size_t i = 0; i < known->list.count; i++) {
        const named_value one = known->list.items[i];
        if (!is_package(one.name) && !slice_ends(slice_of(one.name), " compiler")) {
            set(v, one.name, one.value);
        }
    }
    for (size_t i = 0; i < known->list.count; i++) {
        if (slice_ends(slice_of(known->list.items[i].name), " compiler")) {
            set_compiler_row(v, known->list.items[i]);
        }
    }
    set(v, "Meson", variables_get(&v->log.facts, "Meson"));
}

static void end_group(buf *out)
{
    buf_puts(out, out->size && !slice_ends(buf_slice(out), "\n\n") ? "\n" : "");
}

static bool is_laid_out(const char *key)
{
    for (size_t i = 0; i < COUNT_OF(layout); i++) {
        if (layout[i].value && strcmp(key, layout[i].value) == 0) {
            return true;
        }
    }
    return strcmp(key, "CPU") == 0;
}

static void add_rows(const version_list *v, buf *out)
{
    for (size_t i = 0; i < COUNT_OF(layout); i++) {
        if (!layout[i].name) {
            end_group(out);
        } else if (variables_get(&v->rows, layout[i].value)) {
            buf_printf(out, "%s: %s\n", layout[i].name, variables_get(&v->rows, layout[i].value));
        }
    }
    for (size_t i = 0; i < v->rows.list.count; i++) {
        const named_value one = v->rows.list.items[i];
        if (!is_laid_out(one.name)) {
            buf_printf(out, "%s%s: %s\n", one.name, ascii_is_digit(one.value[0]) ? " version" : "",
                       one.value);
        }
    }
    if (variables_get(&v->rows, "CPU")) {
        end_group(out);
        buf_printf(out, "CPU:\n%s\n", variables_get(&v->rows, "CPU"));
    }
}

/* ---- Packages ---- */

static bool is_required(const version_list *v, const char *name)
{
    for (const cJSON *item = json_first(json_get(stored(v, "project"), "requires")); item;
         item = item->next) {
        if (slice_is(slice_of(cJSON_GetStringValue(item)), name)) {
            return true;
        }
    }
    return false;
}

/* Of the environment that the build was started in. Under isolation, its build requirements did not run. */
static bool shows_installed(const version_list *v, const char *name, bool is_conda)
{
    const writer *w = v->w;
    if (w->form != TEMPLATE_GENERIC && package_concerns_torch(name, is_conda)) {
        return !v->is_isolated || !is_required(v, name);
    }
    if (v->is_isolated) {
        return false;
    }
    if (is_conda) {
        return is_required(v, name) &&
               !variables_get(&w->versions, arena_printf(&w->doc->memory, "pip:%s", name));
    }
    return is_required(v, name) || is_in_failure(w, name);
}

static void add_package_list(variables *packages, const char *tag, const char *separator, buf *out)
{
    variables_sort(packages, compare_names);
    for (size_t i = 0; i < packages->list.count; i++) {
        const named_value one = packages->list.items[i];
        buf_printf(out, "[%s] %s%s%s\n", tag, one.name, separator, one.value);
    }
}

/* A tool that ran has a row of its own, and one that did not run needs none. */
static void set_package(variables *packages, const char *name, const char *version)
{
    if (!words_include("cmake ninja meson", slice_of(name))) {
        variables_set(packages, slice_of(name), slice_of(version));
    }
}

static void add_packages(version_list *v, buf *out)
{
    const variables *known = &v->w->versions;
    variables pip = {0};
    variables conda = {0};
    for (size_t i = 0; i < known->list.count; i++) {
        slice name = slice_of(known->list.items[i].name);
        const bool is_conda = slice_take(&name, "conda:");
        if ((is_conda || slice_take(&name, "pip:")) && shows_installed(v, name.data, is_conda)) {
            set_package(is_conda ? &conda : &pip, name.data, known->list.items[i].value);
        }
    }

    /* The folder may also have been a dependency's, so only the project's own requirements count. */
    const cJSON *isolated = stored(v, "isolated");
    for (const cJSON *item = isolated ? isolated->child : NULL; item; item = item->next) {
        if (item->string && cJSON_IsString(item) && is_required(v, item->string)) {
            set_package(&pip, item->string, item->valuestring);
        }
    }
    for (size_t i = 0; i < v->log.packages.list.count; i++) {
        const named_value one = v->log.packages.list.items[i];
        set_package(&pip, one.name, one.value);
    }

    if (pip.list.count || conda.list.count) {
        end_group(out);
        buf_puts(out, "Versions of relevant libraries:\n");
        add_package_list(&pip, "pip3", "==", out);
        add_package_list(&conda, "conda", " ", out);
    }
    variables_free(&pip);
    variables_free(&conda);
}

/* The lines in which tools announce themselves. Of a path, only the part that tells a version. */
void add_versions_in_log(const run *r, buf *out)
{
    enum { MOST_LINES = 30 };
    pattern *banners = pattern_new_search(
        slice_of("(?:The \\w+ compiler identification is|Microsoft \\(R\\) [^\\n]{1,60} [Vv]ersion|"
                 "Intel\\(R\\) oneAPI DPC|Visual Studio \\d+ Developer|Building for: Visual Studio|"
                 "MSBuild version|Selecting Windows SDK version|Cuda compilation tools, release|"
                 "\\b(?:cmake|CMake|gcc|GCC|clang|Clang|ninja|Ninja|Python|PyTorch|Libc) version ?:? +\\d|"
                 "(?<!\\| )\\b(?:C|C\\+\\+|Fortran|Rust) compiler for the host machine: |\\brustc 1\\.\\d|"
                 "^OS: |^\\[(?:pip3|conda)\\] )[^\\r\\n]{0,160}+(?=\\s)|"
                 "\\bMSVC[\\\\/]++14\\.[\\d.]++(?:[\\\\/]++bin[\\\\/]++(?i:host)\\w++[\\\\/]++\\w++)?|"
                 "\\bone(?i:api)[\\\\/]++compiler[\\\\/]++20[\\d.]++"),
        NULL);

    buf room = {0};
    const slice text = searched_text(r, &room);
    size_t count = 0;
    for (pattern_match match = {0}; count < MOST_LINES && pattern_find(banners, text, match.end, &match);) {
        const slice line = slice_trim((slice){text.data + match.start, match.end - match.start});
        /* One compiler has a line for each language. */
        const char *common = slice_has(line, " for the host machine") ? " (" : " compiler identification is";
        const size_t start = slice_find(line, slice_of(common));
        slice same = start == SLICE_NOT_FOUND ? line : slice_from(line, start);
        same = slice_split(&same, '"');
        if (slice_find(buf_slice(out), same) == SLICE_NOT_FOUND &&
            !text_has_any(line, "Could not collect|No relevant packages|is unknown")) {
            buf_add(out, line);
            buf_putc(out, '\n');
            count++;
        }
    }
    buf_free(&room);
    pattern_free(banners);
}

static void write_introduction(const version_list *v, bool has_lines)
{
    const writer *w = v->w;
    if (!w->run->dir) {
        document_paragraph(w->doc, NULL, has_lines ? "The log shows these:" : "The log shows none.");
    } else if (!has_lines) {
        document_paragraph(w->doc, NULL, "None were recorded.");
    } else if (w->form != TEMPLATE_GENERIC) {
        document_paragraph(w->doc, NULL, "Collected during the build, without importing torch.%s",
                           variables_get(&v->rows, "torch:version") && !builds_torch(v)
                               ? " The PyTorch version is that of the installed package."
                               : "");
    }

    if (v->is_isolated && has_lines) {
        const bool is_known = v->log.packages.list.count || cJSON_GetArraySize(stored(v, "isolated"));
        document_paragraph(
            w->doc, NULL, "The build requirements were installed in an isolated environment%s.",
            is_known ? ", and their versions are from there" : ", and their versions are not known");
    }
}

void write_versions(writer *w)
{
    version_list v = {.w = w};
    buf lines = {0};
    read_project(&v);
    set_rows(&v);
    if (w->run->dir && w->form != TEMPLATE_GENERIC && v.rows.list.count) {
        buf_puts(&lines, "Collecting environment information...\n");
    }
    add_rows(&v, &lines);
    if (!w->run->dir) {
        add_versions_in_log(w->run, &lines);
    }
    add_packages(&v, &lines);

    document_start_part(w->doc, "Versions", PRIORITY_VERSIONS);
    write_introduction(&v, lines.size > 0);
    if (lines.size) {
        document_block(w->doc, "text", slice_trim(buf_slice(&lines)), KEEP_START);
    }
    buf_free(&lines);
    version_list_free(&v);
}
