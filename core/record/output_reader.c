/* Reads the build's output by lines, for its warnings, phases and progress. */
#include "core/record/internal.h"

#include "core/base/path.h"
#include "core/parse/wrapping.h"
#include "core/text/text.h"

/* A longer line is judged by this much of its start. */
enum { BLOCK = 256 * 1024 };

/* The tap sees steps, but only ninja's status line has the total that ninja itself believes. */
static void take_tapped_total(recorder *rec, const line_meaning *meaning)
{
    const run_job *job = &rec->model->jobs.items[rec->tapped_job];
    if (meaning->kind == LINE_NINJA_STATUS && !job->ended && job->total != meaning->total &&
        job_graph_owns_status(rec, rec->tapped_job, meaning->text)) {
        record(rec, (event){.type = EVENT_JOB_TOTAL,
                            .job = rec->tapped_job,
                            .total = meaning->total,
                            .flags = EVENT_REPORTED});
    }
}

static void read_line(recorder *rec, slice raw, uint64_t offset, uint64_t size)
{
    const slice plain = text_strip(raw, NULL, &rec->stripped);
    /* A status line of the user's own may look like a wrapper's timestamp. */
    const slice line = rec->status_format ? plain : wrapping_strip(plain);
    rec->warnings += pattern_find(rec->warning_pattern, line, 0, NULL);
    const line_meaning meaning = meaning_of_line(line, rec->status_format);
    if (rec->tapped_running == 1) {
        take_tapped_total(rec, &meaning);
    }
    /* A step may configure a project of its own, which is not this build's phase or folder. */
    const bool is_ours = !rec->tapped_running && (rec->model->percent == UNKNOWN ||
                                                  meaning.phase > PHASE_BUILD || rec->model->percent == 100);
    if (is_ours && meaning.phase != PHASE_NONE) {
        record_phase(rec, meaning.phase, rec->now_ms);
    }
    if (is_ours && meaning.kind == LINE_BUILD_DIR && path_is_absolute(meaning.name)) {
        char *dir = slice_copy(meaning.name);
        tools_note_named_dir(rec, dir);
        free(dir);
    }
    guess_from_line(rec, &meaning, raw, offset, size);
}

static void read_piece(recorder *rec, slice text, size_t size)
{
    if (!rec->inside_line) {
        read_line(rec, text, rec->output_offset, size);
    } else {
        guess_from_line(rec, &(line_meaning){.kind = LINE_PLAIN}, slice_of(NULL), rec->output_offset, size);
    }
    rec->inside_line = size == text.size;
    rec->output_offset += size;
}

void output_read(recorder *rec, uint64_t limit, bool all)
{
    const log_source output = {.file = rec->run->stores[STORE_OUTPUT], .size = limit};
    for (bool progressed = true; progressed && rec->output_offset < limit;) {
        const uint64_t start = rec->output_offset;
        slice rest = source_read(&output, start, BLOCK, &rec->output_bytes);
        while (rest.size) {
            const size_t available = rest.size;
            const slice line = slice_split(&rest, '\n');
            if (line.size < available || line.size == BLOCK ||
                (all && rec->output_offset + line.size == limit)) {
                read_piece(rec, line, available - rest.size);
            }
        }
        progressed = rec->output_offset != start;
    }
    guess_flush_output(rec);
}
