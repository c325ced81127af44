#include "core/checks/programs/uses.h"

#include "core/base/chars.h"
#include "core/base/mem.h"
#include "core/base/path.h"
#include "core/checks/forecast/cmd.h"
#include "core/checks/toolchain/compare.h"
#include "core/tools/command_line.h"
#include "core/tools/tool.h"

enum { DEEPEST_SHELL = 4, MOST_FILES = 16 };

static const char sh_builtins[] =
    ": [ [[ ! alias bg break command continue declare echo exec exit false fg for getopts hash jobs kill let "
    "local printf pwd read readonly return set shift shopt test time times trap true type typeset ulimit "
    "umask unalias wait";
static const char cmd_builtins[] =
    "assoc break call cls color copy date del dir echo else endlocal erase exit for ftype goto if md mkdir "
    "mklink move pause prompt rd rem ren rename rmdir set setlocal shift start time title type ver verify "
    "vol";

typedef struct {
    const use_sink *sink;
    slice response;
    arena memory;
    uint32_t files_read;
} step_reader;

/* One running shell. */
typedef struct {
    step_reader *step;
    line_syntax syntax;
    const char *dir;
    const char *search;
    uint32_t dir_group; /* the brackets in which `dir` was set */
    uint32_t depth;
} shell_state;

/* What is left of a command as its launchers are taken off. */
typedef struct {
    shell_state shell;
    const char *const *argv;
    const slice *written;
    command_need need;
} launch;

static void walk(shell_state shell, line_syntax syntax, slice text, command_need need);

bool use_is_unknown(const char *word)
{
    return strpbrk(word, "$`%*?!{[") != NULL || word[0] == '~';
}

static bool word_is(const char *word, const char *choices)
{
    return word && words_include(choices, slice_of(word));
}

static void skip(launch *l, size_t count)
{
    for (; count && l->argv[0]; count--) {
        l->argv++;
        l->written++;
    }
}

static void report(const launch *l, program_use use)
{
    use.dir = l->shell.dir;
    use.search = l->shell.search;
    use.need = l->need;
    l->shell.step->sink->take(l->shell.step->sink->context, &use);
}

static void report_launcher(const launch *l)
{
    report(l, (program_use){.name = l->argv[0]});
}

static const char *seen_from(const shell_state *shell, const char *path)
{
    if (path_is_absolute(slice_of(path)) || !shell->dir[0]) {
        return path;
    }
    return join_path(&shell->step->memory, shell->dir, path);
}

static bool read_file(const shell_state *shell, const char *name, buf *text)
{
    step_reader *step = shell->step;
    const char *path = seen_from(shell, name);
    return step->sink->read && !use_is_unknown(path) && step->files_read++ < MOST_FILES &&
           step->sink->read(step->sink->context, path, text);
}

static void follow_file(const launch *l, line_syntax syntax, const char *name, const char *prelude)
{
    buf text = {0};
    buf_puts(&text, prelude);
    if (read_file(&l->shell, name, &text)) {
        walk(l->shell, syntax, buf_slice(&text), l->need);
    }
    buf_free(&text);
}

/* ---- The folder and the PATH ---- */

static void change_dir(shell_state *shell, const char *dir)
{
    const bool is_known = dir && dir[0] != '-';
    shell->dir = is_known ? arena_strdup(&shell->step->memory, seen_from(shell, dir)) : USE_UNKNOWN;
}

/* False if the word is no NAME=value. */
static bool take_assignment(shell_state *shell, const char *word)
{
    slice value = slice_of(word);
    const slice name = slice_split(&value, '=');
    if (!word || !strchr(word, '=') || !name.size || word[0] == '-' || path_folder(name).size) {
        return false;
    }

    if (slice_is(name, "PATH") || (shell->step->sink->windows && words_include("PATH", name))) {
        shell->search = shell->search ? USE_UNKNOWN : arena_copy(&shell->step->memory, value);
    }
    return true;
}

