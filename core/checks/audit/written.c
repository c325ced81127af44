/* Finds the wheels that a run wrote, and audits them once it has ended. */
#include "core/checks/audit/audit.h"

#include "core/base/path.h"
#include "core/checks/toolchain/gather.h"
#include "core/run/environment.h"
#include "core/text/text.h"

#include <string.h>

/* Every run pays for the search, so it goes far only if the output mentions a wheel. */
enum { FOLDERS_ALWAYS = 200, FOLDERS_IF_MENTIONED = 20 * 1000, DEEPEST = 8, SEARCH_MS = 5000 };
enum { LOG_TAIL_BYTES = 4 * 1024 * 1024, LONGEST_LINE = 4096, MOST_NAMED = 1000, MOST_WHEELS = 100 };

typedef struct {
    const char *path;
    uint32_t levels; /* below it, that are searched too */
} folder;

typedef struct {
    const run *run;
    int64_t since_ns;
    int64_t until_ns;
    const variables *env;
    bool is_mentioned;
    bool has_installer;
    VEC(folder) folders;
    map seen; /* folders, and wheels */
    os_name_list wheels;
    size_t installed_count;
    arena memory;
} wheel_search;

static bool is_new(wheel_search *s, uint64_t key)
{
    const bool was_seen = map_get(&s->seen, key) != NO_INDEX;
    map_put(&s->seen, key, 0);
    return !was_seen;
}

/* `name` may be absolute. */
static void add_folder(wheel_search *s, const char *parent, slice name, uint32_t levels)
{
    char *own = slice_copy(name);
    char *path = parent ? path_join(parent, own) : NULL;
    os_file_info info;
    const bool is_local =
        path && !os_is_remote(own) && (!os_is_remote(parent) || os_is_remote(s->run->meta.cwd));
    if (is_local && os_identify(path, &info) && info.is_dir) {
        /* The time tells apart the folders of different disks. Some file systems give no identity. */
        const uint64_t key =
            info.identity ? info.identity + (uint64_t)info.mtime_ns : slice_hash(slice_of(path));
        if (is_new(s, key * 2 + (levels > 0))) {
            VEC_PUSH(&s->folders, ((folder){arena_strdup(&s->memory, path), levels}));
        }
    }
    free(path);
    free(own);
}

/* An option's value, as in `-w out`, `-wout` and `--outdir=out`; also within the script of `sh -c`. */
static void add_argument_folders(wheel_search *s)
{
    const run_meta *meta = &s->run->meta;
    s->has_installer |= slice_starts(path_program(slice_of(meta->argv[0])), "pip");
    for (size_t i = 1; meta->argv[i] && i < MOST_NAMED; i++) {
        slice rest = slice_of(meta->argv[i]);
        s->is_mentioned |= slice_has(rest, "wheel");
        s->has_installer |= slice_has(rest, "pip") || slice_is(rest, "sync");
        for (slice word = rest; word.size && s->folders.count < MOST_NAMED; word = slice_word(&rest)) {
            if (slice_starts(word, "--")) {
                slice_split(&word, '=');
            }
            add_folder(s, meta->cwd, slice_starts(word, "-") ? slice_from(word, 2) : word, 0);
            add_folder(s, meta->cwd, path_base(word).size < word.size ? path_folder(word) : word, 0);
        }
    }
}

/* The path before ".whl" may hold spaces, so each place where it could start is tried. */
static void add_line_folders(wheel_search *s, slice line)
{
    const size_t ending = slice_find(line, slice_of(".whl"));
    if (ending != SLICE_NOT_FOUND) {
        line = path_folder(slice_head(line, ending));
        s->is_mentioned = true;
    }
    for (size_t i = 0; i < line.size; i++) {
        if (i == 0 || strchr(" '\"=", line.data[i - 1])) {
            add_folder(s, s->run->meta.cwd, slice_from(line, i), 0);
        }
    }
}

static void add_logged_folders(wheel_search *s)
{
    const log_source log = run_output(s->run);
    buf tail = {0};
    buf room = {0};
    size_t lines = 0;
    slice rest = source_read(&log, log.size - MIN_OF(log.size, LOG_TAIL_BYTES), LOG_TAIL_BYTES, &tail);

    while (rest.size && lines < MOST_NAMED) {
        const slice line = slice_trim(slice_split(&rest, '\n'));
        s->has_installer |= text_has_any(line, "Successfully installed |pip install ");
        if (line.size < LONGEST_LINE && text_has_any(line, ".whl|Stored in directory: |Building wheel on ")) {
            add_line_folders(s, text_strip(line, log.charset, &room));
            lines++;
        }
    }
    buf_free(&room);
    buf_free(&tail);
}

