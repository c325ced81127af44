/* Which build folder the command names, and what it asks CMake or Meson to do there. The commands of a
 * shell's inline text are read too. Those of a script file are not: only the shell can tell which of them
 * run. */
#include "core/checks/toolchain/gather.h"

#include "core/base/path.h"
#include "core/formats/build_folder.h"
#include "core/tools/shell_line.h"

#include <string.h>

/* One command of CMake, Meson or a build tool. */
typedef struct {
    const char *cwd;
    const char *build_dir;
    const char *source_dir;
    const char *operands[2];
    request_facts asks;
    bool discards_cache;
} call;

const char *option_value(const char *const *word, const char *option)
{
    slice rest = slice_of(*word);
    if (!slice_take(&rest, option) || (option[1] == '-' && rest.size && !slice_take(&rest, "="))) {
        return NULL;
    }
    return rest.size ? rest.data : word[1];
}

/* Of the last such option. What follows "--" is for another tool. */
static const char *last_value(const char *const *argv, const char *option)
{
    const char *value = NULL;
    for (const char *const *word = argv + 1; *word && strcmp(*word, "--") != 0; word++) {
        value = option_value(word, option) ? option_value(word, option) : value;
    }
    return value;
}

static bool has_word(const char *const *argv, const char *words)
{
    while (*argv && !words_include(words, slice_of(*argv))) {
        argv++;
    }
    return *argv != NULL;
}

static void set_option(call *c, slice name, const char *value)
{
    if (name.size && value) {
        variables_set(&c->asks.options, name, slice_of(value));
    }
}

static void add_operand(call *c, const char *word)
{
    c->operands[c->operands[0] != NULL] = word;
}

static const char *folder(snapshot *s, const call *c, const char *name)
{
    return name && strcmp(name, ".") != 0 ? join_path(&s->memory, c->cwd, name) : c->cwd;
}

static void read_cmake_configure(snapshot *s, call *c, const char *const *argv)
{
    static const named_value settings[] = {{"CMAKE_GENERATOR", "-G"},
                                           {"CMAKE_GENERATOR_PLATFORM", "-A"},
                                           {"CMAKE_GENERATOR_TOOLSET", "-T"},
                                           {"CMAKE_TOOLCHAIN_FILE", "--toolchain"}};
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        set_option(c, slice_of(settings[i].name), last_value(argv, settings[i].value));
    }
    for (const char *const *word = argv + 1; *word; word++) {
        slice value = slice_of(option_value(word, "-D"));
        if (slice_has(value, "=")) {
            slice name = slice_split(&value, '=');
            set_option(c, slice_split(&name, ':'), value.size ? value.data : "");
        }
        if (word[1] &&
            words_include("-S -B -C -D -U -G -A -T --toolchain --preset --install-prefix", slice_of(*word))) {
            word++;
        } else if (**word != '-') {
            c->operands[0] = *word;
        }
    }

    c->asks.configures = true;
    c->asks.has_initial_cache = last_value(argv, "-C") != NULL;
    c->discards_cache = has_word(argv, "--fresh");
    c->build_dir = last_value(argv, "-B");
    c->source_dir = last_value(argv, "-S");
    const char *operand = c->operands[0];
    const bool is_configured = operand && disk_is_here(folder(s, c, operand), CMAKE_CACHE_FILE);
    if (is_configured && !c->build_dir) {
        c->build_dir = operand;
    } else if (!c->source_dir) {
        c->source_dir = operand ? operand : ".";
    }
}

static void read_cmake(snapshot *s, call *c, tool_command command)
{
    const bool builds = command.action == ACTION_BUILD;
    if (builds) {
        const char *dir = last_value(command.argv, "--build");
        c->build_dir = dir && dir[0] != '-' ? dir : NULL;
        c->asks.config = last_value(command.argv, "--config");
        c->asks.runner = TOOL_CMAKE;
    } else {
        read_cmake_configure(s, c, command.argv);
    }

    const char *name = last_value(command.argv, "--preset");
    const char *source = folder(s, c, c->source_dir);
    if (name && command.action != ACTION_WORKFLOW) {
        const cmake_preset preset =
            cmake_preset_read(&s->memory, source, name, builds, &c->asks.preset_options);
        c->asks.preset = preset;
        c->asks.config = c->asks.config ? c->asks.config : preset.configuration;
        if (!c->build_dir && preset.build_dir) {
            c->build_dir = join_path(&s->memory, source, preset.build_dir);
        }
    }
    if (!name && !c->build_dir) {
        c->build_dir = ".";
    }
}

