#include "core/checks/toolchain/disk.h"

#include "core/base/path.h"
#include "core/platform/platform.h"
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

fact disk_has(snapshot *s, const char *dir, const char *name)
{
    if (!dir) {
        return FACT_NO;
    }
    os_file_info info;
    return look(s, name[0] ? snapshot_join(&s->memory, dir, name) : dir, &info);
}

fact disk_has_any(snapshot *s, const char *dir, const char *names)
{
    fact found = FACT_NO;
    for (slice rest = slice_of(names); rest.size && found != FACT_YES;) {
        found = fact_either(found, disk_has(s, dir, arena_copy(&s->memory, slice_word(&rest))));
    }
    return found;
}

fact disk_has_in_list(snapshot *s, const char *list, const char *name)
{
    fact found = FACT_NO;
    for (const char *const *dir = snapshot_folders(s, list, &s->memory); *dir && found != FACT_YES; dir++) {
        found = fact_either(found, disk_has(s, *dir, name));
    }
    return found;
}

const char *const *disk_list(snapshot *s, const char *dir)
{
    os_name_list names = disk_has(s, dir, "") == FACT_YES ? os_list_dir(dir) : (os_name_list){0};
    const char **paths = arena_alloc(&s->memory, names.count + 1, sizeof *paths);
    for (size_t i = 0; i < names.count; i++) {
        paths[i] = snapshot_join(&s->memory, dir, names.items[i]);
    }
    os_name_list_free(&names);
    return paths;
}

static void try_program(snapshot *s, const char *dir, const char *file, tool_facts *tool)
{
    os_file_info info = {0};
    const char *path = snapshot_join(&s->memory, dir, file);
    const fact found = look(s, path, &info);
    tool->found = fact_either(tool->found, info.is_dir || info.is_stream ? FACT_NO : found);
    tool->path = tool->found == FACT_YES ? path : NULL;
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
                try_program(s, folders[i], file, &tool);
            }
        }
    } while (endings.size && !tool.path);
    return tool;
}

static slice pyenv_version(snapshot *s, const char *root)
{
    slice names = slice_of(snapshot_variable(s, "PYENV_VERSION"));
    for (slice dir = slice_of(s->cwd); dir.size && !names.size;) {
        const slice parent = folder_above(dir);
        names = disk_read(s, arena_copy(&s->memory, dir), ".python-version");
        dir = parent.size < dir.size ? parent : slice_of("");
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
    const tool_facts real = disk_find_program(s, snapshot_join(&s->memory, root, inside));
    /* A project's file may name a version, but not a program of its own. */
    return real.path && !slice_has(version, "..") ? real : shim;
}

bool disk_is_here(const char *dir, const char *name)
{
    os_file_info info;
    char *path = dir ? path_join(dir, name) : NULL;
    const bool found = path && !os_is_remote(path) && os_stat(path, &info);
    free(path);
    return found;
}

slice disk_read(snapshot *s, const char *dir, const char *name)
{
    enum { LIMIT = 16 * 1024 * 1024 };
    const char *path = dir ? snapshot_join(&s->memory, dir, name) : NULL;
    buf bytes = {0};
    buf text = {0};
    if (path && !os_is_remote(path) && os_read_file(path, LIMIT, &bytes, NULL)) {
        text_file_add(&text, buf_slice(&bytes));
    }
    buf_free(&bytes);
    return slice_of(arena_take_buf(&s->memory, &text));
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
