#include "core/record/readers.h"

#include "core/base/budget.h"
#include "core/base/path.h"
#include "core/parse/wrapping.h"
#include "core/text/text.h"

/* A longer line is judged by this much of its start. */
enum { BLOCK = 256 * 1024 };

#define X(name) &name##_reader,
static const tool_reader *const readers[] = {READER_LIST(X)};
#undef X

void readers_init(reader_set *set, job_list *jobs, const map *sampled_pids)
{
    *set =
        (reader_set){.offset = jobs->writer->model->output_offset, .warnings = jobs->writer->model->warnings};
    guess_init(&set->guess, jobs, sampled_pids);
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        VEC_PUSH(&set->all, ((active_reader){readers[i], mem_alloc(1, readers[i]->state_size)}));
        if (readers[i]->start) {
            readers[i]->start(&set->guess, set->all.items[i].state);
        }
    }
}

void readers_free(reader_set *set)
{
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        if (readers[i]->free) {
            readers[i]->free(set->all.items[i].state);
        }
        free(set->all.items[i].state);
    }
    VEC_FREE(&set->all);
    map_free(&set->guess.groups);
    line_parser_free(&set->parser);
    buf_free(&set->bytes);
    buf_free(&set->stripped);
}

const active_reader *readers_find(const reader_set *set, tool_id tool)
{
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        if (readers[i]->tool == tool) {
            return &set->all.items[i];
        }
    }
    return NULL;
}

void readers_note_call(reader_set *set, const tool_call *call)
{
    event_writer *w = set->guess.writer;
    const active_reader *tool = readers_find(set, call->command.tool->id);
    if (call->command.action == ACTION_CONFIGURE) {
        record_phase(w, PHASE_CONFIGURE, w->now_ms);
    } else if (call->command.action == ACTION_PACKAGE) {
        record_phase(w, PHASE_PACKAGE, w->now_ms);
    } else if (tool && tool->reader->note_call) {
        tool->reader->note_call(&set->guess, tool->state, call);
    }
}

/* Gives the line to the tool or the step that printed it. */
static void attribute_line(reader_set *set, const output_line *line)
{
    guesser *g = &set->guess;
    const bool is_beside_tap = g->jobs->tapped.running || g->jobs->tapped.idle_pid;
    line_claim claim = LINE_IS_UNCLAIMED;
    for (size_t i = 0; i < COUNT_OF(readers) && claim == LINE_IS_UNCLAIMED; i++) {
        line_taker *take = is_beside_tap ? readers[i]->take_line_beside_tap : readers[i]->take_line;
        claim = take ? take(g, set->all.items[i].state, line) : LINE_IS_UNCLAIMED;
    }

    /* Parallel steps' lines are mixed, but a diagnostic names its source. */
    if (claim == LINE_IS_UNCLAIMED && line->meaning.kind == LINE_DIAGNOSTIC) {
        const uint32_t step =
            guess_find_source(g, line->meaning.name, is_beside_tap ? guess_is_recent : NULL);
        if (step != NO_INDEX) {
            g->current = step;
        }
    }

    if (claim == LINE_IS_TOOLS) {
        g->unclaimed_from = line->offset + line->size;
    } else {
        record_output(g->writer, g->current, STORE_OUTPUT, line->offset, line->size);
    }
}

static void note_phase_and_folder(reader_set *set, const line_meaning *meaning)
{
    /* A step may configure a project of its own, which is not this build's phase or folder. */
    event_writer *w = set->guess.writer;
    const bool is_building = w->model->percent != UNKNOWN && w->model->percent != 100;
    if (set->guess.jobs->tapped.running || (is_building && meaning->phase <= PHASE_BUILD)) {
        return;
    }

    if (meaning->phase != PHASE_NONE) {
        record_phase(w, meaning->phase, w->now_ms);
    }
    if (meaning->kind == LINE_BUILD_DIR && path_is_absolute(meaning->name)) {
        record_named_build_dir(w, meaning->name);
    }
}

/* `size` includes the line's end, if it has one. */
static void read_line(reader_set *set, slice raw, size_t size)
{
    output_line line = {slice_of(NULL), set->offset, .size = size};
    if (!set->is_inside_line) {
        const slice plain = text_strip(raw, NULL, &set->stripped);
        const char *format = set->guess.status_format;
        line.raw = raw;
        /* A status line of the user's own may look like a wrapper's timestamp. */
        line.meaning = meaning_of_line(format ? plain : wrapping_strip(plain), format);
        set->warnings += severity_count_warnings(&set->parser, raw);
    }

    note_phase_and_folder(set, &line.meaning);
    attribute_line(set, &line);
    set->is_inside_line = size == raw.size;
    set->offset += size;
}

void readers_read_output(reader_set *set, uint64_t limit, bool all)
{
    log_source output = run_output(set->guess.writer->run);
    output.size = limit;
    set->parser.charset = output.charset;

    while (set->offset < limit) {
        const uint64_t start = set->offset;
        for (slice rest = source_read(&output, start, BLOCK, &set->bytes); rest.size;) {
            const size_t available = rest.size;
            const slice line = slice_split(&rest, '\n');
            if (line.size < available || line.size == BLOCK || (all && set->offset + line.size == limit)) {
                read_line(set, line, available - rest.size);
            }
        }
        if (set->offset == start) {
            break;
        }
    }
    record_flush_output(set->guess.writer);
}

uint32_t readers_take_child(reader_set *set, const active_reader *tool, os_pid pid)
{
    guesser *g = &set->guess;
    buf command = {0};
    buf name = {0};
    uint32_t step = NO_INDEX;
    os_process_command(pid, &command);
    if (command.size && tool->reader->step_of_child) {
        meaning_name_command(buf_slice(&command), &name);
        step = tool->reader->step_of_child(g, tool->state, pid, buf_slice(&command), buf_slice(&name));
    }

    if (step != NO_INDEX) {
        record(g->writer, (event){EVENT_STEP_PROCESS, .step = step, .pid = pid});

        /* No other file of the run has the command, unless the tool has printed it. */
        const uint64_t offset = os_file_size(g->writer->commands);
        const bool fits = offset + command.size <= budget_of(&g->writer->run->keeper, SHARE_COMMANDS);
        if (g->model->steps.items[step].command_size == 0 && fits && g->writer->commands != OS_NO_FILE &&
            os_write_at(g->writer->commands, offset, buf_slice(&command))) {
            record_command_at(g->writer, step, STORE_COMMANDS, offset, command.size);
        }
    }
    buf_free(&name);
    buf_free(&command);
    return step;
}
