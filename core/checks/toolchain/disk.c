#include "core/checks/toolchain/gather.h"

#include "core/base/path.h"
#include "core/text/text_file.h"

fact fact_either(fact a, fact b)
{
    if (a == FACT_YES || b == FACT_YES) {
        return FACT_YES;
    }
    return a == FACT_NO && b == FACT_NO ? FACT_NO : FACT_UNKNOWN;
}

static fact look(const snapshot *s, const char *path, os_file_info *info)
{
    if (s->cut || os_is_remote(path)) {
        return FACT_UNKNOWN;
    }
    return os_stat(path, info) ? FACT_YES : FACT_NO;
}

fact disk_has(snapshot *s, const char *dir, const char *names)
{
    os_file_info info;
    fact found = dir && !names[0] ? look(s, dir, &info) : FACT_NO;
    for (slice rest = slice_of(names); dir && rest.size && found != FACT_YES;) {
        const char *name = arena_copy(&s->memory, slice_split(&rest, '|'));
        found = fact_either(found, look(s, join_path(&s->memory, dir, name), &info));
    }
    return found;
}

typedef VEC(const char *) path_list;

static void walk(arena *memory, const char *dir, slice pattern, path_list *found)
{
    slice part = slice_split(&pattern, '/');
    if (part.size == 0) {
        VEC_PUSH(found, dir);
    } else if (!slice_has(part, "*")) {
        walk(memory, join_path(memory, dir, arena_copy(memory, part)), pattern, found);
    } else {
        const char *start = arena_copy(memory, slice_split(&part, '*'));
        const char *ending = arena_copy(memory, part);
        os_name_list names = os_list_dir(dir);
        for (size_t i = 0; i < names.count; i++) {
            if (slice_starts(slice_of(names.items[i]), start) &&
                slice_ends(slice_of(names.items[i]), ending)) {
                walk(memory, join_path(memory, dir, names.items[i]), pattern, found);
            }
        }
        os_name_list_free(&names);
    }
}

const char *const *disk_glob(arena *memory, const char *dir, const char *pattern)
{
    path_list found = {0};
    if (dir) {
        walk(memory, dir, slice_of(pattern), &found);
    }

    const char **paths = arena_alloc(memory, found.count + 1, sizeof *paths);
    for (size_t i = 0; i < found.count; i++) {
        paths[i] = found.items[i];
    }
    VEC_FREE(&found);
    return paths;
}

const char *const *disk_list(snapshot *s, const char *dir, const char *pattern)
{
    return disk_glob(&s->memory, disk_has(s, dir, "") == FACT_YES ? dir : NULL, pattern);
}

tool_facts disk_find_program(snapshot *s, const char *program)
{
    if (s->cut) {
        return (tool_facts){0};
    }

    const slice name = slice_of(program);
    const bool has_folder = path_base(name).size < name.size;
    const bool is_whole = !s->windows || words_include(".exe .bat .cmd .com",
                                                       slice_from(name, name.size - MIN_OF(name.size, 4)));
    const char *const here[] = {s->cwd, NULL};
    const char *const *folders = has_folder ? here : snapshot_folders(s, "PATH", &s->memory);

    tool_facts tool = {.found = FACT_NO};
    slice endings = slice_of(is_whole ? "" : ".exe .bat .cmd");
    do {
        const slice ending = slice_word(&endings);
        const char *file = arena_printf(&s->memory, "%s%.*s", program, (int)ending.size, ending.data);
        for (size_t i = 0; folders[i] && !tool.path; i++) {
            /* What a relative entry would find depends on where the build goes. */
            if (path_is_absolute(slice_of(folders[i]))) {
                os_file_info info = {0};
                const char *path = join_path(&s->memory, folders[i], file);
                const fact found = look(s, path, &info);
                tool.found = fact_either(tool.found, info.is_dir || info.is_stream ? FACT_NO : found);
                tool.path = tool.found == FACT_YES ? path : NULL;
            } else if (disk_is_here(join_path(&s->memory, s->cwd, folders[i]), file)) {
                tool.found = FACT_UNKNOWN;
            }
        }
    } while (endings.size && !tool.path);
    return tool;
}

static slice pyenv_version(snapshot *s, const char *root)
{
    slice names = slice_of(snapshot_variable(s, "PYENV_VERSION"));
    for (slice dir = slice_of(s->cwd); dir.size && !names.size; dir = next_folder_up(dir)) {
        names = disk_read(s, arena_copy(&s->memory, dir), ".python-version");
    }
    if (!names.size) {
        names = disk_read(s, root, "version");
    }

    names = slice_word(&names);
    return slice_split(&names, ':');
}