/* True if the command is one of those that change the shell itself. */
static bool change_shell(shell_state *shell, const simple_command *command)
{
    const char *const *argv = command->argv;
    const bool is_sh = shell->syntax == SYNTAX_SH;
    if (word_is(argv[0], "cd chdir pushd popd")) {
        const char *dir = word_is(argv[1], "/D -P -L --") ? argv[2] : argv[1];
        /* cmd.exe takes a name with spaces without quotes. */
        const bool is_plain = dir && (is_sh || !(dir == argv[1] ? argv[2] : argv[3]));
        change_dir(shell, is_plain && command->need != NEED_MAYBE ? dir : NULL);
        shell->dir_group = command->group;
    } else if (word_is(argv[0], is_sh ? "export" : "set")) {
        for (size_t i = 1; argv[i]; i++) {
            if (take_assignment(shell, argv[i]) && shell->search && !is_sh && argv[i + 1]) {
                shell->search = USE_UNKNOWN;
            }
        }
    } else if (word_is(argv[0], is_sh ? ". source eval unset" : "path")) {
        shell->dir = shell->search = USE_UNKNOWN;
    } else {
        return false;
    }
    return true;
}

/* ---- Programs that run another. Each takes its own words off, and is false if no command is left. ---- */

/* For env and for `cmake -E env`. */
static bool take_environment(launch *l)
{
    for (; l->argv[0]; skip(l, 1)) {
        const char *word = l->argv[0];
        if (word[0] != '-' && !take_assignment(&l->shell, word)) {
            return true;
        }
        if (word_is(word, "-u --unset --modify")) {
            skip(l, 1);
            word = slice_of(l->argv[0]).data;
        } else if (word[0] == '-' && !word_is(word, "--") && !slice_starts(slice_of(word), "--unset=")) {
            return false;
        } else if (word[0] != '-') {
            continue;
        }

        if (text_starts_with_any(slice_of(word), "PATH|--unset=PATH")) {
            l->shell.search = USE_UNKNOWN;
        }
    }
    return false;
}

/* CMake's own wrappers have their options first, and the command after "--". */
static bool take_cmake_wrapper(launch *l)
{
    for (; l->argv[0] && !word_is(l->argv[0], "--"); skip(l, 1)) {
        slice value = slice_of(l->argv[0]);
        if (words_include("--launcher --tidy --iwyu --cpplint --cppcheck", slice_split(&value, '='))) {
            report(l, (program_use){.name = arena_copy(&l->shell.step->memory, slice_split(&value, ';'))});
        }
    }
    skip(l, 1);
    return true;
}

static bool take_cmake(launch *l)
{
    const char *mode = l->argv[2];
    skip(l, 3);
    if (word_is(mode, "env")) {
        return take_environment(l);
    }
    if (word_is(mode, "chdir")) {
        change_dir(&l->shell, l->argv[0]);
        skip(l, 1);
        return true;
    }
    if (word_is(mode, "cmake_link_script")) {
        const bool windows = l->shell.step->sink->windows;
        follow_file(l, windows ? SYNTAX_NO_SHELL : SYNTAX_SH, slice_of(l->argv[0]).data,
                    windows ? "" : "set -e\n");
        return false;
    }
    return word_is(mode, "time") || take_cmake_wrapper(l);
}

static bool runs_through_cmake(const char *const *argv)
{
    return word_is(argv[1], "-E") &&
           word_is(argv[2], "env chdir time cmake_link_script __run_co_compile vs_link_exe vs_link_dll");
}

/* meson --internal exe [--capture FILE] -- COMMAND */
static bool take_meson(launch *l)
{
    while (l->argv[0] && !word_is(l->argv[0], "--")) {
        skip(l, 1);
    }
    skip(l, 1);
    return true;
}

/* Its options and numbers are skipped. An option that takes a word would be misread, so none is certain. */
static bool take_prefix_program(launch *l)
{
    for (skip(l, 1); l->argv[0] && (l->argv[0][0] == '-' || ascii_is_digit(l->argv[0][0])); skip(l, 1)) {
        if (l->argv[0][0] == '-' && !word_is(l->argv[0], "-n --")) {
            l->need = NEED_MAYBE;
        }
    }
    return true;
}

