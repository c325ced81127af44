/* The commands that give a fresh folder the settings of an Autoconf build. config.status has them, to run
 * configure again. */
#include "core/report/steps/configuration.h"

#include "core/base/path.h"
#include "core/checks/toolchain/compare.h"
#include "core/formats/build_folder.h"
#include "core/report/steps/needed_files.h"

/* Takes a word in single quotes, in which a quote is written '\''. NULL at any other word. */
static const char *take_quoted(configuration *c, slice *line)
{
    *line = text_without(" ", *line, "");
    if (!slice_take(line, "'")) {
        return NULL;
    }

    buf word = {0};
    buf_add(&word, slice_split(line, '\''));
    while (slice_take(line, "\\''")) {
        buf_putc(&word, '\'');
        buf_add(&word, slice_split(line, '\''));
    }
    return slice_of(arena_take_buf(&c->memory, &word)).data;
}

/* As in: set X /bin/sh '../configure' '--enable-x' 'CC=clang' $ac_configure_extra_args */
static void read_command(configuration *c, slice status)
{
    slice line = slice_from(status, slice_find(status, slice_of("\n  set X ")));
    line = slice_from(line, slice_find(line, slice_of("'")));
    for (const char *word; (word = take_quoted(c, &line));) {
        /* configure adds these for itself. */
        if (!text_starts_with_any(slice_of(word), "build_alias=|host_alias=|target_alias=")) {
            VEC_PUSH(&c->configure, word);
        }
    }
}

/* A Makefile's own value beats the shell's. Those that configure took from a shell are among its arguments.
 */
static void overrule_substituted(configuration *c, slice status)
{
    for (size_t i = 0; i < c->shell.list.count; i++) {
        const char *name = c->shell.list.items[i].name;
        const char *line = arena_printf(&c->memory, "\nS[\"%s\"]=\"", name);
        const char *same = arena_printf(&c->memory, "%s%s\"\n", line, c->shell.list.items[i].value);
        if (slice_has(status, line) && !slice_has(status, same) && strcmp(name, "SHELL") != 0) {
            configuration_overrule(c, name, NULL);
        }
    }
}

static void note_arguments(configuration *c)
{
    buf line = {0};
    for (size_t i = 1; i < c->configure.count; i++) {
        buf_printf(&line, "%s%s", line.size ? " " : "", c->configure.items[i]);
    }
    variables_set(&c->options, slice_of("configure"), buf_slice(&line));
    buf_free(&line);
}

static void add_autoreconf(configuration *c)
{
    char *joined = path_join(c->dir, c->configure.items[0]);
    char *path = os_full_path(joined);
    if (!clone_has_file(c->run, path)) {
        VEC_PUSH(&c->prepare, "autoreconf");
        VEC_PUSH(&c->prepare, "-fi");
        VEC_PUSH(&c->prepare, parent_path(&c->memory, path));
    }
    free(path);
    free(joined);
}

static bool command_configures(const configuration *c)
{
    bool configures = false;
    for (size_t i = 0; i < c->typed.count; i++) {
        configures |= slice_is(path_base(slice_of(c->typed.items[i])), "configure");
    }
    return configures;
}

static bool command_makes_script(const configuration *c)
{
    bool makes = false;
    for (size_t i = 0; i < c->typed.count; i++) {
        makes |= text_starts_with_any(path_base(slice_of(c->typed.items[i])), "auto|bootstrap|buildconf");
    }
    return makes;
}

bool configuration_of_autoconf(configuration *c)
{
    buf content = {0};
    build_folder_read(c->dir, "config.status", &content);
    read_command(c, buf_slice(&content));
    const bool is_known = c->configure.count > 0;
    note_arguments(c);
    if (is_known && !command_makes_script(c)) {
        add_autoreconf(c);
    }

    /* configure takes nothing over from an earlier one. make may run it again, with the old arguments. */
    c->is_kept = is_known && !command_configures(c) &&
                 (configuration_has_older(c, "config.status") || configuration_is_typed(c, "make"));
    c->runs_in_dir = c->is_kept;
    if (c->is_kept) {
        overrule_substituted(c, buf_slice(&content));
    } else {
        c->configure.count = 0;
    }
    buf_free(&content);
    return is_known;
}
