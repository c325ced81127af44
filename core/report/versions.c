/* Versions, laid out as torch's collect_env has them, since that is what PyTorch's maintainers ask for. */
#include "core/report/writer.h"

#include "core/text/text.h"

#include <string.h>

#define NOT_COLLECTED "Could not collect"

/* A label of collect_env's, and ours for the same fact. A NULL label separates two groups. */
typedef struct {
    const char *label;
    const char *key;
    bool is_torch_only;
} version_row;

static const version_row layout[] = {
    {"PyTorch version", "pip:torch", true},
    {"Is debug build", NULL, true},
    {"CUDA used to build PyTorch", NULL, true},
    {"ROCM used to build PyTorch", NULL, true},
    {NULL, NULL, true},
    {"OS", "OS", false},
    {"GCC version", "GCC", false},
    {"Clang version", "Clang", false},
    {"CMake version", "CMake", false},
    {"Libc version", "Libc", false},
    {NULL, NULL, false},
    {"Python version", "Python", false},
    {"Python platform", "Python platform", false},
    {"Is CUDA available", NULL, true},
    {"Is XPU available", NULL, true},
    {NULL, NULL, false},
    {"MSVC version", "MSVC", false},
    {"Shell architecture", "Shell architecture", false},
    {"icx version", "icx", false},
    {"ocloc version", "ocloc", false},
    {"Level Zero version", "Level Zero", false},
    {"Ninja version", "Ninja", false},
};

static bool is_laid_out(const char *key)
{
    for (size_t i = 0; i < COUNT_OF(layout); i++) {
        if (layout[i].key && strcmp(key, layout[i].key) == 0) {
            return true;
        }
    }
    return strcmp(key, "CPU") == 0 || slice_starts(slice_of(key), "pip:");
}

static void end_group(buf *out)
{
    buf_puts(out, out->size && !slice_ends(buf_slice(out), "\n\n") ? "\n" : "");
}

/* The forms' readers expect every line. Elsewhere a tool that is absent is only noise. */
static void add_versions(const writer *w, buf *out)
{
    const variables *known = &w->versions;
    const bool is_full = w->form != TEMPLATE_GENERIC;
    buf_puts(out, is_full ? "Collecting environment information...\n" : "");
    for (size_t i = 0; i < COUNT_OF(layout); i++) {
        const char *value = layout[i].key ? variables_get(known, layout[i].key) : NULL;
        if (!layout[i].label) {
            end_group(out);
        } else if (is_full || (value && !layout[i].is_torch_only)) {
            const char *absent = layout[i].is_torch_only ? "N/A" : NOT_COLLECTED;
            buf_printf(out, "%s: %s\n", layout[i].label, value ? value : absent);
        }
    }
    for (size_t i = 0; i < known->list.count; i++) {
        if (!is_laid_out(known->list.items[i].name)) {
            buf_printf(out, "%s: %s\n", known->list.items[i].name, known->list.items[i].value);
        }
    }

    const char *cpu = variables_get(known, "CPU");
    if (cpu || is_full) {
        end_group(out);
        buf_printf(out, "CPU:\n%s\n", cpu ? cpu : NOT_COLLECTED);
    }

    buf libraries = {0};
    for (size_t i = 0; i < known->list.count; i++) {
        slice name = slice_of(known->list.items[i].name);
        if (slice_take(&name, "pip:")) {
            buf_printf(&libraries, "[pip3] %s==%s\n", name.data, known->list.items[i].value);
        }
    }
    if (libraries.size || is_full) {
        end_group(out);
        buf_printf(out, "Versions of relevant libraries:\n%s",
                   libraries.size ? libraries.data : "[pip3] " NOT_COLLECTED "\n");
    }
    buf_free(&libraries);
}