static bool is_written_in_run(const wheel_search *s, const char *dir, const char *name, os_file_info *info)
{
    return os_stat_in(dir, name, info) && !info->is_dir && !info->is_stream &&
           info->mtime_ns >= s->since_ns && info->mtime_ns <= s->until_ns;
}

/* Most names with an extension are files, and asking about each would take long. */
static bool may_hold_wheels(slice name)
{
    const slice extension = slice_from(name, slice_find_last(name, '.'));
    const bool is_file = extension.size > 1 && extension.size <= 6 && extension.data[1] > '9';
    return !is_file && !slice_starts(name, ".") &&
           !words_include("CMakeFiles node_modules site-packages __pycache__", name);
}

static void search_folders(wheel_search *s)
{
    const size_t most = s->folders.count + (s->is_mentioned ? FOLDERS_IF_MENTIONED : FOLDERS_ALWAYS);
    const int64_t deadline = os_now_ms() + SEARCH_MS;
    size_t asked = 0;
    for (size_t i = 0; i < s->folders.count && os_now_ms() < deadline; i++) {
        const folder here = s->folders.items[i];
        os_name_list names = os_list_dir(here.path);
        for (size_t n = 0; n < names.count; n++) {
            const slice name = slice_of(names.items[n]);
            if (slice_ends(name, ".whl") && s->wheels.count < MOST_WHEELS) {
                os_file_info info;
                /* pip keeps a copy in its cache, which is no second wheel. */
                if (is_written_in_run(s, here.path, name.data, &info) &&
                    is_new(s, slice_hash(name) + info.size)) {
                    VEC_PUSH(&s->wheels, os_full_path(join_path(&s->memory, here.path, name.data)));
                }
            } else if (here.levels && s->folders.count < most && may_hold_wheels(name) &&
                       asked++ < 10 * most) {
                add_folder(s, here.path, name, here.levels - 1);
            }
        }
        os_name_list_free(&names);
    }
}

/* A folder of programs is a Python's root, or just below it, as venv/bin is. */
static void add_with_parent(wheel_search *s, slice path)
{
    const size_t count = s->folders.count;
    add_folder(s, s->run->meta.cwd, path, 0);
    if (s->folders.count > count) {
        add_folder(s, s->folders.items[count].path, slice_of(".."), 0);
    }
}

static bool is_among_wheels(const wheel_search *s, const char *dist_info)
{
    slice name = path_base(slice_of(dist_info));
    name.size -= strlen(".dist-info");
    for (size_t i = 0; i < s->wheels.count; i++) {
        const slice file = path_base(slice_of(s->wheels.items[i]));
        if (slice_find_folded(file, name) == 0 && slice_starts(slice_from(file, name.size), "-")) {
            return true;
        }
    }
    return false;
}

static void add_python_folders(wheel_search *s)
{
    static const char *const homes[][2] = {{"VIRTUAL_ENV", ""},  {"CONDA_PREFIX", ""}, {"PYTHONUSERBASE", ""},
                                           {"PIP_TARGET", ""},   {"PIP_PREFIX", ""},   {"HOME", ".local"},
                                           {"APPDATA", "Python"}};
    const run_meta *meta = &s->run->meta;
    for (slice usual = slice_of(".venv venv env"); usual.size;) {
        add_folder(s, meta->cwd, slice_word(&usual), 0);
    }
    for (size_t i = 0; i < COUNT_OF(homes); i++) {
        add_folder(s, variables_get(s->env, homes[i][0]), slice_of(homes[i][1]), 0);
    }

    for (size_t i = 0; meta->argv[i] && i < MOST_NAMED; i++) {
        slice rest = slice_of(meta->argv[i]);
        for (slice word = rest; word.size && s->folders.count < MOST_NAMED; word = slice_word(&rest)) {
            add_with_parent(s, path_folder(word));
        }
    }
    for (slice rest = slice_of(variables_get(s->env, "PATH")); rest.size;) {
        add_with_parent(s, slice_split(&rest, os_is_windows() ? ';' : ':'));
    }
}

