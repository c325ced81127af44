/* What kind of command the user runs, and what its words ask for. */
#include "core/checks/toolchain/gather.h"

#include "core/base/path.h"
#include "core/tools/command_line.h"
#include "core/tools/shell_line.h"
#include "core/tools/tool.h"

#include <string.h>

/* Whether a shell's inline text only runs programs that neither build nor change the environment. */
static bool is_inert(slice text)
{
    for (size_t start = 0, i = 0; i <= text.size; i++) {
        const bool redirects = i && i < text.size && text.data[i] == '&' && text.data[i - 1] == '>';
        if (i < text.size && (redirects || !strchr(";&|\n(`", text.data[i]))) {
            continue;
        }

        slice command = slice_from(slice_head(text, i), start);
        slice program = slice_word(&command);
        while (words_include("if then else while until do exec ! {", program)) {
            program = slice_word(&command);
        }
        if (program.size && !words_include("true false : echo printf sleep touch cat test [ cd mkdir rm exit "
                                           "done fi } seq yes head tail ls date",
                                           path_program(program))) {
            return false;
        }
        start = i + 1;
    }
    return true;
}

static command_kind kind_of(const char *const *argv)
{
    const slice program = path_program(slice_of(argv[0]));
    const tool_info *tool = tool_find(program);
    const tool_action action = tool_action_of(tool, argv);
    /* "build-clang" may be a script, so a compiler counts only by its plain name. */
    const bool is_compiler = (tool->traits & TRAIT_COMPILER) && words_include(tool->names, program);

    if (action == ACTION_CONFIGURE || action == ACTION_WORKFLOW) {
        return COMMAND_CONFIGURE;
    }
    if (action == ACTION_BUILD || tool->id == TOOL_MESON || is_compiler) {
        return COMMAND_BUILD;
    }
    if (tool->id == TOOL_CMAKE) {
        return COMMAND_INERT;
    }
    if (tool->traits & TRAIT_RUNS_PYTHON) {
        return COMMAND_PYTHON;
    }

    const char *text = shell_inline_text(argv);
    return is_inert(text ? slice_of(text) : program) ? COMMAND_INERT : COMMAND_SCRIPT;
}

static void add_setting(command_facts *command, slice assignment)
{
    if (slice_has(assignment, "=")) {
        slice name = slice_split(&assignment, '=');
        variables_set(&command->settings, slice_split(&name, ':'), assignment);
    }
}

static void read_option(command_facts *command, const char *const *word)
{
    static const named_value settings[] = {{"CMAKE_GENERATOR", "-G"},
                                           {"CMAKE_TOOLCHAIN_FILE", "--toolchain"},
                                           {"CMAKE_GENERATOR_PLATFORM", "-A"}};
    static const char *const job_options[] = {"-j", "--jobs", "--parallel"};
    const slice text = slice_of(*word);
    add_setting(command, slice_of(option_value(word, "-D")));
    if (tool_is(slice_of(command->program), TOOL_MAKE) && !slice_starts(text, "-")) {
        add_setting(command, text);
    }
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        const char *value = option_value(word, settings[i].value);
        if (value && (command->kind == COMMAND_CONFIGURE || strcmp(settings[i].value, "-A") != 0)) {
            variables_set(&command->settings, slice_of(settings[i].name), slice_of(value));
        }
    }

    for (size_t i = 0; i < COUNT_OF(job_options); i++) {
        slice count = slice_of(option_value(word, job_options[i]));
        slice_take_number(&count, &command->jobs);
    }
    if (option_value(word, "--host") || option_value(word, "--cross-file") ||
        option_value(word, "--plat-name") || text_mentions(*word, "p:Platform=")) {
        command->cross = *word;
    }
    command->uses_presets |= slice_starts(text, "--preset");
}

/* The folders above a script say nothing about what it does, except for PyTorch's "inductor". */
static bool is_about(const char *word, const char *subject)
{
    const slice whole = slice_of(word);
    return text_mentions(path_is_absolute(whole) ? path_base(whole).data : word, subject) ||
           (path_passes(whole, subject, NULL) && slice_is(slice_of(subject), "inductor"));
}

static void read_python_words(snapshot *s, const char *const *words)
{
    bool has_python = false;
    bool is_for_other = false;
    bool has_inductor = false;
    bool uses_own_tools = false;
    for (const char *const *word = words; *word; word++) {
        const slice name = path_program(slice_of(*word));
        const bool is_module = word > words && strcmp(word[-1], "-m") == 0;
        s->command.packages |= tool_has(name, TRAIT_BUILDS_PACKAGES) || words_include("setup.py", name) ||
                               (is_module && slice_is(name, "build"));
        s->command.makes_wheel |=
            slice_is(name, is_module ? "build" : "wheel") || slice_is(name, "bdist_wheel");

        uses_own_tools |= words_include("setup.py spin --no-build-isolation --no-isolation -n", name);
        has_inductor |= has_python && (is_about(*word, "inductor") || is_about(*word, "triton"));
        s->command.names_xpu |= is_about(*word, "xpu");
        is_for_other |= is_about(*word, "cuda") || words_include("cpu --device=cpu --devices=cpu", name);
        has_python |= tool_has(name, TRAIT_RUNS_PYTHON);
        const slice script = slice_ends(name, ".py") ? disk_read(s, s->cwd, *word) : slice_of("");
        s->command.sets_up_sdks |=
            text_has_any(script, "setvars|vars.sh|vars.bat|ZE_PATH|LEVEL_ZERO|ONEAPI_ROOT|CMPLR_ROOT");
    }

    s->command.isolates = s->command.packages && !uses_own_tools;
    /* Installing Triton compiles no kernel, and Inductor needs Level Zero only for an Intel GPU. */
    s->command.runs_inductor =
        has_inductor && !s->command.packages && (s->command.names_xpu || !is_for_other);
}

void gather_command(snapshot *s)
{
    command_facts *command = &s->command;
    if (!s->argv || !s->argv[0]) {
        return;
    }

    command->kind = kind_of(s->argv);
    command->program = s->argv[0];
    const char *script = shell_inline_text(s->argv);
    const char *const *words = script ? command_split(&s->memory, slice_of(script)) : s->argv;
    for (size_t i = 0; words[i] && command->kind != COMMAND_INERT; i++) {
        read_option(command, words + i);
    }

    if (snapshot_is_wrapped(s)) {
        read_python_words(s, words);
    }
    gather_request(s);
}
