/* The command that gives a fresh folder the settings of one of Meson's. */
#include "core/report/steps/configuration.h"

#include "core/base/path.h"
#include "core/checks/toolchain/compare.h"
#include "core/formats/build_folder.h"
#include "core/formats/meson_folder.h"
#include "core/text/comments.h"
#include "core/text/pattern.h"
#include "core/tools/command_line.h"
#include "core/tools/tool.h"

/* Meson reads these variables only when it first sets up a folder. */
static const struct {
    const char *name;
    const char *compiler;
    const char *flags;
    const char *usual; /* the compiler that it tries first */
    bool is_preprocessed;
} languages[] = {
    {"c", "CC", "CFLAGS", "cc", true},
    {"cpp", "CXX", "CXXFLAGS", "c++", true},
    {"objc", "OBJC", "OBJCFLAGS", "cc", true},
    {"objcpp", "OBJCXX", "OBJCXXFLAGS", "c++", true},
    {"fortran", "FC", "FFLAGS", "gfortran", false},
    {"cuda", "CUDACXX", "CUFLAGS", "nvcc", false},
    {"rust", "RUSTC", "RUSTFLAGS", "rustc", false},
};

typedef struct {
    configuration *c;
    meson_folder folder;
    variables defaults; /* that the project's files give */
    buf machine_files;  /* their text */
} meson_reader;

static void add_choice(meson_reader *m, const char *name, const char *value)
{
    VEC_PUSH(&m->c->choices, ((choice){.name = arena_strdup(&m->c->memory, name),
                                       .value = arena_strdup(&m->c->memory, value)}));
}

static void read_defaults_in(meson_reader *m, slice text, const char *expression)
{
    pattern *p = pattern_new(slice_of(expression), NULL);
    for (pattern_match found = {0}; pattern_find(p, text, found.end, &found);) {
        variables_set(&m->defaults, pattern_group(p, text, "name"),
                      text_without("'", pattern_group(p, text, "value"), "'"));
    }
    pattern_free(p);
}

static void read_defaults(meson_reader *m)
{
    buf options = {0};
    buf project = {0};
    comments_remove(configuration_read_source(m->c, "meson_options.txt"), COMMENTS_OF_SCRIPT, &options);
    comments_remove(configuration_read_source(m->c, "meson.options"), COMMENTS_OF_SCRIPT, &options);
    comments_remove(configuration_read_source(m->c, "meson.build"), COMMENTS_OF_SCRIPT, &project);
    read_defaults_in(m, buf_slice(&options),
                     "\\boption\\s*\\(\\s*'(?<name>[\\w-]+)'(?:'[^']*'|[^')])*?\\bvalue\\s*:\\s*"
                     "(?<value>'[^'\\\\]*'|true|false|\\d+)\\s*[,)]");

    pattern *p = pattern_new(slice_of("\\bproject\\s*\\((?:'[^']*'|\\((?:'[^']*'|[^')])*+\\)|[^'()])*?"
                                      "\\bdefault_options\\s*:\\s*(?<list>\\[[^]]*]|{[^}]*}|'[^']*')"),
                             NULL);
    if (pattern_find(p, buf_slice(&project), 0, NULL)) {
        read_defaults_in(m, pattern_group(p, buf_slice(&project), "list"),
                         "'(?<name>[\\w.:-]+)(?:=|'\\s*:\\s*)(?<value>'?[^'\\\\,\\s}]*)['\\s,}]");
    }
    pattern_free(p);
    buf_free(&project);
    buf_free(&options);
}

/* A folder keeps the defaults that the project had when it was set up. */
static void add_older_defaults(meson_reader *m)
{
    for (size_t i = 0; i < m->folder.options.list.count; i++) {
        const named_value *option = &m->folder.options.list.items[i];
        const char *now = variables_get(&m->defaults, option->name);
        if (!now && words_include("c_std cpp_std", slice_of(option->name))) {
            now = "none";
        }

        if (now && strcmp(now, option->value) != 0 && !variables_get(&m->folder.given, option->name) &&
            !slice_ends(slice_of(option->name), "_args") &&
            !slice_has(buf_slice(&m->machine_files), option->name)) {
            add_choice(m, option->name, option->value);
        }
    }
}

/* As the folder's reader writes a list of flags. */
static const char *joined_flags(meson_reader *m, const char *first, const char *second)
{
    buf out = {0};
    const char *both = arena_printf(&m->c->memory, "%s %s", slice_of(first).data, slice_of(second).data);
    for (const char *const *word = command_split(&m->c->memory, slice_of(both)); *word; word++) {
        buf_puts(&out, out.size ? " " : "");
        buf_printf(&out, strchr(*word, ' ') ? "\"%s\"" : "%s", *word);
    }
    return slice_of(arena_take_buf(&m->c->memory, &out)).data;
}

static const char *option_of(meson_reader *m, size_t language, const char *suffix)
{
    return arena_printf(&m->c->memory, "%s%s", languages[language].name, suffix);
}