/* What follows /C loses its outer quotes, unless they hold only a program's name. */
static void follow_cmd(launch *l)
{
    while (l->argv[0] && !word_is(l->argv[0], "/C /K")) {
        skip(l, 1);
    }
    skip(l, 1);
    if (!l->argv[0]) {
        return;
    }

    const slice last = l->written[list_length(l->argv) - 1];
    slice text = {l->written[0].data, (size_t)(last.data + last.size - l->written[0].data)};
    const slice first = slice_of(l->argv[0]);
    const bool is_name = first.size + 2 == l->written[0].size && !strpbrk(first.data, "&|<>") &&
                         path_is_absolute(first) && (cmd_is_script(first) || slice_ends(first, ".exe"));
    if (!is_name && slice_take(&text, "\"")) {
        text.size -= slice_ends(text, "\"");
    }
    walk(l->shell, SYNTAX_CMD, text, l->need);
}

static bool is_cmake_script(const char *word)
{
    const slice path = slice_of(word);
    return path_passes(path, "CMakeFiles", NULL) && (cmd_is_script(path) || slice_ends(path, ".sh"));
}

/* False if it is no shell that can be followed. */
static bool follow_shell(launch *l, tool_id id)
{
    const bool is_sh = id == TOOL_SH && !l->shell.step->sink->windows &&
                       !words_include("fish busybox", path_program(slice_of(l->argv[0])));
    if (is_sh && word_is(l->argv[1], "-c -ec") && l->argv[2]) {
        report_launcher(l);
        /* Another shell has other built-in commands. */
        walk(l->shell, SYNTAX_SH, slice_of(l->argv[2]),
             words_include("sh dash bash", path_program(slice_of(l->argv[0]))) ? l->need : NEED_MAYBE);
    } else if (is_sh && is_cmake_script(l->argv[1])) {
        report_launcher(l);
        follow_file(l, SYNTAX_SH, l->argv[1], "");
    } else if (id == TOOL_CMD) {
        report_launcher(l);
        follow_cmd(l);
    } else if (is_cmake_script(l->argv[0])) {
        follow_file(l, l->shell.step->sink->windows ? SYNTAX_CMD : SYNTAX_SH, l->argv[0], "");
    } else {
        return false;
    }
    return true;
}

/* ---- Programs that a compiler starts ---- */

typedef struct {
    const char *linker;        /* the option that chooses one */
    const char *targets;       /* the one that asks for ahead-of-time code */
    const char *host_compiler; /* of nvcc */
    bool stops_early;          /* before the link */
    bool links_device_code;
    bool has_own_tools; /* it is told where to look for them */
} compiler_options;

static void read_options(const launch *l, const char *const *words, compiler_options *options)
{
    for (; *words; words++) {
        slice word = slice_of(*words);
        if (!slice_take(&word, "-") && !(l->shell.step->sink->windows && slice_take(&word, "/"))) {
            continue;
        }

        if (word.size == 1) {
            options->stops_early |= strchr("cESM", word.data[0]) != NULL;
        } else if (slice_starts(word, "fuse-ld=") || slice_starts(word, "-ld-path=")) {
            options->linker = *words;
        } else if (slice_starts(word, "fsycl-targets=") && text_has_any(word, "spir64_gen|intel_gpu_")) {
            options->targets = *words;
        } else if (slice_take(&word, "ccbin") || slice_take(&word, "-compiler-bindir")) {
            options->host_compiler = slice_take(&word, "=") ? word.data : words[1];
        } else if (word.data[0] == 'f') {
            options->stops_early |= words_include("fsyntax-only fsycl-device-only", word);
            options->links_device_code |= slice_is(word, "fno-sycl-rdc");
        }
        options->has_own_tools |= slice_starts(word, "B") || slice_starts(word, "-gcc-toolchain");
    }
}

/* A step that only compiles is spared a look at the disk: CMake gives each C++ source a file of its own. */
static void read_response_files(const launch *l, compiler_options *options)
{
    step_reader *step = l->shell.step;
    for (const char *const *word = l->argv + 1; *word; word++) {
        buf text = {0};
        if (**word == '@' && step->response.size) {
            buf_add(&text, step->response);
        } else if (**word == '@' && !options->stops_early) {
            read_file(&l->shell, *word + 1, &text);
        }
        if (text.size) {
            read_options(l, command_split(&step->memory, buf_slice(&text)), options);
        }
        buf_free(&text);
    }
}