/* The wheel that `pip install .` builds is gone when the run ends, but its tag and files stay installed. */
static void search_installed(wheel_search *s, const char *dir, const char *glob)
{
    for (const char *const *found = disk_glob(&s->memory, dir, glob); *found; found++) {
        os_file_info info;
        /* Several paths lead to one folder. */
        if (s->installed_count == MOST_WHEELS || !is_written_in_run(s, *found, "RECORD", &info) ||
            !is_new(s, slice_hash(path_base(slice_of(*found))) + (uint64_t)info.mtime_ns)) {
            continue;
        }

        cJSON *origin = json_load(join_path(&s->memory, *found, "direct_url.json"));
        const char *url = json_text(origin, "url");
        const bool is_built_from_source = url && !slice_ends(slice_of(url), ".whl");
        if (is_built_from_source && !is_among_wheels(s, *found)) {
            VEC_PUSH(&s->wheels, os_full_path(*found));
            s->installed_count++;
        }
        cJSON_Delete(origin);
    }
}

/* Looks in each folder itself, and wherever a Python, pyenv or conda that is rooted there keeps packages. */
static void add_installed(wheel_search *s)
{
    static const char *const roots[] = {"", "local/", "versions/*/", "envs/*/"};
    static const char *const all_sites[][2] = {{"lib/py*/*", "lib64/py*/*"}, {"Lib/site", "Python*/site"}};
    const char *const *sites = all_sites[os_is_windows()];
    s->folders.count = 0;
    map_free(&s->seen);
    add_python_folders(s);
    add_argument_folders(s);

    const int64_t deadline = os_now_ms() + SEARCH_MS;
    for (size_t i = 0; i < s->folders.count && os_now_ms() < deadline; i++) {
        search_installed(s, s->folders.items[i].path, "*.dist-info");
        for (size_t root = 0; root < COUNT_OF(roots); root++) {
            for (size_t site = 0; site < COUNT_OF(all_sites[0]); site++) {
                search_installed(
                    s, s->folders.items[i].path,
                    arena_printf(&s->memory, "%s%s-packages/*.dist-info", roots[root], sites[site]));
            }
        }
    }
}

static os_name_list find_wheels(const run *r, const variables *env)
{
    enum { CLOCK_SLACK_MS = 2000, NS_PER_MS = 1000 * 1000 };
    const char *const roots[] = {r->meta.cwd, run_build_dir(r), run_source_dir(r)};

    /* Files are stamped by a coarser clock than ours, so the run's start is taken from a file too. */
    os_file_info start = {.mtime_ns = r->meta.started_wall_ms * NS_PER_MS};
    os_stat_in(r->dir, RUN_FILE_META, &start);

    wheel_search s = {r, start.mtime_ns, .until_ns = (os_wall_ms() + CLOCK_SLACK_MS) * NS_PER_MS, .env = env};
    for (size_t i = 0; i < COUNT_OF(roots); i++) {
        add_folder(&s, roots[i], slice_of("dist"), 1);
        add_folder(&s, roots[i], slice_of("wheelhouse"), 1);
    }
    add_argument_folders(&s);
    for (size_t i = 0; i < COUNT_OF(roots); i++) {
        add_folder(&s, roots[i], slice_of(""), DEEPEST);
    }
    add_logged_folders(&s);

    search_folders(&s);
    if (s.has_installer) {
        add_installed(&s);
    }

    VEC_FREE(&s.folders);
    map_free(&s.seen);
    arena_free(&s.memory);
    return s.wheels;
}

static void audit_run(void *state, run *r)
{
    (void)state;
    toolchain_report report = {0};
    variables env = {0};
    buf error = {0};
    check_request request = {.env = &env, .shell = os_is_windows() ? SHELL_CMD : SHELL_POSIX};
    shell_named(r->meta.shell, &request.shell);
    environment_of_run(r, &env);

    os_name_list wheels = r->state == RUN_CANCELLED ? (os_name_list){0} : find_wheels(r, &env);
    for (size_t i = 0; i < wheels.count; i++) {
        request.wheel = wheels.items[i];
        buf_clear(&error);
        buf_puts(&error, "A wheel cannot be audited: ");
        /* A build that failed may well have left half of one. */
        if (!audit_wheel(&request, &report, &error) && r->state == RUN_SUCCEEDED) {
            findings_add(&report.found,
                         (finding){"wheel-unreadable", LEVEL_WARNING, .summary = buf_text(&error)});
        }
    }

    if (report.found.list.count) {
        run_publish(r, DOCUMENT_AUDIT, toolchain_report_to_json(&report));
    }

    buf_free(&error);
    variables_free(&env);
    toolchain_report_free(&report);
    os_name_list_free(&wheels);
}

const watcher audit_watcher = {.finish = audit_run};
