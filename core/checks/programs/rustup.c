/* Which toolchain rustup would choose, read from its files. */
#include "core/checks/programs/build_programs.h"

#include "core/base/path.h"
#include "core/formats/toml.h"

/* Each proxy is a link to rustup, or a copy of it. */
bool rustup_is_proxy(snapshot *s, const char *path)
{
    os_file_info own;
    os_file_info rustup;
    return path && !os_is_remote(path) && os_stat(path, &own) &&
           os_stat_in(parent_path(&s->memory, path), s->windows ? "rustup.exe" : "rustup", &rustup) &&
           own.size == rustup.size;
}

static const char *find_home(snapshot *s)
{
    const char *home = snapshot_variable(s, "RUSTUP_HOME");
    if (!home) {
        home = join_path(&s->memory, snapshot_variable(s, s->windows ? "USERPROFILE" : "HOME"), ".rustup");
    }
    return home;
}

bool rustup_has_installed(snapshot *s, const char *path)
{
    const slice toolchains = folder_above(folder_above(folder_above(slice_of(path))));
    return paths_are_equal(toolchains, slice_of(join_path(&s->memory, find_home(s), "toolchains")),
                           s->windows);
}

/* `rustup override set` writes a line with the folder as its key. */
static slice override_of(const snapshot *s, slice settings, const char *dir)
{
    while (settings.size) {
        slice line = slice_split(&settings, '\n');
        slice key;
        slice name;
        if (toml_next_string(&line, &key) && toml_next_string(&line, &name) &&
            paths_are_equal(text_without("\\?", key, ""), slice_of(dir), s->windows)) {
            return name;
        }
    }
    return slice_of("");
}

/* False if the folder does not choose. A file that gives a path, in place of a channel, chooses no name. */
static bool read_choice(snapshot *s, const char *dir, slice settings, slice *name)
{
    *name = override_of(s, settings, dir);
    slice text = disk_read(s, dir, "rust-toolchain");
    if (!text.size) {
        text = disk_read(s, dir, "rust-toolchain.toml");
    }

    if (!name->size && text.size) {
        *name = slice_has(text, "=") ? toml_string(text, "toolchain.channel") : slice_trim(text);
    }
    return name->size || toml_string(text, "toolchain.path").size;
}

static slice chosen_name(snapshot *s, const char *start, slice settings)
{
    slice name = slice_of(snapshot_variable(s, "RUSTUP_TOOLCHAIN"));
    if (name.size || !path_is_absolute(slice_of(start))) {
        return name;
    }

    bool is_chosen = false;
    for (slice dir = slice_of(disk_real_path(&s->memory, start)); dir.size && !is_chosen;
         dir = next_folder_up(dir)) {
        is_chosen = read_choice(s, arena_copy(&s->memory, dir), settings, &name);
    }
    return is_chosen ? name : toml_string(settings, "default_toolchain");
}

/* "stable" is in stable-x86_64-unknown-linux-gnu. NULL if there is no such folder, or no single one. */
static const char *find_toolchain(snapshot *s, const char *home, slice name, slice settings)
{
    const slice usual = toml_string(settings, "default_toolchain");
    const char *found = NULL;
    size_t count = 0;
    for (const char *const *dir = disk_list(s, home, "toolchains/*"); *dir && name.size; dir++) {
        const slice base = path_base(slice_of(*dir));
        slice host = slice_from(base, name.size);
        if (!slice_equal(slice_head(base, name.size), name) ||
            (host.size && (!slice_take(&host, "-") || !machine_of_triple(host)))) {
            continue;
        }
        if (!host.size || slice_ends(usual, host.data)) {
            return *dir;
        }
        found = *dir;
        count++;
    }
    return count == 1 ? found : NULL;
}

tool_facts rustup_resolve(snapshot *s, tool_facts program, const char *dir, slice toolchain)
{
    if (!rustup_is_proxy(s, program.path)) {
        return program;
    }

    const char *home = find_home(s);
    const slice settings = disk_read(s, home, "settings.toml");
    const char *folder =
        find_toolchain(s, home, toolchain.size ? toolchain : chosen_name(s, dir, settings), settings);
    const char *inside = arena_printf(&s->memory, "bin/%s", path_base(slice_of(program.path)).data);
    return folder ? disk_find_program(s, join_path(&s->memory, folder, inside)) : (tool_facts){0};
}