/* Each built-in option may also be written as --name=value. Returns whether it took the next word too. */
static bool read_meson_option(snapshot *s, call *c, const char *const *word)
{
    slice value = slice_of(*word);
    if (slice_take(&value, "-D")) {
        value = slice_of(option_value(word, "-D"));
        const slice name = slice_split(&value, '=');
        set_option(c, name, value.size ? value.data : "");
        return !(*word)[2] && word[1];
    }
    if (!slice_take(&value, "--") ||
        words_include("reconfigure wipe clearcache fatal-meson-warnings profile-self no-pager help", value)) {
        return false;
    }

    const bool is_joined = slice_has(value, "=");
    char *name = (char *)arena_copy(&s->memory, slice_split(&value, '='));
    for (char *dash = strchr(name, '-'); dash; dash = strchr(dash, '-')) {
        *dash = '_';
    }
    const slice option = slice_of(strcmp(name, "warnlevel") == 0 ? "warning_level" : name);
    if (is_joined) {
        set_option(c, option, value.size ? value.data : "");
        return false;
    }
    const bool is_switch = words_include("debug strip werror prefer_static stdsplit errorlogs vsenv", option);
    set_option(c, option, is_switch ? "true" : word[1]);
    return !is_switch && word[1];
}

static void read_meson(snapshot *s, call *c, const char *const *argv)
{
    const slice verb = slice_of(argv[1]);
    if (!verb.size ||
        words_include("compile test install dist devenv introspect init wrap subprojects rewrite "
                      "env2mfile format help --version -v --help -h",
                      verb)) {
        c->build_dir = last_value(argv, "-C") ? last_value(argv, "-C") : ".";
        return;
    }

    /* "setup" may be left out. */
    for (const char *const *word = argv + 1 + words_include("setup configure", verb); *word; word++) {
        if (**word == '-') {
            word += read_meson_option(s, c, word);
        } else {
            add_operand(c, *word);
        }
    }
    c->discards_cache = has_word(argv, "--wipe");
    c->asks.configures = slice_is(verb, "configure") || has_word(argv, "--reconfigure --wipe");
    c->asks.sets_up = !slice_is(verb, "configure");

    /* The two folders come in either order. */
    const char *first = c->operands[0] ? c->operands[0] : "..";
    const char *second = c->operands[1] ? c->operands[1] : ".";
    if (!c->asks.sets_up) {
        c->build_dir = c->operands[0] ? first : ".";
    } else if (disk_is_here(folder(s, c, first), "meson.build")) {
        c->source_dir = first;
        c->build_dir = second;
    } else {
        c->build_dir = first;
        c->source_dir = disk_is_here(folder(s, c, second), "meson.build") ? second : NULL;
    }
}

static void add_all(variables *to, const variables *from, bool is_inline)
{
    for (size_t i = 0; i < from->list.count; i++) {
        const named_value *one = &from->list.items[i];
        /* Only the shell knows what it expands. The name still outranks a variable. */
        const bool is_known = !is_inline || !strpbrk(one->value, "$`%");
        variables_set(to, slice_of(one->name), slice_of(is_known ? one->value : REQUEST_UNKNOWN));
    }
}

/* Only what concerns one folder counts: the one that the build has shown, else the first. */
static void take_call(snapshot *s, const call *c, bool is_inline)
{
    const char *dir = c->build_dir ? folder(s, c, c->build_dir) : NULL;
    const char *wanted = s->given_build_dir ? s->given_build_dir : s->command.build_dir;
    if (is_inline && dir && (strpbrk(c->build_dir, "$`%~") || (wanted && !disk_is_same(dir, wanted)))) {
        return;
    }

    request_facts *request = &s->request;
    s->command.build_dir = dir;
    s->command.discards_cache |= c->discards_cache;
    if (c->source_dir && !(is_inline && strpbrk(c->source_dir, "$`%~"))) {
        s->command.source_dir = folder(s, c, c->source_dir);
    }
    add_all(&request->options, &c->asks.options, is_inline);
    add_all(&request->assigned, &c->asks.assigned, is_inline);
    add_all(&request->preset_options, &c->asks.preset_options, false);
    request->builds_nothing = c->asks.builds_nothing && (request->builds_nothing || !request->cwd);
    request->cwd = c->cwd;
    request->configures |= c->asks.configures;
    request->sets_up |= c->asks.sets_up;
    request->has_initial_cache |= c->asks.has_initial_cache;
    if (c->asks.preset.name) {
        request->preset = c->asks.preset;
    }
    if (c->asks.runner) {
        request->runner = c->asks.runner;
        const bool is_known = !c->asks.config || !is_inline || !strpbrk(c->asks.config, "$`%");
        request->config = is_known ? c->asks.config : REQUEST_UNKNOWN;
    }
}