static const char *shell_flags(meson_reader *m, size_t language)
{
    const variables *shell = &m->c->shell;
    return joined_flags(m, variables_get(shell, languages[language].flags),
                        languages[language].is_preprocessed ? variables_get(shell, "CPPFLAGS") : NULL);
}

/* Whether an option has the value that a fresh setup gives it, if the shell adds `from_shell`. */
static bool comes_again(meson_reader *m, const char *name, const char *from_shell)
{
    const char *value = variables_get(&m->folder.options, name);
    return !value || strcmp(value, from_shell) == 0 ||
           (!*from_shell &&
            (variables_get(&m->folder.given, name) || slice_has(buf_slice(&m->machine_files), name)));
}

/* The variables act together, so either all stay, or options take the place of all. */
static void add_flags(meson_reader *m)
{
    const char *for_linker = variables_get(&m->c->shell, "LDFLAGS");
    bool shell_fits = true;
    for (size_t i = 0; i < COUNT_OF(languages); i++) {
        const char *flags = shell_flags(m, i);
        shell_fits &= comes_again(m, option_of(m, i, "_args"), flags) &&
                      (comes_again(m, option_of(m, i, "_link_args"), joined_flags(m, for_linker, flags)) ||
                       comes_again(m, option_of(m, i, "_link_args"), joined_flags(m, for_linker, NULL)));
    }

    for (size_t i = 0; i < COUNT_OF(languages) && !shell_fits; i++) {
        const char *const names[] = {option_of(m, i, "_args"), option_of(m, i, "_link_args")};
        if (!variables_get(&m->folder.options, names[0])) {
            continue;
        }

        for (size_t j = 0; j < COUNT_OF(names); j++) {
            if (!comes_again(m, names[j], "")) {
                add_choice(m, names[j], variables_get(&m->folder.options, names[j]));
            }
        }
        configuration_overrule(m->c, languages[i].flags, NULL);
        configuration_overrule(m->c, "CPPFLAGS", NULL);
        configuration_overrule(m->c, "LDFLAGS", NULL);
    }
}

static void add_search_path(meson_reader *m, const char *option, const char *variable)
{
    const char *value = variables_get(&m->folder.options, option);
    buf asked = {0};
    for (const char *at = slice_of(variables_get(&m->c->shell, variable)).data; *at; at++) {
        buf_putc(&asked, (char)(*at == (os_is_windows() ? ';' : ':') ? ',' : *at));
    }

    if (!comes_again(m, option, text_without(",", buf_slice(&asked), "").data)) {
        configuration_overrule(m->c, variable, NULL);
        if (!comes_again(m, option, "")) {
            add_choice(m, option, value);
        }
    }
    buf_free(&asked);
}

static void give_compiler(meson_reader *m, size_t language, const char *const *command)
{
    configuration *c = m->c;
    const char *variable = languages[language].compiler;
    const char *const *compiler = command + (command[1] && tool_has(slice_of(command[0]), TRAIT_LAUNCHER));
    buf line = {0};
    for (const char *const *word = command; *word; word++) {
        buf_puts(&line, line.size ? " " : "");
        buf_printf(&line, strchr(*word, ' ') ? "\"%s\"" : "%s", *word);
    }

    const char *whole = arena_take_buf(&c->memory, &line);
    slice arguments = slice_of(whole);
    command_next_word(&arguments);
    if (configuration_is_compiler(c, variable, command[0], slice_trim(arguments))) {
        return;
    }

    /* Meson adds a launcher to the usual compiler by itself. */
    const slice program = path_program(slice_of(compiler[0]));
    const bool is_usual = !compiler[1] && !path_folder(slice_of(compiler[0])).size &&
                          (slice_is(program, languages[language].usual) || slice_is(program, "cl"));
    const char *named = arena_printf(&c->memory, "%s'", compiler[0]);
    if (is_usual || slice_has(buf_slice(&m->machine_files), named)) {
        configuration_overrule(c, variable, whole);
    } else {
        configuration_set(c, variable, whole);
    }
}

/* CC_LD shows only in the commands that link. */
static void give_linker(meson_reader *m, size_t language, slice manifest)
{
    const char *variable = arena_printf(&m->c->memory, "%s_LD", languages[language].compiler);
    const size_t at = slice_find(manifest, slice_of(" -fuse-ld="));
    slice rest = slice_from(slice_from(manifest, at), strlen(" -fuse-ld="));
    const char *linker = arena_copy(&m->c->memory, slice_word(&rest));
    const slice options = slice_of(variables_get(&m->folder.options, option_of(m, language, "_link_args")));
    if (!*linker) {
        configuration_overrule(m->c, variable, NULL);
    } else if (!slice_has(options, "-fuse-ld=") && !slice_has(buf_slice(&m->machine_files), "_ld")) {
        configuration_set(m->c, variable, linker);
    }
}

static void give_compilers(meson_reader *m)
{
    buf manifest = {0};
    build_folder_read(m->c->dir, "build.ninja", &manifest);
    for (size_t i = 0; i < COUNT_OF(languages); i++) {
        const meson_compiler *compiler = meson_folder_compiler(&m->folder, languages[i].name);
        if (compiler) {
            give_compiler(m, i, compiler->command);
        }
        if (compiler && manifest.size && languages[i].is_preprocessed) {
            give_linker(m, i, buf_slice(&manifest));
        }
    }
    buf_free(&manifest);
}

