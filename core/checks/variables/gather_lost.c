/* Where else the build may get a variable that its recent runs had. */
#include "core/checks/toolchain/gather.h"

#include "core/base/path.h"
#include "core/checks/variables/lost.h"
#include "core/checks/variables/uses.h"
#include "core/formats/build_folder.h"

enum { LARGEST_SCRIPT = 64 * 1024 };

static const char *command_text(snapshot *s)
{
    buf text = {0};
    buf script = {0};
    for (const char *const *word = s->argv; word && *word; word++) {
        buf_printf(&text, " %s", *word);
    }

    /* A large script is one that a tool wrote, as configure is. It assigns every name somewhere. */
    for (size_t i = 0; s->command.kind == COMMAND_SCRIPT && s->argv && s->argv[i]; i++) {
        const char *path = join_path(&s->memory, s->cwd, s->argv[i]);
        buf_clear(&script);
        if (!os_is_remote(path) && disk_add_text(path, LARGEST_SCRIPT, &script)) {
            const bool is_batch = text_mentions(s->argv[i], ".bat|.cmd");
            buf_putc(&text, '\n');
            uses_add_code(&text, is_batch ? SYNTAX_BATCH : SYNTAX_SHELL, buf_slice(&script));
        }
    }
    buf_free(&script);
    return arena_take_buf(&s->memory, &text);
}

static const char *meson_text(snapshot *s)
{
    const meson_folder *folder = &s->cache.meson;
    buf text = {0};
    for (size_t i = 0; i < folder->options.list.count; i++) {
        buf_printf(&text, "%s\n", folder->options.list.items[i].value);
    }
    for (size_t i = 0; i < folder->compilers.count; i++) {
        for (const char *const *word = folder->compilers.items[i].command; *word; word++) {
            buf_printf(&text, "%s\n", *word);
        }
    }
    return arena_take_buf(&s->memory, &text);
}

static const char *configured_text(snapshot *s)
{
    const char *dir = s->build_folder.dir;
    if (s->cache.path) {
        return s->cache.is_meson ? meson_text(s) : disk_read(s, dir, CMAKE_CACHE_FILE).data;
    }

    /* A script may be configure itself, which starts anew. */
    const bool keeps_status = s->command.kind == COMMAND_BUILD || s->command.kind == COMMAND_NONE;
    const char *status_dir = disk_is_here(dir, "config.status") ? dir : s->project.dir;
    if (keeps_status && disk_is_here(status_dir, "config.status")) {
        return disk_read(s, status_dir, "config.status").data;
    }
    return NULL;
}

static const char *oneapi_script(snapshot *s)
{
    static const named_value scripts[] = {
        {"ONEAPI_ROOT", "setvars"}, {"ONEAPI_ROOT", "oneapi-vars"}, {"CMPLR_ROOT", "env/vars"}};
    for (size_t i = 0; i < COUNT_OF(scripts); i++) {
        const char *dir = variables_get(&s->lost->earlier, scripts[i].name);
        const char *name = arena_printf(&s->memory, "%s.%s", scripts[i].value, s->windows ? "bat" : "sh");
        if (disk_has(s, dir, name) != FACT_NO) {
            return join_path(&s->memory, dir, name);
        }
    }
    return s->oneapi.setvars;
}

void gather_lost(snapshot *s)
{
    if (!s->lost || !s->lost->list.count) {
        return;
    }

    const char *venv = variables_get(&s->lost->earlier, "VIRTUAL_ENV");
    s->instead.command = command_text(s);
    s->instead.configured = configured_text(s);
    s->instead.oneapi_script = oneapi_script(s);
    s->instead.has_venv = disk_has(s, venv, "");
    s->instead.venv_has_tools = disk_has(s, venv,
                                         "bin/cmake|bin/ninja|bin/meson|Scripts/cmake.exe|Scripts/ninja.exe|"
                                         "Scripts/meson.exe") == FACT_YES;
}
