#include "core/record/output_reader.h"

#include "core/base/path.h"
#include "core/parse/wrapping.h"
#include "core/text/text.h"

/* A longer line is judged by this much of its start. */
enum { BLOCK = 256 * 1024 };

void output_init(output_reader *o, reader_set *readers, const tapped_jobs *tapped)
{
    event_writer *w = readers->guess->writer;
    *o = (output_reader){
        .writer = w,
        .readers = readers,
        .tap = {readers->guess->jobs, tapped, .console_job = NO_INDEX},
        .status_format = w->run->dir ? os_env("NINJA_STATUS") : NULL,
        .offset = w->model->output_offset,
        .warnings = w->model->warnings,
    };
}

void output_free(output_reader *o)
{
    line_parser_free(&o->parser);
    buf_free(&o->bytes);
    buf_free(&o->stripped);
}

static void note_phase_and_folder(output_reader *o, const line_meaning *meaning)
{
    /* A step may configure a project of its own, which is not this build's phase or folder. */
    event_writer *w = o->writer;
    const bool is_building = w->model->percent != UNKNOWN && w->model->percent != 100;
    if (o->tap.tapped->running || (is_building && meaning->phase <= PHASE_BUILD)) {
        return;
    }

    if (meaning->phase != PHASE_NONE) {
        record_phase(w, meaning->phase, w->now_ms);
    }
    if (meaning->kind == LINE_BUILD_DIR && path_is_absolute(meaning->name)) {
        record_named_build_dir(w, meaning->name);
    }
}

static void attribute(output_reader *o, const output_line *line, size_t size)
{
    guesser *g = o->readers->guess;
    const bool is_beside_tap = o->tap.tapped->running || o->tap.tapped->idle_pid;
    const uint32_t console_step = tap_lines_console_step(&o->tap, &line->meaning);
    if (console_step != NO_INDEX) {
        record_output(o->writer, console_step, STORE_OUTPUT, line->offset, size);
    } else if (tap_lines_take(&o->tap, &line->meaning)) {
        g->current = NO_INDEX;
    } else if (!readers_take_line(o->readers, line, is_beside_tap)) {
        record_output(o->writer, g->current, STORE_OUTPUT, line->offset, size);
        return;
    }
    g->unclaimed_from = line->offset + size;
}

/* `size` includes the line's end, if it has one. */
static void read_line(output_reader *o, slice raw, size_t size)
{
    output_line line = {slice_of(NULL), .offset = o->offset};
    if (!o->is_inside_line) {
        const slice plain = text_strip(raw, NULL, &o->stripped);
        line.raw = raw;
        /* A status line of the user's own may look like a wrapper's timestamp. */
        line.meaning = meaning_of_line(o->status_format ? plain : wrapping_strip(plain), o->status_format);
        o->warnings += severity_count_warnings(&o->parser, raw);
    }

    tap_lines_note_total(&o->tap, &line.meaning);
    note_phase_and_folder(o, &line.meaning);
    attribute(o, &line, size);

    o->is_inside_line = size == raw.size;
    o->offset += size;
}

void output_read(output_reader *o, uint64_t limit, bool all)
{
    log_source output = run_output(o->writer->run);
    output.size = limit;
    o->parser.charset = output.charset;

    while (o->offset < limit) {
        const uint64_t start = o->offset;
        for (slice rest = source_read(&output, start, BLOCK, &o->bytes); rest.size;) {
            const size_t available = rest.size;
            const slice line = slice_split(&rest, '\n');
            if (line.size < available || line.size == BLOCK || (all && o->offset + line.size == limit)) {
                read_line(o, line, available - rest.size);
            }
        }
        if (o->offset == start) {
            break;
        }
    }
    record_flush_output(o->writer);
}