/* A wrapper script may do anything, so behind one only ocloc is worth a word. */
static void report_implied(const launch *l, bool is_wrapped)
{
    compiler_options options = {0};
    read_options(l, l->argv + 1, &options);
    read_response_files(l, &options);

    if (options.targets && (!options.stops_early || options.links_device_code)) {
        report(l, (program_use){.name = "ocloc", .compiler = l->argv[0], .option = options.targets});
    }
    if (!is_wrapped && path_is_absolute(slice_of(options.host_compiler))) {
        report(l, (program_use){.name = options.host_compiler, .compiler = l->argv[0], .option = "-ccbin"});
    }
    if (is_wrapped || !options.linker || options.stops_early) {
        return;
    }

    const char *value = strchr(options.linker, '=') + 1;
    const bool is_name = slice_starts(slice_of(options.linker), "-f") && !path_folder(slice_of(value)).size;
    if (value[0] && (path_is_absolute(slice_of(value)) || !options.has_own_tools) &&
        !word_is(value, "ld link")) {
        const char *name = is_name ? arena_printf(&l->shell.step->memory, "ld.%s", value) : value;
        report(l, (program_use){.name = name, .compiler = l->argv[0], .option = options.linker});
    }
}

static void look_behind_wrapper(launch l)
{
    enum { MOST_OWN_WORDS = 4 };
    l.need = MIN_OF(l.need, NEED_RUNS);
    for (size_t i = 0; i < MOST_OWN_WORDS && l.argv[1]; i++) {
        skip(&l, 1);
        if (l.argv[0][0] != '-' && tool_has(slice_of(l.argv[0]), TRAIT_COMPILER)) {
            report_implied(&l, true);
            return;
        }
    }
}

/* ---- Commands ---- */

/* Windows tries ever more words of a path with spaces that has no quotes. */
static void doubt_unquoted_path(launch *l)
{
    if (!path_is_absolute(l->written[0]) ||
        path_program(l->written[0]).size < path_base(l->written[0]).size) {
        return;
    }
    if (l->argv[1] && !cmd_is_script(l->written[0])) {
        l->need = NEED_MAYBE;
    }
}

/* Reports the first program. True if that runs another, with which `l` then starts. */
static bool take_program(launch *l)
{
    const char *const *argv = l->argv;
    const tool_info *tool = tool_find(slice_of(argv[0]));
    if (follow_shell(l, tool->id)) {
        return false;
    }

    const bool has_command = argv[1] && argv[1][0] != '-' && !strchr(argv[1], '=');
    if ((tool->traits & TRAIT_LAUNCHER) && has_command) {
        report_launcher(l);
        skip(l, 1);
        return true;
    }
    if (tool->id == TOOL_ENV) {
        report_launcher(l);
        skip(l, 1);
        return take_environment(l);
    }
    if (tool->id == TOOL_CMAKE && runs_through_cmake(argv)) {
        report_launcher(l);
        return take_cmake(l);
    }
    if (words_include("nice nohup time timeout", path_base(slice_of(argv[0]))) &&
        !l->shell.step->sink->windows) {
        report_launcher(l);
        return take_prefix_program(l);
    }

    report(l, (program_use){.name = argv[0], .argv = argv});
    if (tool->traits & TRAIT_COMPILER) {
        report_implied(l, false);
    } else if (tool->id == TOOL_UNKNOWN || tool->id == TOOL_PYTHON) {
        look_behind_wrapper(*l);
    }
    return tool->id == TOOL_MESON && word_is(argv[1], "--internal") && word_is(argv[2], "exe") &&
           take_meson(l);
}

static bool is_builtin(const launch *l)
{
    const char *word = l->argv[0];
    if (l->shell.syntax == SYNTAX_SH) {
        return word_is(word, sh_builtins);
    }

    /* "echo." and "cd\" are built in too, and "D:" changes the drive. */
    const slice name = {word, strcspn(word, "./\\(=,;:")};
    const bool is_file = path_program(slice_of(word)).size < path_base(slice_of(word)).size;
    return l->shell.syntax == SYNTAX_CMD && !is_file &&
           (words_include(cmd_builtins, name) || words_include("cd path", name) ||
            slice_ends(slice_of(word), ":"));
}