/* meson-python writes its own files anew, with the paths of this Python. */
static void add_machine_files(meson_reader *m, word_list *words, const char *option, const char *const *paths,
                              size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (slice_starts(path_base(slice_of(paths[i])), "meson-python-")) {
            continue;
        }
        configuration_add(m->c, words, "%s=%s", option, paths[i]);
        /* Meson looks for a bare name in folders of its own. */
        if (path_is_absolute(slice_of(paths[i]))) {
            configuration_add(m->c, &m->c->files, "%s", paths[i]);
        }
        if (path_is_absolute(slice_of(paths[i])) && (!os_is_remote(paths[i]) || os_is_remote(m->c->dir))) {
            build_folder_read(m->c->dir, paths[i], &m->machine_files);
        }
    }
}

static bool is_plain_setup(const configuration *c)
{
    return configuration_is_typed(c, "setup") && !configuration_is_typed(c, "--reconfigure") &&
           !configuration_is_typed(c, "--wipe");
}

/* Before 1.3, `meson setup` leaves a configured folder as it is. Later it takes options, but no files. False
 * if the command asks for anything that the folder does not have. */
static bool drop_ignored_options(meson_reader *m)
{
    configuration *c = m->c;
    const bool takes_none = m->folder.version && versions_compare(m->folder.version, "1.3", 2) < 0;
    bool has_all = true;
    for (size_t i = 0; i < c->typed.count && is_plain_setup(c); i++) {
        slice value = slice_of(c->typed.items[i]);
        const bool is_long = slice_take(&value, "--");
        if (!is_long && !slice_take(&value, "-D")) {
            continue;
        }

        const bool has_value = slice_has(value, "=");
        char *name = slice_copy(slice_split(&value, '='));
        for (char *dash = name; is_long && (dash = strchr(dash, '-'));) {
            *dash = '_';
        }
        const char *in_force = variables_get(&m->folder.options, name);
        const char *given = variables_get(&m->folder.given, name);
        const bool is_file = words_include("cross_file native_file", slice_of(name));
        if (is_file || (in_force && !slice_is(value, in_force) && !(given && slice_is(value, given)))) {
            has_all = false;
            if (takes_none && has_value && !is_file) {
                VEC_PUSH(&c->ignored, c->typed.items[i]);
            }
        }
        free(name);
    }
    return has_all;
}

static void describe_kept(meson_reader *m, const word_list *files)
{
    configuration *c = m->c;
    read_defaults(m);
    for (size_t i = 0; i < m->folder.given.list.count; i++) {
        add_choice(m, m->folder.given.list.items[i].name, m->folder.given.list.items[i].value);
    }
    add_older_defaults(m);
    add_flags(m);
    add_search_path(m, "pkg_config_path", "PKG_CONFIG_PATH");
    give_compilers(m);
    if (c->builds_package && configuration_of_meson_python(c, files)) {
        return;
    }
    /* In a fresh clone, the command may make the same folder by itself. */
    if (drop_ignored_options(m) && is_plain_setup(c) && !files->count && configuration_repeats_all(c)) {
        return;
    }

    VEC_PUSH(&c->configure, "meson");
    VEC_PUSH(&c->configure, "setup");
    VEC_PUSH(&c->configure, c->dir);
    VEC_PUSH(&c->configure, c->source);
    for (size_t i = 0; i < files->count; i++) {
        VEC_PUSH(&c->configure, files->items[i]);
    }
    for (size_t i = 0; i < c->choices.count; i++) {
        VEC_PUSH(&c->configure, choice_option(c, &c->choices.items[i]));
    }
}

bool configuration_of_meson(configuration *c)
{
    os_file_info info;
    if (!os_stat_in(c->dir, MESON_COMMAND_FILE, &info)) {
        return false;
    }

    meson_reader m = {.c = c};
    word_list files = {0};
    meson_folder_read(c->dir, &m.folder);
    if (m.folder.source_dir) {
        c->source = arena_strdup(&c->memory, m.folder.source_dir);
    }
    for (size_t i = 0; i < m.folder.options.list.count; i++) {
        const named_value *one = &m.folder.options.list.items[i];
        variables_set(&c->options, slice_of(one->name), slice_of(one->value));
    }
    add_machine_files(&m, &files, "--cross-file", m.folder.cross_files.items, m.folder.cross_files.count);
    add_machine_files(&m, &files, "--native-file", m.folder.native_files.items, m.folder.native_files.count);

    /* --wipe leaves no old file, and still takes the old options. */
    c->is_kept |= configuration_has_older(c, "meson-private/*") || configuration_has_older(c, ".hgignore") ||
                  configuration_is_typed(c, "--wipe");
    if (c->is_kept) {
        describe_kept(&m, &files);
    }
    VEC_FREE(&files);
    buf_free(&m.machine_files);
    variables_free(&m.defaults);
    meson_folder_free(&m.folder);
    return true;
}
