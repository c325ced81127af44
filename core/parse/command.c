/* Commands, as a build echoes them or as a process runs them. */
#include "core/parse/readers.h"

#include "core/tools/command_line.h"
#include "core/tools/tool.h"

#include <string.h>

slice text_unquoted(slice word)
{
    const bool is_quoted =
        word.size >= 2 && strchr("\"'`", word.data[0]) && strchr("\"'", word.data[word.size - 1]);
    return is_quoted ? (slice){word.data + 1, word.size - 2} : word;
}

bool command_is_source_file(slice name)
{
    static const char *const endings[] = {".c",  ".cc",  ".cpp", ".cxx", ".C",
                                          ".cu", ".f90", ".m",   ".S",   ".ixx"};
    const slice tail = slice_from(name, name.size - MIN_OF(name.size, strlen(".cpp")));
    return slice_is_any(slice_from(tail, slice_find_last(tail, '.')), endings, COUNT_OF(endings));
}

slice meaning_output_of(slice command)
{
    static const char *const attached[] = {"/Fo", "-Fo", "/out:", "/OUT:"};
    for (slice word = command_next_word(&command); word.size; word = command_next_word(&command)) {
        if (slice_is(word, "-o")) {
            return text_unquoted(command_next_word(&command));
        }
        if (text_take_any(&word, attached, COUNT_OF(attached))) {
            return text_unquoted(word);
        }
    }
    return slice_of(NULL);
}

void meaning_name_command(slice command, buf *name)
{
    enum { LONGEST = 100 };
    const slice output = meaning_output_of(command);
    const slice line = slice_split(&command, '\n');
    buf_add(name, output.size ? output : slice_head(line, LONGEST));
    buf_puts(name, !output.size && line.size > LONGEST ? "..." : "");
}

bool meaning_runs_build_tool(slice command)
{
    for (slice word = command_next_word(&command); word.size; word = command_next_word(&command)) {
        if (tool_is(word, TOOL_MAKE) || tool_is(word, TOOL_NINJA) || slice_is(word, "--build")) {
            return true;
        }
    }
    return false;
}

bool command_read_echo(diagnostic *d)
{
    static const char *const short_forms[] = {"CC", "CXX", "CCLD", "CXXLD", "LD",
                                              "AR", "AS",  "GEN",  "LINK",  "HOSTCC"};
    static const char *const libtool[] = {"libtool:", "compile:", "link:"};
    slice rest = d->body;
    slice word = command_next_word(&rest);

    /* Most lines of a long log are diagnostics, their includes and their quoted source. */
    const bool starts_with_place = slice_ends(word, ":") && !slice_is_any(word, libtool, COUNT_OF(libtool));
    if (!rest.size || starts_with_place || slice_ends(rest, ",") || slice_ends(rest, ":") ||
        slice_is(word, "|") || slice_starts(rest, " |")) {
        return false;
    }

    /* "  CC [M]  a.o", from a quiet makefile. */
    if (slice_is_any(word, short_forms, COUNT_OF(short_forms))) {
        rest = slice_trim(rest);
        slice_take(&rest, "[M]");
        const slice name = slice_word(&rest);
        return !rest.size && !slice_has(name, "=") && read_as_step(d, LINE_ANNOUNCE, name);
    }

    if (slice_is(word, "cd")) {
        rest = text_after(rest, " && ");
        word = command_next_word(&rest);
    }
    while (slice_is_any(word, libtool, COUNT_OF(libtool)) || tool_has_exact(word, TRAIT_LAUNCHER)) {
        word = command_next_word(&rest);
    }
    if (!tool_has_exact(text_unquoted(word), TRAIT_COMPILER)) {
        return false;
    }

    /* Without -o, the source stands for the object. */
    slice name = meaning_output_of(rest);
    while (!name.size && rest.size) {
        word = command_next_word(&rest);
        if (command_is_source_file(word)) {
            name = word;
        }
    }
    return read_as_step(d, LINE_COMPILE, name);
}