static void take_command(void *context, const simple_command *command)
{
    shell_state *shell = context;
    if (shell->dir_group && shell->dir_group != command->group) {
        shell->dir = USE_UNKNOWN;
        shell->dir_group = 0;
    }
    if (shell->syntax != SYNTAX_NO_SHELL && change_shell(shell, command)) {
        return;
    }

    launch l = {*shell, command->argv, command->written, command->need};
    while (shell->syntax == SYNTAX_SH && take_assignment(&l.shell, l.argv[0])) {
        skip(&l, 1);
    }
    if (!l.argv[0]) {
        shell->search = l.shell.search;
        return;
    }

    if (shell->syntax == SYNTAX_NO_SHELL) {
        doubt_unquoted_path(&l);
    } else if (word_is(l.argv[0], shell->syntax == SYNTAX_SH ? "exec time command" : "call") && l.argv[1] &&
               l.argv[1][0] != '-' && l.argv[1][0] != ':') {
        skip(&l, 1);
    }

    /* A batch file shares its caller's variables, and may be named without its ending. */
    const bool may_set_up = shell->syntax == SYNTAX_CMD && !is_cmake_script(l.argv[0]) &&
                            (l.argv != command->argv || cmd_is_script(slice_of(l.argv[0])));
    for (bool goes_on = !is_builtin(&l); goes_on && l.argv[0] && l.argv[0][0];) {
        goes_on = take_program(&l);
    }
    if (may_set_up) {
        shell->dir = shell->search = USE_UNKNOWN;
    }
}

static void walk(shell_state shell, line_syntax syntax, slice text, command_need need)
{
    shell.syntax = syntax;
    shell.dir_group = 0;
    if (shell.depth++ < DEEPEST_SHELL) {
        shell_line_walk(text, syntax, need, (command_sink){take_command, &shell});
    }
}

void find_program_uses(slice command, slice response, const use_sink *sink)
{
    step_reader step = {.sink = sink, .response = response};
    const line_syntax on_windows = sink->is_for_make ? SYNTAX_CMD : SYNTAX_NO_SHELL;
    walk((shell_state){.step = &step, .dir = ""}, sink->windows ? on_windows : SYNTAX_SH, command,
         NEED_REQUIRED);
    arena_free(&step.memory);
}

bool use_is_compiler(const char *program)
{
    /* The table of tools would take these numbers for versions. */
    return tool_has(slice_of(program), TRAIT_COMPILER) ||
           words_include("f77 f95 mpif90", path_program(slice_of(program)));
}

const char *use_choosing_flags(arena *memory, const char *const *argv)
{
    buf flags = {0};
    for (size_t i = 1; argv[i]; i++) {
        if (text_starts_with_any(slice_of(argv[i]), "-m32|-m64|--target=|-target") ||
            strcmp(argv[i - 1], "-target") == 0 || (i == 1 && argv[i][0] == '+')) {
            buf_printf(&flags, "%s ", argv[i]);
        }
    }
    return arena_take_buf(memory, &flags);
}

source_kind use_source_kind(const char *const *argv)
{
    static const char *const endings[SOURCE_KINDS] = {[SOURCE_C] = "c",
                                                      [SOURCE_CXX] = "cc cpp cxx c++ cppm ixx",
                                                      [SOURCE_FORTRAN] = "f for f77 f90 f95 f03 f08"};
    /* The source is mostly the last word. */
    for (size_t i = list_length(argv); i-- > 1;) {
        const slice word = slice_of(argv[i]);
        const size_t dot = argv[i][0] == '-' ? SLICE_NOT_FOUND : slice_find_last(word, '.');
        for (source_kind kind = SOURCE_C; kind < SOURCE_KINDS && dot != SLICE_NOT_FOUND; kind++) {
            if (words_include(endings[kind], slice_from(word, dot + 1))) {
                return slice_ends(word, ".C") ? SOURCE_CXX : kind;
            }
        }
    }
    return SOURCE_NONE;
}
