/* Which packages a project needs, and which are installed. */
#include "core/checks/python/python.h"

#include "core/base/chars.h"
#include "core/base/path.h"
#include "core/checks/toolchain/gather.h"
#include "core/formats/toml.h"
#include "core/text/pattern.h"

const char *package_name(arena *memory, slice text)
{
    buf name = {0};
    text = slice_trim(text);
    for (size_t i = 0; i < text.size; i++) {
        const char c = text.data[i];
        if (ascii_is_alphanumeric(c)) {
            buf_putc(&name, (char)(c | 0x20));
        } else if (c != '-' && c != '_' && c != '.') {
            break;
        } else if (!slice_ends(buf_slice(&name), "-")) {
            buf_putc(&name, '-');
        }
    }
    return slice_of(arena_take_buf(memory, &name)).data;
}

bool package_concerns_torch(const char *name, bool is_conda)
{
    return text_mentions(name, "torch|numpy|triton|optree|"
                               "cuda-cudart|cuda-cupti|cuda-libraries|cuda-opencl|cuda-nvrtc|cuda-runtime|"
                               "cublas|cudnn|cufft|curand|cusolver|cusparse|nccl|nvjitlink|nvtx|"
                               "dpcpp-cpp-rt|intel-|mkl|tbb|impi-|oneccl|tcmlib") ||
           words_include("umf", slice_of(name)) ||
           text_mentions(name, is_conda ? "cudatoolkit|magma" : "mypy|flake8|onnx");
}

slice package_field(slice metadata, const char *field)
{
    /* The description follows the first empty line. */
    for (slice line; (line = slice_trim(slice_split(&metadata, '\n'))).size || metadata.size;) {
        if (!line.size && !slice_starts(metadata, " ")) {
            break;
        }
        if (slice_equal_folded(slice_split(&line, ':'), slice_of(field))) {
            return slice_trim(line);
        }
    }
    return slice_of("");
}

/* ---- What a project needs ---- */

static void require(variables *names, slice requirement)
{
    const char *name = package_name(&names->memory, requirement);
    if (name[0]) {
        variables_set(names, slice_of(name), slice_of(""));
    }
}

/* Without a list of requirements, setup.py needs what it imports. */
static void require_imports(variables *names, slice script)
{
    pattern *import = pattern_new(slice_of("^[ \\t]*+(?:import|from) ++(?<name>\\w++)"), NULL);
    for (pattern_match match = {0}; pattern_find(import, script, match.end, &match);) {
        const slice name = pattern_group(import, script, "name");
        require(names, slice_is(name, "skbuild") ? slice_of("scikit-build") : name);
    }
    pattern_free(import);
}

void packages_required(const char *dir, variables *names)
{
    /* Backends that go by another name, and what a backend asks for by itself. */
    static const named_value backends[] = {{"mesonpy", "meson-python meson"},
                                           {"poetry", "poetry-core"},
                                           {"pdm", "pdm-backend"},
                                           {"setuptools", "wheel"}};
    arena memory = {0};
    const slice project = disk_text(&memory, dir, "pyproject.toml");
    slice list = toml_value(project, "build-system.requires");
    slice backend = toml_string(project, "build-system.build-backend");
    if (!backend.size && disk_is_here(dir, "setup.py")) {
        backend = slice_of("setuptools");
    }

    require(names, slice_split(&backend, '.'));
    if (!list.size) {
        require_imports(names, disk_text(&memory, dir, "setup.py"));
    }
    for (slice one; toml_next_string(&list, &one);) {
        require(names, one);
    }
    for (size_t i = 0; i < COUNT_OF(backends); i++) {
        for (slice more = slice_of(backends[i].value); more.size && variables_get(names, backends[i].name);) {
            require(names, slice_word(&more));
        }
    }
    arena_free(&memory);
}

/* ---- What is installed ---- */

typedef struct {
    arena memory;
    bool (*wanted)(const void *context, const char *name);
    const void *context;
    const char *const *folders;
    size_t index; /* of the folder that is being read */
    variables *packages;
} package_search;