/* The lines in which tools announce themselves. Of a path, only the part that tells a version. */
static void add_versions_in_log(const run *r, buf *out)
{
    enum { SEARCHED = 4 * 1024 * 1024, MOST_LINES = 30 };
    pattern *banners = pattern_new_search(
        slice_of("(?:The \\w+ compiler identification is|Microsoft \\(R\\) [^\\n]{1,60} [Vv]ersion|"
                 "Intel\\(R\\) oneAPI DPC|Visual Studio \\d+ Developer|Building for: Visual Studio|"
                 "MSBuild version|Selecting Windows SDK version|Cuda compilation tools, release|"
                 "\\b(?:cmake|CMake|gcc|GCC|clang|Clang|ninja|Ninja|Python|PyTorch|Libc) version ?:? +\\d|"
                 "^OS: |^\\[pip3\\] |Building wheel torch-)[^\\r\\n]{0,160}+(?=\\s)|"
                 "\\bMSVC[\\\\/]++14\\.[\\d.]++(?:[\\\\/]++bin[\\\\/]++(?i:host)\\w++[\\\\/]++\\w++)?|"
                 "\\bone(?i:api)[\\\\/]++compiler[\\\\/]++20[\\d.]++"),
        NULL);

    const log_source log = run_output(r);
    buf room = {0};
    buf plain = {0};
    const slice text = text_strip(source_read(&log, 0, SEARCHED, &room), log.charset, &plain);
    size_t count = 0;
    for (pattern_match match = {0}; count < MOST_LINES && pattern_find(banners, text, match.end, &match);) {
        const slice line = slice_trim((slice){text.data + match.start, match.end - match.start});
        if (slice_find(buf_slice(out), line) == SLICE_NOT_FOUND) {
            buf_add(out, line);
            buf_putc(out, '\n');
            count++;
        }
    }
    buf_free(&plain);
    buf_free(&room);
    pattern_free(banners);
}

void write_versions(writer *w)
{
    buf lines = {0};
    document_start_part(w->doc, "Versions", PRIORITY_VERSIONS);
    if (w->run->dir) {
        add_versions(w, &lines);
    } else {
        add_versions_in_log(w->run, &lines);
    }

    if (!w->run->dir) {
        document_paragraph(w->doc, NULL, lines.size ? "The log shows these:" : "The log shows none.");
    } else if (!lines.size) {
        document_paragraph(w->doc, NULL, "None were recorded.");
    } else if (w->form != TEMPLATE_GENERIC) {
        document_paragraph(
            w->doc, NULL,
            "Collected during the build, without importing torch. Values that only torch knows "
            "are N/A, and the PyTorch version is that of the installed package.");
    }
    if (lines.size) {
        document_block(w->doc, "text", slice_trim(buf_slice(&lines)), KEEP_START);
    }
    buf_free(&lines);
}

static const char *installed_version(const writer *w, const char *package)
{
    for (size_t i = 0; i < w->versions.list.count; i++) {
        const slice name = slice_of(w->versions.list.items[i].name);
        /* Triton also goes by pytorch-triton-xpu and the like. */
        if (strcmp(package, "torch") == 0 ? slice_is(name, "pip:torch")
                                          : slice_starts(name, "pip:") && slice_has(name, package)) {
            return w->versions.list.items[i].value;
        }
    }
    return NULL;
}

static const char *relation_to_commit(slice version, const char *commit)
{
    enum { SHORTEST_HASH = 7 };
    const slice hash = slice_head(slice_of(commit), SHORTEST_HASH);
    if (hash.size == SHORTEST_HASH && slice_find(version, hash) != SLICE_NOT_FOUND) {
        return "That names the pinned commit, but it may lack later changes to the tree.";
    }
    if (slice_has(version, "+")) {
        return "It is not from the pinned tree, so the commit here does not describe it.";
    }
    return "It is probably not from the pinned tree, so the commit here may not describe it.";
}

void write_installed_package(writer *w)
{
    static const char *const packages[][2] = {{"torch", "torch"}, {"triton", "Triton"}};
    document *d = w->doc;
    for (size_t i = 0; i < COUNT_OF(packages) && w->root && w->pin.commit; i++) {
        const char *folder =
            arena_printf(&d->memory, "(?:site|dist)-packages[\\\\/]++%s[\\\\/]", packages[i][0]);
        const char *version = installed_version(w, packages[i][0]);
        if (text_matches(w->root->context, folder) || text_matches(w->root->command, folder) ||
            (!w->root->step_name && text_matches(w->log_end, folder))) {
            document_paragraph(d, "Note:", "The %s in this failure is an installed package%s%s. %s",
                               packages[i][1], version ? ", version " : "", as_code(d, version),
                               relation_to_commit(slice_of(version), w->pin.commit));
        }
    }
}
