#include "core/parse/readers.h"

#include "core/base/path.h"

run_phase meaning_phase_of_step(slice name)
{
    static const char *const installs[] = {"install.util", "install", "strip.util", "meson-internal__install",
                                           "meson-install"};
    static const char *const packages[] = {"package.util", "package_source.util", "meson-internal__dist"};
    const slice base = path_base(name);
    if (slice_is_any(base, installs, COUNT_OF(installs))) {
        return PHASE_INSTALL;
    }
    return slice_is_any(base, packages, COUNT_OF(packages)) ? PHASE_PACKAGE : PHASE_BUILD;
}

static run_phase phase_of_line(slice line)
{
    static const char *const configures[] = {"-- The C compiler identification",
                                             "-- The CXX compiler identification",
                                             "-- Configuring done",
                                             "The Meson build system",
                                             "checking build system type",
                                             "checking for gcc...",
                                             "Re-checking globbed directories",
                                             "Re-running CMake",
                                             "Regenerating build files"};
    static const char *const installs[] = {"Install the project...",
                                           "-- Install configuration:", "running install",
                                           "Installing collected packages"};
    static const char *const packages[] = {"Run CPack packaging tool", "CPack: Create package",
                                           "Created wheel for ", "*** Making wheel"};
    if (text_starts_any(line, configures, COUNT_OF(configures))) {
        return PHASE_CONFIGURE;
    }
    if (text_starts_any(line, installs, COUNT_OF(installs))) {
        return PHASE_INSTALL;
    }
    if (text_starts_any(line, packages, COUNT_OF(packages)) ||
        (slice_starts(line, "creating '") && slice_has(line, ".whl'"))) {
        return PHASE_PACKAGE;
    }
    return slice_starts(line, "running build_ext") ? PHASE_BUILD : PHASE_NONE;
}

/* "Building CXX object NAME", "Linking C static library NAME", "Generating NAME, OTHER". */
static slice name_in_description(slice description)
{
    static const char *const nouns[] = {" object ", " library ",   " executable ",
                                        " module ", " link file ", " target "};
    static const char *const verbs[] = {"Building ", "Linking ", "Compiling "};
    slice rest = description;
    if (slice_take(&rest, "Generating ")) {
        return text_before(text_before(rest, ", "), " with a custom command");
    }

    const bool has_verb = text_starts_any(description, verbs, COUNT_OF(verbs));
    for (size_t i = 0; has_verb && i < COUNT_OF(nouns); i++) {
        const slice name = text_after(description, nouns[i]);
        if (name.size) {
            return name;
        }
    }

    const slice output = meaning_output_of(description);
    return output.size ? output : description;
}

static bool read_build_dir(diagnostic *d)
{
    slice dir = d->body;
    return slice_take(&dir, "-- Build files have been written to: ") && read_as_step(d, LINE_BUILD_DIR, dir);
}

/* "a.c:3:1: warning", "In file included from a.c:1:", "a.cpp(12): warning C4267". */
static bool read_source_name(diagnostic *d)
{
    static const char *const starts[] = {"In file included from ", "from "};
    slice line = d->body;
    text_take_any(&line, starts, COUNT_OF(starts));
    if (!slice_has(line, ":")) {
        return false;
    }

    const slice name = text_before(text_before(path_base(text_before(line, ": ")), ":"), "(");
    return command_is_source_file(name) && read_as_step(d, LINE_DIAGNOSTIC, name);
}

static bool (*const readers[])(diagnostic *d) = {
    ninja_read,        make_read_percent, read_build_dir,   make_read_message,
    msbuild_read_step, command_read_echo, read_source_name,
};

line_meaning meaning_of_line(slice line, const char *status_format)
{
    /* On a terminal, ninja draws each status over the last. */
    diagnostic d = diagnostic_of_text(line);
    while (slice_has(d.body, "\r")) {
        d.body = text_after(d.body, "\r");
    }

    if (status_format) {
        ninja_read_status(&d, status_format);
    }
    for (size_t i = 0; d.step.kind == LINE_PLAIN && i < COUNT_OF(readers); i++) {
        readers[i](&d);
    }

    line_meaning meaning = d.step;
    if (meaning.kind == LINE_NINJA_STATUS || meaning.kind == LINE_MAKE_STATUS) {
        meaning.name = name_in_description(meaning.text);
    }
    if (meaning.kind != LINE_NINJA_STATUS) {
        meaning.phase = phase_of_line(d.body);
    } else if (phase_of_line(meaning.text) == PHASE_CONFIGURE) {
        meaning.phase = PHASE_CONFIGURE;
    }
    return meaning;
}
