/* Only ninja says which command failed. make, MSBuild and setuptools echo theirs among all the others. */
#include "core/report/command.h"

#include "core/base/path.h"
#include "core/diagnose/passage.h"
#include "core/parse/readers.h"
#include "core/text/pattern.h"
#include "core/tools/command_line.h"
#include "core/tools/tool.h"

enum { LONGEST_COMMAND = 1024 * 1024, SEARCHED_LINES = 400, MOST_WORDS_BEFORE = 24 };

/* Quotes are not followed, since cmd.exe's nest and MSBuild writes none around a folder with spaces. */
slice command_from_compiler(slice command)
{
    slice rest = command;
    for (size_t i = 0; i < MOST_WORDS_BEFORE && rest.size; i++) {
        slice word = slice_word(&rest);
        word.size -= slice_ends(word, "\"");
        slice_take(&word, "\"");
        if (!slice_starts(word, "-") && tool_has(word, TRAIT_COMPILER | TRAIT_LINKER)) {
            return slice_from(command, (size_t)(path_base(word).data - command.data));
        }
    }
    return slice_of(NULL);
}

bool command_is_echoed(slice line)
{
    static lazy_pattern arguments = {.source = "\\A\\S+ +(?:[-/@]|\\S+\\.\\w{1,3} +[-/])"};
    const diagnostic d = diagnostic_parse(line);
    const slice own = command_from_compiler(d.body);
    const bool is_libtool = slice_starts(d.body, "libtool: ");
    if (!own.size || d.severity || (d.form != FORM_TEXT && d.form != FORM_STATUS && !is_libtool)) {
        return false;
    }

    /* A shell quotes the command that was killed, after its own words. */
    slice before = slice_head(d.body, d.body.size - own.size);
    slice_take(&before, ": && ");
    return (!slice_has(before, ": ") || is_libtool) && lazy_find(&arguments, own, NULL);
}

static bool writes_step(slice command, const cause *root)
{
    const slice output = meaning_output_of(command);
    const slice step = slice_of(root->step_name);
    return output.size && step.size && (path_ends_with(step, output) || path_ends_with(output, step));
}

static bool names_file(slice text, slice file)
{
    const size_t at = slice_find_folded(text, file);
    if (at == SLICE_NOT_FOUND) {
        return false;
    }
    const slice after = slice_from(text, at + file.size);
    return (at == 0 || strchr("/\\ \n", text.data[at - 1])) &&
           (!after.size || strchr(":(,\n", after.data[0]));
}

static bool compiles_file_of_error(slice command, const cause *root)
{
    static const char *const dots[] = {"./", "../", ".\\", "..\\"};
    while (command.size) {
        slice word = text_unquoted(command_next_word(&command));
        if (slice_starts(word, "/Tp") || slice_starts(word, "/Tc")) {
            word = slice_from(word, strlen("/Tp"));
        }
        while (text_take_any(&word, dots, COUNT_OF(dots))) {
        }
        if (command_is_source_file(word) &&
            (names_file(slice_of(root->file), word) || names_file(slice_of(root->chain), word))) {
            return true;
        }
    }
    return false;
}

static bool fits_error(slice command, const cause *root)
{
    static lazy_pattern only_compiles = {.source = " [-/][cES](?: |\\z)"};
    static lazy_pattern of_linker = {.source = "\\bLNK\\d{4}\\b|\\bld(?:\\.\\w+)?: |undefined reference"};
    if (!lazy_find(&of_linker, slice_of(root->evidence), NULL)) {
        return compiles_file_of_error(command, root);
    }

    /* Any other link may have run beside the step's. */
    const bool is_of_make = root->step_name && !slice_has(slice_of(root->evidence), "LNK");
    return !is_of_make && !lazy_find(&only_compiles, command, NULL);
}

static slice find_echo(arena *memory, const run *r, const cause *root)
{
    const log_text log = {.source = run_output(r)};
    const passage p = passage_read(memory, &log, (uint64_t)root->offset, SEARCHED_LINES, 0);
    slice nearest = slice_of(NULL);
    for (size_t i = p.centre; i-- > 0;) {
        const diagnostic *d = &p.lines[i].d;
        const slice command = d->form == FORM_STATUS ? d->step.text : d->body;
        if (!command_is_echoed(d->body)) {
            continue;
        }
        if (writes_step(command, root)) {
            return command;
        }
        if (i > 0 && i + 1 == p.centre && slice_ends(p.lines[i - 1].d.body, "Command attempted:")) {
            return text_unquoted(command);
        }
        if (!nearest.size && fits_error(command, root)) {
            nearest = command;
        }
    }
    return nearest;
}

/* What follows ninja's "FAILED:" is the command, unless someone has cut it from the log. */
static bool may_be_command(slice line)
{
    static lazy_pattern signs = {.source = "\\A\\S*[/\\\\]| [-/]\\S| && "};
    return diagnostic_parse(line).form == FORM_TEXT && lazy_find(&signs, line, NULL);
}

slice command_that_failed(arena *memory, const run *r, const cause *root, uint32_t step)
{
    slice command = slice_head(slice_of(root ? root->command : NULL), LONGEST_COMMAND);
    if (!command.size && step != NO_INDEX) {
        buf room = {0};
        command = slice_of(arena_copy(memory, run_step_command(r, step, LONGEST_COMMAND, &room)));
        buf_free(&room);
    }

    /* Half of a secret would not be known for one. */
    if (command.size == LONGEST_COMMAND) {
        command = slice_head(command, slice_find_last(command, ' '));
    }
    if (!r->dir && root && root->step_name && !may_be_command(command)) {
        command.size = 0;
    }

    /* A script that ran the whole build also quotes its command. */
    const bool is_wrapper = meaning_runs_build_tool(command) && !command_from_compiler(command).size;
    if (root && root->line > 0 && root->offset > 0 && (!command.size || is_wrapper)) {
        const slice echo = find_echo(memory, r, root);
        return echo.size ? echo : command;
    }
    return command;
}