/* `path` ends in NAME-VERSION.dist-info or the like. A version is often missing from that, or is escaped. */
static slice version_at(package_search *search, const char *path)
{
    enum { HEAD_BYTES = 4096 };
    static const char *const files[] = {"METADATA", "PKG-INFO", "EGG-INFO/PKG-INFO", NULL};
    buf head = {0};
    for (size_t i = 0; i < COUNT_OF(files) && !head.size; i++) {
        os_read_part(files[i] ? join_path(&search->memory, path, files[i]) : path, 0, HEAD_BYTES, &head);
    }
    const slice stated = package_field(slice_of(arena_take_buf(&search->memory, &head)), "Version");

    slice name = path_base(slice_of(path));
    name.size = slice_find_last(name, '.');
    slice_split(&name, '-');
    return stated.size ? stated : slice_split(&name, '-');
}

/* Code without metadata in an earlier folder is what Python imports, and its version is not known. */
static bool is_shadowed(package_search *search, slice name)
{
    const char *file = arena_printf(&search->memory, "%.*s/__init__.py", (int)name.size, name.data);
    for (size_t i = 0; i < search->index; i++) {
        if (disk_is_here(search->folders[i], file)) {
            return true;
        }
    }
    return false;
}

static void add_package(package_search *search, const char *path)
{
    slice base = path_base(slice_of(path));
    base.size = slice_find_last(base, '.');
    base = slice_split(&base, '-');
    const char *name = package_name(&search->memory, base);
    if (!variables_get(search->packages, name) && search->wanted(search->context, name)) {
        const slice version = version_at(search, path);
        if (version.size && ascii_is_digit(version.data[0]) && !is_shadowed(search, base)) {
            variables_set(search->packages, slice_of(name), version);
        }
    }
}

typedef struct {
    const char *path;
    int64_t written_ns;
} metadata_entry;

static int compare_newest_first(const void *a, const void *b)
{
    const metadata_entry *first = a;
    const metadata_entry *second = b;
    if (first->written_ns == second->written_ns) {
        return strcmp(first->path, second->path);
    }
    return first->written_ns > second->written_ns ? -1 : 1;
}

/* An upgrade that went wrong leaves the old version's metadata beside the new. */
static void add_folder(package_search *search, const char *dir, bool follows_links)
{
    VEC(metadata_entry) entries = {0};
    os_name_list names = os_is_remote(dir) ? (os_name_list){0} : os_list_dir(dir);
    for (size_t i = 0; i < names.count; i++) {
        const slice name = slice_of(names.items[i]);
        os_file_info info;
        if ((slice_ends(name, ".dist-info") || slice_ends(name, ".egg-info") ||
             (follows_links && slice_ends(name, ".egg-link"))) &&
            os_stat_in(dir, name.data, &info)) {
            VEC_PUSH(&entries, ((metadata_entry){join_path(&search->memory, dir, name.data), info.mtime_ns}));
        }
    }
    if (entries.count) {
        qsort(entries.items, entries.count, sizeof *entries.items, compare_newest_first);
    }

    for (size_t i = 0; i < entries.count; i++) {
        const char *path = entries.items[i].path;
        if (!slice_ends(slice_of(path), ".egg-link")) {
            add_package(search, path);
            continue;
        }
        slice link = disk_text(&search->memory, dir, path);
        const char *target = arena_copy(&search->memory, slice_trim(slice_split(&link, '\n')));
        if (target[0] && !os_is_remote(target)) {
            add_folder(search, join_path(&search->memory, dir, target), false);
        }
    }
    VEC_FREE(&entries);
    os_name_list_free(&names);
}

void packages_installed(const char *const *folders, bool (*wanted)(const void *context, const char *name),
                        const void *context, variables *packages)
{
    package_search search = {.wanted = wanted, .context = context, .folders = folders, .packages = packages};
    for (; folders[search.index]; search.index++) {
        const char *folder = folders[search.index];
        if (os_is_remote(folder)) {
            continue;
        }
        if (slice_ends(slice_of(folder), ".egg")) {
            add_package(&search, folder);
        } else {
            add_folder(&search, folder, true);
        }
    }
    arena_free(&search.memory);
}