static const char *const *skip_prefixes(const char *const *argv)
{
    while (*argv &&
           (slice_has(path_program(slice_of(*argv)), "=") || slice_has(path_folder(slice_of(*argv)), "=") ||
            words_include("env exec time nice nohup call !", path_program(slice_of(*argv))))) {
        argv++;
    }
    return argv;
}

static void read_assignments(call *c, const char *const *argv)
{
    for (const char *const *end = skip_prefixes(argv); argv < end; argv++) {
        slice value = slice_of(*argv);
        if (slice_has(value, "=")) {
            const slice name = slice_split(&value, '=');
            variables_set(&c->asks.assigned, name, value);
        }
    }
}

/* Whether a build tool is asked only to clean, or to list something. */
static bool only_tidies(tool_command command)
{
    const tool_id id = command.tool->id;
    if (has_word(command.argv, "--version --help --clean") ||
        (id == TOOL_NINJA && last_value(command.argv, "-t"))) {
        return true;
    }

    bool has_target = false;
    for (const char *const *word = command.argv + 1 + (id == TOOL_MESON && command.argv[1]); *word; word++) {
        const slice text = slice_of(*word);
        if (word[1] && words_include("-C --directory --build --config --preset", text)) {
            word++;
        } else if (words_include("clean distclean help uninstall --target=clean", text)) {
            has_target = true;
        } else if (**word != '-' && !slice_has(text, "=") && text_without("0123456789", text, "").size) {
            return false;
        }
    }
    return has_target;
}

static void read_call(snapshot *s, const char *cwd, const char *const *argv, bool is_inline)
{
    const tool_command command = tool_command_of(skip_prefixes(argv));
    const tool_id id = command.tool->id;
    call c = {.cwd = cwd};
    if (id == TOOL_MESON) {
        read_meson(s, &c, command.argv);
    } else if (id == TOOL_CMAKE && command.action != ACTION_OTHER && command.action != ACTION_INSTALL) {
        read_cmake(s, &c, command);
    } else if (command.action == ACTION_BUILD || (!is_inline && s->command.kind == COMMAND_BUILD)) {
        const char *dir = last_value(command.argv, "-C");
        dir = dir ? dir : last_value(command.argv, "--directory");
        c.build_dir = dir ? dir : ".";
        c.asks.runner = last_value(command.argv, "-f") ? TOOL_OTHER : id;
    } else {
        return;
    }

    if (c.asks.configures || c.asks.sets_up) {
        read_assignments(&c, argv);
    } else {
        c.asks.builds_nothing = only_tidies(command);
    }
    take_call(s, &c, is_inline);
    variables_free(&c.asks.assigned);
    variables_free(&c.asks.options);
    variables_free(&c.asks.preset_options);
}

static void read_script(snapshot *s, const char *const *const *commands)
{
    for (const char *cwd = s->cwd; *commands; commands++) {
        const char *const *words = skip_prefixes(*commands);
        if (!words_include("cd pushd", slice_of(words[0]))) {
            read_call(s, cwd, *commands, true);
        } else if (words[1] && !strpbrk(words[list_length(words) - 1], "$`%~")) {
            cwd = join_path(&s->memory, cwd, words[list_length(words) - 1]);
        } else {
            return;
        }
    }
}

void gather_request(snapshot *s)
{
    const char *const *const *commands = shell_inline_commands(&s->memory, skip_prefixes(s->argv));
    if (commands) {
        read_script(s, commands);
    } else {
        read_call(s, s->cwd, s->argv, false);
    }

    static const char *const compilers[] = {"CC", "CXX"};
    for (size_t i = 0; i < COUNT_OF(compilers); i++) {
        const char *named = variables_get(&s->request.assigned, compilers[i]);
        if (named && strcmp(named, REQUEST_UNKNOWN) != 0) {
            variables_set(&s->command.settings, slice_of(compilers[i]), slice_of(named));
        }
    }

    /* PyTorch's own ways to configure again. */
    s->command.discards_cache |= s->command.packages && has_word(s->argv, "--cmake");
    s->request.builds_nothing |=
        s->command.packages && has_word(s->argv, "clean sdist egg_info list uninstall");
}
