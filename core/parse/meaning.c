#include "core/parse/meaning.h"

#include "core/base/path.h"
#include "core/text/text.h"
#include "core/tools/drivers.h"

#include <string.h>

static bool take_any(slice *text, const char *const *prefixes, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (slice_take(text, prefixes[i])) {
            return true;
        }
    }
    return false;
}

/* What follows the first `marker`; empty if there is none. */
static slice after(slice text, const char *marker)
{
    const size_t at = slice_find(text, slice_of(marker));
    return slice_from(text, at == SLICE_NOT_FOUND ? text.size : at + strlen(marker));
}

static slice before(slice text, const char *marker)
{
    return slice_head(text, slice_find(text, slice_of(marker)));
}

static slice unquoted(slice word)
{
    const bool quoted =
        word.size >= 2 && strchr("\"'`", word.data[0]) && strchr("\"'", word.data[word.size - 1]);
    return quoted ? (slice){word.data + 1, word.size - 2} : word;
}

/* A word of a command, with the spaces that quotes protect. */
static slice take_argument(slice *command)
{
    *command = slice_trim(*command);
    size_t size = 0;
    for (char quote = 0; size < command->size && (quote || command->data[size] != ' '); size++) {
        const char c = command->data[size];
        quote = (char)(c == quote ? 0 : !quote && (c == '"' || c == '\'') ? c : quote);
    }
    const slice word = slice_head(*command, size);
    *command = slice_from(*command, size);
    return word;
}

