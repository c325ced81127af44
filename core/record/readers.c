#include "core/record/readers.h"

/* In the order in which they get a line. */
static const tool_reader *const readers[] = {&ninja_reader, &make_reader, &msbuild_reader, &cmake_reader};

void readers_init(reader_set *set, guesser *guess)
{
    *set = (reader_set){guess, mem_alloc(COUNT_OF(readers), sizeof *set->states)};
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        set->states[i] = mem_alloc(1, readers[i]->state_size);
        if (readers[i]->start) {
            readers[i]->start(guess, set->states[i]);
        }
    }
}

void readers_free(reader_set *set)
{
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        if (readers[i]->free) {
            readers[i]->free(set->states[i]);
        }
        free(set->states[i]);
    }
    free(set->states);
}

const tool_reader *readers_find(tool_id tool)
{
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        if (readers[i]->tool == tool) {
            return readers[i];
        }
    }
    return NULL;
}

static void *state_of(const reader_set *set, const tool_reader *reader)
{
    size_t i = 0;
    while (readers[i] != reader) {
        i++;
    }
    return set->states[i];
}

void readers_note_call(reader_set *set, const tool_call *call)
{
    event_writer *w = set->guess->writer;
    const tool_reader *reader = readers_find(call->command.tool->id);
    if (call->command.action == ACTION_CONFIGURE) {
        record_phase(w, PHASE_CONFIGURE, w->now_ms);
    } else if (call->command.action == ACTION_PACKAGE) {
        record_phase(w, PHASE_PACKAGE, w->now_ms);
    } else if (reader && reader->note_call) {
        reader->note_call(set->guess, state_of(set, reader), call);
    }
}

bool readers_take_line(reader_set *set, const output_line *line, bool is_beside_tap)
{
    guesser *g = set->guess;
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        line_taker *take = is_beside_tap ? readers[i]->take_line_beside_tap : readers[i]->take_line;
        const line_claim claim = take ? take(g, set->states[i], line) : LINE_IS_UNCLAIMED;
        if (claim != LINE_IS_UNCLAIMED) {
            return claim == LINE_IS_TOOLS;
        }
    }

    /* Parallel steps' lines are mixed, but a diagnostic names its source. */
    if (line->meaning.kind == LINE_DIAGNOSTIC) {
        const uint32_t step =
            guess_find_source(g, line->meaning.name, is_beside_tap ? guess_is_recent : NULL);
        if (step != NO_INDEX) {
            g->current = step;
        }
    }
    return false;
}

uint32_t readers_take_child(reader_set *set, const tool_reader *reader, os_pid pid)
{
    guesser *g = set->guess;
    buf command = {0};
    buf name = {0};
    uint32_t step = NO_INDEX;
    os_process_command(pid, &command);
    if (command.size && reader->step_of_child) {
        meaning_name_command(buf_slice(&command), &name);
        step = reader->step_of_child(g, state_of(set, reader), pid, buf_slice(&command), buf_slice(&name));
    }

    if (step != NO_INDEX) {
        record(g->writer, (event){.type = EVENT_STEP_PROCESS, .step = step, .pid = pid});
        if (g->model->steps.items[step].command_size == 0) {
            record_command(g->writer, step, buf_slice(&command));
        }
    }
    buf_free(&name);
    buf_free(&command);
    return step;
}
