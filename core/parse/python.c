#include "core/parse/python.h"

#include "core/base/chars.h"
#include "core/parse/readers.h"

const severity_word python_class_endings[] = {
    {"Warning", SEVERITY_WARNING}, {"Error", SEVERITY_ERROR},  {"Exception", SEVERITY_ERROR},
    {"NotFound", SEVERITY_ERROR},  {"Failed", SEVERITY_ERROR}, {"Unavailable", SEVERITY_ERROR},
    {"Expired", SEVERITY_ERROR},   {NULL, SEVERITY_NONE},
};

severity python_severity_of_class(slice name)
{
    enum { LONGEST_NAME = 120 };
    static const char *const plain_words[] = {"Warning", "Error", "Failed"};
    for (size_t i = 0; i < name.size; i++) {
        if (!ascii_is_alphanumeric(name.data[i]) && name.data[i] != '_' && name.data[i] != '.') {
            return SEVERITY_NONE;
        }
    }
    if (name.size > LONGEST_NAME || slice_is_any(name, plain_words, COUNT_OF(plain_words))) {
        return SEVERITY_NONE;
    }

    const severity_word *ending = python_class_endings;
    while (ending->word && !slice_ends(name, ending->word)) {
        ending++;
    }
    return ending->level;
}

static bool read_frame(diagnostic *d)
{
    slice line = d->body;
    if (!slice_take(&line, "File \"")) {
        return false;
    }

    const slice file = slice_split(&line, '"');
    if (!slice_take(&line, ", line ") || !slice_take_number(&line, &d->line)) {
        return false;
    }

    d->form = FORM_FRAME;
    d->file = file;
    return true;
}

static bool read_exception(diagnostic *d)
{
    slice rest = d->body;
    const slice name = slice_split(&rest, ':');
    if ((rest.size && rest.data[0] != ' ') || python_severity_of_class(name) != SEVERITY_ERROR) {
        return false;
    }

    d->form = FORM_EXCEPTION;
    d->severity = SEVERITY_ERROR;
    d->code = name;
    d->message = slice_trim(rest);
    return true;
}

bool python_read(diagnostic *d)
{
    if (slice_ends(d->body, "(most recent call last):")) {
        d->form = FORM_TRACEBACK;
        d->severity = SEVERITY_ERROR;
        return true;
    }
    return read_frame(d) || read_exception(d);
}

void python_read_after_frames(diagnostic *d)
{
    slice rest = d->body;
    const slice name = slice_split(&rest, ':');
    if (d->form == FORM_TEXT && !slice_has(name, " ") && (rest.size || slice_has(name, "Interrupt"))) {
        d->form = FORM_EXCEPTION;
        d->severity = SEVERITY_ERROR;
    }
}

bool python_is_exception_link(slice line)
{
    return slice_starts(line, "During handling of ") || slice_starts(line, "The above exception ");
}