slice meaning_output_of(slice command)
{
    static const char *const attached[] = {"/Fo", "-Fo", "/out:", "/OUT:"};
    for (slice word = take_argument(&command); word.size; word = take_argument(&command)) {
        if (slice_is(word, "-o")) {
            return unquoted(take_argument(&command));
        }
        if (take_any(&word, attached, COUNT_OF(attached))) {
            return unquoted(word);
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
    for (slice word = take_argument(&command); word.size; word = take_argument(&command)) {
        if (driver_is_make(word) || driver_is_ninja(word) || slice_is(word, "--build")) {
            return true;
        }
    }
    return false;
}

run_phase meaning_phase_of_step(slice name)
{
    static const char *const installs[] = {"install.util", "install", "strip.util", "meson-internal__install",
                                           "meson-install"};
    static const char *const packages[] = {"package.util", "package_source.util", "meson-internal__dist"};
    const slice base = path_base(name);
    return slice_is_any(base, installs, COUNT_OF(installs))   ? PHASE_INSTALL
           : slice_is_any(base, packages, COUNT_OF(packages)) ? PHASE_PACKAGE
                                                              : PHASE_BUILD;
}

static run_phase phase_of_line(slice line)
{
    static const struct {
        const char *start;
        run_phase phase;
    } marks[] = {
        {"-- The C compiler identification", PHASE_CONFIGURE},
        {"-- The CXX compiler identification", PHASE_CONFIGURE},
        {"-- Configuring done", PHASE_CONFIGURE},
        {"The Meson build system", PHASE_CONFIGURE},
        {"checking build system type", PHASE_CONFIGURE},
        {"checking for gcc...", PHASE_CONFIGURE},
        {"Re-checking globbed directories", PHASE_CONFIGURE},
        {"Re-running CMake", PHASE_CONFIGURE},
        {"Regenerating build files", PHASE_CONFIGURE},
        {"running build_ext", PHASE_BUILD},
        {"Install the project...", PHASE_INSTALL},
        {"-- Install configuration:", PHASE_INSTALL},
        {"running install", PHASE_INSTALL},
        {"Installing collected packages", PHASE_INSTALL},
        {"Run CPack packaging tool", PHASE_PACKAGE},
        {"CPack: Create package", PHASE_PACKAGE},
        {"Created wheel for ", PHASE_PACKAGE},
        {"*** Making wheel", PHASE_PACKAGE},
    };
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        if (line.size && line.data[0] == marks[i].start[0] && slice_starts(line, marks[i].start)) {
            return marks[i].phase;
        }
    }
    return slice_starts(line, "creating '") && slice_has(line, ".whl'") ? PHASE_PACKAGE : PHASE_NONE;
}

/* "Building CXX object NAME", "Linking C static library NAME", "Generating NAME, OTHER". */
static slice name_in_description(slice description)
{
    static const char *const nouns[] = {" object ", " library ",   " executable ",
                                        " module ", " link file ", " target "};
    static const char *const verbs[] = {"Building ", "Linking ", "Compiling "};
    slice rest = description;
    if (slice_take(&rest, "Generating ")) {
        return before(before(rest, ", "), " with a custom command");
    }
    const bool has_verb = take_any(&rest, verbs, COUNT_OF(verbs));
    for (size_t i = 0; has_verb && i < COUNT_OF(nouns); i++) {
        if (after(description, nouns[i]).size) {
            return after(description, nouns[i]);
        }
    }
    const slice output = meaning_output_of(description);
    return output.size ? output : description;
}

static bool read_status(slice line, const char *format, line_meaning *meaning)
{
    int64_t counts[3] = {UNKNOWN, UNKNOWN, UNKNOWN};
    static const char letters[] = "fst";
    buf room = {0};
    bool matches = true;
    for (slice rest = slice_trim(text_strip(slice_of(format), NULL, &room)); matches && rest.size;
         rest = slice_from(rest, 1)) {
        if (!slice_take(&rest, "%") || slice_starts(rest, "%")) {
            matches = line.size && line.data[0] == rest.data[0];
            line = slice_from(line, 1);
            continue;
        }
        const char *count = rest.size ? strchr(letters, rest.data[0]) : NULL;
        line = slice_trim(line);
        matches = rest.size && (!count || slice_take_number(&line, &counts[count - letters]));
        while (!count && line.size && line.data[0] && strchr("0123456789.:?%", line.data[0])) {
            line = slice_from(line, 1);
        }
    }
    buf_free(&room);
    meaning->finished = counts[0] != UNKNOWN ? counts[0] : counts[1];
    meaning->total = counts[2];
    meaning->text = slice_trim(line);
    return matches && meaning->finished != UNKNOWN && meaning->finished <= meaning->total &&
           meaning->total < INT32_MAX && meaning->text.size;
}

static line_kind read_ninja(slice line, const char *status_format, line_meaning *meaning)
{
    if ((status_format && read_status(line, status_format, meaning)) ||
        (slice_starts(line, "[") && read_status(line, "[%f/%t]", meaning))) {
        meaning->name = name_in_description(meaning->text);
        meaning->phase = phase_of_line(meaning->text) == PHASE_CONFIGURE ? PHASE_CONFIGURE : PHASE_NONE;
        return LINE_NINJA_STATUS;
    }
    if (slice_take(&line, "FAILED: ")) {
        if (slice_take(&line, "[code=") && slice_take_number(&line, &meaning->exit_code)) {
            slice_take(&line, "]");
        }
        meaning->name = slice_word(&line);
        return meaning->name.size ? LINE_NINJA_FAILED : LINE_PLAIN;
    }
    if (slice_take(&line, "ninja: Entering directory ")) {
        meaning->name = unquoted(line);
        return LINE_NINJA_DIR;
    }
    return slice_starts(line, "ninja: no work to do")   ? LINE_NINJA_IDLE
           : slice_starts(line, "ninja: build stopped") ? LINE_NINJA_STOPPED
                                                        : LINE_PLAIN;
}

static line_kind read_percent(slice line, line_meaning *meaning)
{
    if (!slice_take(&line, "[")) {
        return LINE_PLAIN;
    }
    line = slice_trim(line);
    if (!slice_take_number(&line, &meaning->percent) || !slice_take(&line, "%] ") || meaning->percent > 100) {
        return LINE_PLAIN;
    }
    meaning->name = slice_starts(line, "Built target ") ? slice_of(NULL) : name_in_description(line);
    return LINE_MAKE_STATUS;
}

/* "make[2]: *** [Makefile:76: NAME] Error 1". The word before the code may be in any language. */
static line_kind read_make(slice line, line_meaning *meaning)
{
    slice tool = slice_split(&line, ':');
    if (!line.size || !slice_has(tool, "make") || !driver_is_make(slice_split(&tool, '['))) {
        return LINE_PLAIN;
    }
    slice_take_number(&tool, &meaning->depth);
    if (!slice_take(&line, " *** [")) {
        return LINE_MAKE_NOTE;
    }
    const slice target = before(line, "] ");
    slice outcome = after(line, "] ");
    meaning->name = slice_has(target, ": ") ? after(target, ": ") : target;
    if (slice_is(outcome, "Interrupt") || slice_is(outcome, "Terminated") || slice_is(outcome, "Hangup")) {
        return LINE_MAKE_NOTE;
    }
    for (slice word = slice_word(&outcome); word.size; word = slice_word(&outcome)) {
        slice_take_number(&word, &meaning->exit_code);
    }
    return meaning->name.size ? LINE_MAKE_FAILED : LINE_MAKE_NOTE;
}

static bool is_source(slice name)
{
    static const char *const endings[] = {".c",  ".cc",  ".cpp", ".cxx", ".C",
                                          ".cu", ".f90", ".m",   ".S",   ".ixx"};
    size_t dot = name.size;
    while (dot && name.size - dot < strlen(".cpp") && name.data[dot - 1] != '.') {
        dot--;
    }
    return dot && slice_is_any(slice_from(name, dot - 1), endings, COUNT_OF(endings));
}

static bool is_compiler(slice word)
{
    static const char *const names[] = {"cc",  "c++",  "gcc",  "g++",      "clang", "clang++",
                                        "icx", "icpx", "nvcc", "gfortran", "cl"};
    slice program = path_program(unquoted(word));
    /* "x86_64-linux-gnu-gcc-12" */
    while (program.size) {
        if (slice_is_any(slice_split(&program, '-'), names, COUNT_OF(names))) {
            return true;
        }
    }
    return false;
}

static line_kind read_echo(slice line, line_meaning *meaning)
{
    static const char *const quiet[] = {"CC", "CXX", "CCLD", "CXXLD", "LD",
                                        "AR", "AS",  "GEN",  "LINK",  "HOSTCC"};
    static const char *const launchers[] = {"ccache", "sccache", "distcc", "libtool:", "compile:", "link:"};
    slice rest = line;
    slice word = take_argument(&rest);
    /* Most lines of a long log are diagnostics, which start with a place and need no closer look. */
    if (slice_ends(word, ":") && !slice_is_any(word, launchers, COUNT_OF(launchers))) {
        return LINE_PLAIN;
    }
    if (slice_is_any(word, quiet, COUNT_OF(quiet))) {
        rest = slice_trim(rest);
        slice_take(&rest, "[M]");
        meaning->name = slice_word(&rest);
        return meaning->name.size && !rest.size && !slice_has(meaning->name, "=") ? LINE_ANNOUNCE
                                                                                  : LINE_PLAIN;
    }
    if (slice_is(word, "cd")) {
        rest = after(rest, " && ");
        word = take_argument(&rest);
    }
    while (slice_is_any(path_program(word), launchers, COUNT_OF(launchers))) {
        word = take_argument(&rest);
    }
    if (!is_compiler(word)) {
        return LINE_PLAIN;
    }
    meaning->name = meaning_output_of(rest);
    /* Without -o, the source stands for the object. */
    for (word = take_argument(&rest); !meaning->name.size && word.size; word = take_argument(&rest)) {
        meaning->name = is_source(word) ? word : meaning->name;
    }
    return meaning->name.size ? LINE_COMPILE : LINE_PLAIN;
}

/* cl.exe prints each source's name, and MSBuild each project's result. Neither depends on the language. */
static line_kind read_msbuild(slice line, bool indented, line_meaning *meaning)
{
    slice rest = line;
    int64_t node = 0;
    const bool numbered = slice_take_number(&rest, &node) && slice_take(&rest, ">");
    line = numbered ? slice_trim(rest) : line;
    const slice place = before(line, ": ");
    if ((slice_ends(line, "proj]") || numbered) &&
        (slice_has(line, ": error ") || slice_has(line, ": fatal error "))) {
        size_t open = line.size;
        while (open && line.data[open - 1] != '[') {
            open--;
        }
        const slice project = slice_from(slice_head(line, line.size - 1), open);
        meaning->name = slice_trim(before(path_base(place), "("));
        meaning->text = slice_ends(line, "proj]") ? path_base(project) : meaning->name;
        return meaning->text.size ? LINE_MSBUILD_ERROR : LINE_PLAIN;
    }
    meaning->name = slice_has(line, "proj -> ") ? after(line, "proj -> ") : line;
    const bool is_bare_source = (indented || numbered) && is_source(line) && !slice_has(line, " ") &&
                                path_base(line).size == line.size;
    return meaning->name.size < line.size || is_bare_source ? LINE_ANNOUNCE : LINE_PLAIN;
}

/* "a.c:3:1: warning", "In file included from a.c:1:", "a.cpp(12): warning C4267". */
static line_kind read_diagnostic(slice line, line_meaning *meaning)
{
    static const char *const leads[] = {"In file included from ", "from "};
    take_any(&line, leads, COUNT_OF(leads));
    const slice place = path_base(before(line, ": "));
    meaning->name = before(before(place, ":"), "(");
    return slice_has(line, ":") && is_source(meaning->name) ? LINE_DIAGNOSTIC : LINE_PLAIN;
}

line_meaning meaning_of_line(slice line, const char *status_format)
{
    const bool indented = slice_starts(line, "  ");
    line = slice_trim(line);
    /* On a terminal, ninja draws each status over the last. */
    while (slice_has(line, "\r")) {
        line = after(line, "\r");
    }
    line_meaning meaning = {.phase = phase_of_line(line), .exit_code = UNKNOWN};
    meaning.kind = read_ninja(line, status_format, &meaning);
    meaning.kind = meaning.kind ? meaning.kind : read_percent(line, &meaning);
    meaning.kind = meaning.kind ? meaning.kind : read_make(line, &meaning);
    meaning.kind = meaning.kind ? meaning.kind : read_msbuild(line, indented, &meaning);
    meaning.kind = meaning.kind ? meaning.kind : read_echo(line, &meaning);
    meaning.kind = meaning.kind ? meaning.kind : read_diagnostic(line, &meaning);
    if (slice_take(&line, "-- Build files have been written to: ")) {
        meaning.kind = LINE_BUILD_DIR;
        meaning.name = line;
    }
    return meaning;
}