tool_facts disk_find_tool(snapshot *s, const char *program)
{
    const tool_facts shim = disk_find_program(s, program);
    const slice dir = folder_above(slice_of(shim.path));
    const char *root = arena_copy(&s->memory, folder_above(dir));
    if (!slice_is(path_base(dir), "shims") || disk_has(s, root, "versions") != FACT_YES) {
        return shim;
    }

    const slice version = pyenv_version(s, root);
    slice name = path_base(slice_of(shim.path));
    if (s->windows) {
        name = slice_split(&name, '.');
    }
    const char *inside = arena_printf(&s->memory, "versions/%.*s/%s%.*s", (int)version.size, version.data,
                                      s->windows ? "" : "bin/", (int)name.size, name.data);
    const tool_facts real = disk_find_program(s, join_path(&s->memory, root, inside));
    /* A project's file may name a version, but not a program of its own. */
    return real.path && !slice_has(version, "..") ? real : shim;
}

bool disk_is_here(const char *dir, const char *name)
{
    os_file_info info;
    return dir && !os_is_remote(dir) && !os_is_remote(name) && os_stat_in(dir, name, &info);
}

const char *disk_real_path(arena *memory, const char *path)
{
    char *full = os_is_remote(path) ? NULL : os_full_path(path);
    const char *kept = arena_strdup(memory, full ? full : path);
    free(full);
    return kept;
}

bool disk_is_same(const char *a, const char *b)
{
    const bool is_spelled_alike = paths_are_equal(slice_of(a), slice_of(b), os_is_windows());
    if (is_spelled_alike || os_is_remote(a) || os_is_remote(b)) {
        return is_spelled_alike;
    }

    /* A bind mount has another real path. Two disks may give one number, but hardly with one time too. */
    os_file_info first;
    os_file_info second;
    char *full_a = os_full_path(a);
    char *full_b = os_full_path(b);
    const bool is_same = paths_are_equal(slice_of(full_a), slice_of(full_b), os_is_windows()) ||
                         (os_identify(a, &first) && os_identify(b, &second) && first.identity &&
                          first.identity == second.identity && first.mtime_ns == second.mtime_ns);
    free(full_a);
    free(full_b);
    return is_same;
}

bool disk_is_written_in_run(const snapshot *s, const char *path)
{
    /* A file's time comes from a coarser clock than the run's. */
    enum { CLOCK_SLACK_MS = 10 };
    os_file_info info;
    return s->argv && os_stat(path, &info) && info.mtime_ns / 1000000 + CLOCK_SLACK_MS >= s->started_wall_ms;
}

bool disk_add_text(const char *path, size_t limit, buf *text)
{
    buf bytes = {0};
    const bool is_read = os_read_file(path, limit, &bytes, NULL);
    text_file_add(text, is_read ? buf_slice(&bytes) : slice_of(""));
    buf_free(&bytes);
    return is_read;
}

slice disk_text(arena *memory, const char *dir, const char *name)
{
    enum { LIMIT = 16 * 1024 * 1024 };
    const char *path = join_path(memory, dir, name);
    buf text = {0};
    if (path && !os_is_remote(path)) {
        disk_add_text(path, LIMIT, &text);
    }
    return slice_of(arena_take_buf(memory, &text));
}

slice disk_read(snapshot *s, const char *dir, const char *name)
{
    return disk_text(&s->memory, dir, name);
}

const char *disk_interpreter(arena *memory, const char *path)
{
    enum { LONGEST_LINE = 256 };
    buf head = {0};
    os_read_part(path, 0, LONGEST_LINE, &head);
    slice text = buf_slice(&head);
    slice line = slice_has(text, "\n") ? slice_split(&text, '\n') : slice_of("");
    slice name = slice_take(&line, "#!") ? slice_word(&line) : slice_of("");
    if (tool_is(name, TOOL_ENV)) {
        name = slice_word(&line);
        name = slice_is(name, "-S") ? slice_word(&line) : name;
    }

    const bool is_name = name.size && name.data[0] != '-' && !slice_has(name, "=");
    const char *kept = is_name ? arena_copy(memory, name) : NULL;
    buf_free(&head);
    return kept;
}

machine disk_machine(const char *path)
{
    buf head = {0};
    if (!os_is_remote(path)) {
        os_read_part(path, 0, MACHINE_HEAD_BYTES, &head);
    }
    const machine found = machine_of_binary(buf_slice(&head));
    buf_free(&head);
    return found;
}
