#include "core/parse/readers.h"

#include "core/text/text.h"

#include <string.h>

enum { FINISHED, STARTED, TOTAL, COUNT_KINDS };

/* Takes what "%letter" of NINJA_STATUS printed. */
static bool take_placeholder(slice *line, char letter, int64_t counts[COUNT_KINDS])
{
    static const char letters[COUNT_KINDS] = {[FINISHED] = 'f', [STARTED] = 's', [TOTAL] = 't'};
    const char *counted = memchr(letters, letter, COUNT_KINDS);
    *line = slice_trim(*line);
    while (!counted && line->size && line->data[0] && strchr("0123456789.:?%", line->data[0])) {
        *line = slice_from(*line, 1);
    }
    return !counted || slice_take_number(line, &counts[counted - letters]);
}

static bool take_format(slice *line, slice format, int64_t counts[COUNT_KINDS])
{
    for (; format.size; format = slice_from(format, 1)) {
        if (slice_take(&format, "%") && !slice_starts(format, "%")) {
            if (!format.size || !take_placeholder(line, format.data[0], counts)) {
                return false;
            }
        } else if (line->size && line->data[0] == format.data[0]) {
            *line = slice_from(*line, 1);
        } else {
            return false;
        }
    }
    return true;
}

static bool read_counts(diagnostic *d, slice format)
{
    int64_t counts[COUNT_KINDS] = {UNKNOWN, UNKNOWN, UNKNOWN};
    slice rest = d->body;
    if (!take_format(&rest, format, counts)) {
        return false;
    }

    const int64_t finished = counts[FINISHED] != UNKNOWN ? counts[FINISHED] : counts[STARTED];
    if (finished == UNKNOWN || finished > counts[TOTAL] || counts[TOTAL] >= INT32_MAX) {
        return false;
    }

    d->form = FORM_STATUS;
    d->is_last_step = finished == counts[TOTAL];
    d->step.finished = finished;
    d->step.total = counts[TOTAL];
    d->step.text = slice_trim(rest);
    d->step.kind = d->step.text.size ? LINE_NINJA_STATUS : LINE_PLAIN;
    return true;
}

bool ninja_read_status(diagnostic *d, const char *format)
{
    buf room = {0};
    const bool is_status = read_counts(d, slice_trim(text_strip(slice_of(format), NULL, &room)));
    buf_free(&room);
    return is_status;
}

bool ninja_read(diagnostic *d)
{
    slice line = d->body;
    if (slice_starts(line, "[")) {
        const bool is_default = read_counts(d, slice_of("[%f/%t]"));
        /* "[3/20 1.5s] ": a format that we were not told. It shows progress, but the step's name is not sure.
         */
        if (!is_default && read_counts(d, slice_of("[%f/%t"))) {
            d->step.kind = LINE_PLAIN;
        }
        return d->form == FORM_STATUS;
    }

    if (slice_take(&line, "FAILED: ")) {
        if (slice_take(&line, "[code=") && slice_take_number(&line, &d->step.exit_code)) {
            slice_take(&line, "]");
        }
        d->names_failed_step = true;
        read_as_step(d, LINE_NINJA_FAILED, slice_word(&line));
        return read_as(d, FORM_FAILED, SEVERITY_ERROR);
    }

    if (!slice_take(&line, "ninja: ")) {
        return false;
    }
    if (slice_take(&line, "Entering directory ")) {
        d->step.kind = LINE_NINJA_DIR;
        d->step.name = text_unquoted(line);
    } else if (slice_starts(line, "no work to do")) {
        d->step.kind = LINE_NINJA_IDLE;
    } else if (slice_starts(line, "build stopped")) {
        d->step.kind = LINE_NINJA_STOPPED;
    }
    return d->step.kind != LINE_PLAIN;
}
