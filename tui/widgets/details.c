#include "tui/widgets/details.h"

#include "core/health/health.h"
#include "core/run/relations.h"
#include "core/timing/estimate.h"

enum { TIME_WIDTH = 8, MEMORY_WIDTH = 6, CPU_WIDTH = 6, PROGRAM_WIDTH = 16, NAME_WIDTH = 22 };
enum { VERDICT_WIDTH = 9, ROOMY_NAME = 48, DEEPEST_INDENT = 8 };

typedef struct {
    int64_t rss_bytes;
    int64_t cpu_percent;
    const char *program; /* the one that uses most memory */
} usage;

static usage usage_of(const run *r, uint32_t index)
{
    enum { SHORTEST_MEASURED_MS = 50 };
    const run_step *step = &r->model.steps.items[index];
    if (step->state != STEP_RUNNING) {
        const int64_t ms = run_step_ms(r, index);
        const bool is_measured = step->cpu_ms >= 0 && ms >= SHORTEST_MEASURED_MS;
        return (usage){step->peak_rss_bytes, is_measured ? step->cpu_ms * 100 / ms : UNKNOWN, ""};
    }

    usage found = {UNKNOWN, UNKNOWN, ""};
    int64_t most = 0;
    for (size_t i = 0; i < r->processes.count; i++) {
        const run_process *process = &r->processes.items[i];
        if (process->step != index) {
            continue;
        }
        found.rss_bytes = MAX_OF(found.rss_bytes, 0) + process->rss_bytes;
        found.cpu_percent = MAX_OF(found.cpu_percent, 0) + process->cpu_percent;
        if (process->rss_bytes >= most) {
            found.program = process->name;
            most = process->rss_bytes;
        }
    }
    return found;
}

int64_t details_memory(const run *r, uint32_t step)
{
    return usage_of(r, step).rss_bytes;
}

/* Draws from the right, and leaves the pen the room for the name. */
static void draw_columns(pen *p, theme_role role, const char *program, const char *cpu, const char *memory,
                         const char *time)
{
    const int32_t room = pen_room(p) - NAME_WIDTH;
    pen_split_right(p, 1);
    if (room >= 3 * PROGRAM_WIDTH + TIME_WIDTH) {
        pen column = pen_split_right(p, PROGRAM_WIDTH);
        pen_spaces(&column, 2);
        pen_rest(&column, ROLE_FAINT, slice_of(program));
    }
    if (room >= TIME_WIDTH + MEMORY_WIDTH + CPU_WIDTH) {
        pen_last_column(p, role, cpu, CPU_WIDTH);
    }
    if (room >= TIME_WIDTH + MEMORY_WIDTH) {
        pen_last_column(p, role, memory, MEMORY_WIDTH);
    }
    pen_last_column(p, role, time, TIME_WIDTH);
}

static const char *percent_text(int64_t percent)
{
    return percent < 0 ? "-" : temp_printf("%" PRId64 "%%", percent);
}

void details_heading(const theme *t, rect *area)
{
    pen p = pen_take_row(t, area);
    pen_spaces(&p, 3);
    draw_columns(&p, ROLE_FAINT, "", "cpu", "mem", "time");
    pen_rest(&p, ROLE_FAINT, slice_of("output"));
}

static theme_role role_of_verdict(verdict v)
{
    if (v == VERDICT_WORKING) {
        return ROLE_SUCCEEDED;
    }
    return v == VERDICT_WAITING ? ROLE_NOTICE : ROLE_WARNING;
}

void details_row(pen *p, const run *r, uint32_t index)
{
    const run_step *step = &r->model.steps.items[index];
    const bool has_failed = step->state == STEP_FAILED;
    const usage used = usage_of(r, index);
    const short_text outcome = format_exit(step->exit_code);
    pen_state(p, step->state);
    draw_columns(p, ROLE_TEXT, has_failed ? outcome.text : used.program, percent_text(used.cpu_percent),
                 format_bytes(used.rss_bytes).text, format_duration(run_step_ms(r, index)).text);

    /* "working" is left out if it would cut the step's name. */
    const slice name = slice_of(step->name);
    const verdict v = health_silence_of(r, index).verdict;
    const bool is_roomy = pen_room(p) >= MIN_OF(text_width(name) + VERDICT_WIDTH, ROOMY_NAME);
    if (v != VERDICT_NONE && (v != VERDICT_WORKING || is_roomy)) {
        pen_last_column(p, role_of_verdict(v), verdict_name(v), VERDICT_WIDTH);
    }
    const field_fit fit = slice_has(name, " ") ? FIELD_LEFT : FIELD_PATH;
    pen_field(p, has_failed ? ROLE_FAILED : ROLE_TEXT, name, pen_room(p), fit);
}

void details_command(pen *p, const run *r, uint32_t step)
{
    buf room = {0};
    const slice command = run_step_command(r, step, 4 * (size_t)pen_room(p), &room);
    pen_text(p, ROLE_FAINT, slice_of(command.size ? "$ " : "its command is not known"));
    pen_rest(p, ROLE_FAINT, command);
    buf_free(&room);
}

void details_activity(pen *p, const run *r, uint32_t step)
{
    const health_silence silence = health_silence_of(r, step);
    const int64_t usual_ms = step == NO_INDEX ? UNKNOWN : estimate_usual_ms(r, step);
    if (usual_ms != UNKNOWN) {
        const bool is_late = run_step_ms(r, step) > 2 * usual_ms + 10 * 1000;
        pen_printf(p, is_late ? ROLE_WARNING : ROLE_TEXT, "usually %s  ", format_duration(usual_ms).text);
    }

    if (silence.verdict != VERDICT_NONE) {
        pen_printf(p, ROLE_TEXT, "silent for %s, ", format_duration(silence.silent_ms).text);
        pen_printf(p, role_of_verdict(silence.verdict), "%s: ", verdict_name(silence.verdict));
        pen_rest(p, ROLE_TEXT, slice_of(silence.reason));
    } else if (usual_ms == UNKNOWN && step != NO_INDEX) {
        pen_text(p, ROLE_FAINT, slice_of("its usual time is not known"));
    }
}

void details_processes(const theme *t, rect area, const run *r, uint32_t step)
{
    size_t first = 0;
    const size_t end = health_find_processes(r, step, &first);
    const size_t count = end - first;
    /* The first are shells and drivers, and the last do the work. */
    const size_t hidden =
        count > (size_t)MAX_OF(area.height, 0) ? count - (size_t)MAX_OF(area.height - 1, 1) : 0;
    if (hidden && area.height > 1) {
        pen p = pen_take_row(t, &area);
        pen_printf(&p, ROLE_FAINT, "%zu processes, ending with:", count);
    }

    for (size_t i = hidden; i < count; i++) {
        const run_process *process = &r->processes.items[first + i];
        pen p = pen_take_row(t, &area);
        draw_columns(&p, ROLE_FAINT, process->name, percent_text(process->cpu_percent),
                     format_bytes(process->rss_bytes).text, "");
        pen_spaces(&p, (int32_t)MIN_OF(process->depth - r->processes.items[first].depth, DEEPEST_INDENT));
        pen_printf(&p, ROLE_FAINT, "%" PRId64 " ", process->pid);
        pen_rest(&p, ROLE_FAINT, slice_of(process->command[0] ? process->command : process->name));
    }
}

static void draw_facts(const theme *t, rect *area, const run *r, uint32_t index)
{
    /* The step's place in the graph keeps this many. */
    enum { KEPT_ROWS = 2 };
    const run_step *step = &r->model.steps.items[index];
    pen p = pen_take_indented(t, area);
    pen_text(&p, role_of_state(step->state), slice_of(step_state_name(step->state)));
    if (step->exit_code > 0) {
        pen_printf(&p, ROLE_FAILED, ", %s", format_exit(step->exit_code).text);
    }
    pen_printf(&p, ROLE_TEXT, "  time %s  cpu %s  peak %s  output %s",
               format_duration(run_step_ms(r, index)).text, format_duration(step->cpu_ms).text,
               format_bytes(step->peak_rss_bytes).text, format_bytes((int64_t)step_output_size(step)).text);

    if (area->height > KEPT_ROWS) {
        p = pen_take_indented(t, area);
        details_command(&p, r, index);
    }
    if (area->height > KEPT_ROWS && step->state == STEP_RUNNING && r->dir) {
        size_t first = 0;
        const size_t end = health_find_processes(r, index, &first);
        p = pen_take_indented(t, area);
        details_activity(&p, r, index);
        const rect rows = rect_take_top(area, MIN_OF((int32_t)(end - first), (area->height - KEPT_ROWS) / 2));
        details_processes(t, rect_indent(rows, 1), r, index);
    }
}

static void draw_edges(const theme *t, rect area, const run_model *model, const index_list *edges,
                       const char *heading)
{
    pen p = pen_take_indented(t, &area);
    pen_rest(&p, ROLE_TITLE, slice_of(heading));
    for (size_t i = 0; area.height > 0 && i < edges->count; i++) {
        const run_edge *edge = &model->edges.items[edges->items[i]];
        p = pen_take_indented(t, &area);
        if (i > 0 && area.height == 0 && i + 1 < edges->count) {
            pen_printf(&p, ROLE_FAINT, "and %zu more", edges->count - i);
        } else {
            pen_state(&p, edge->state);
            pen_field(&p, ROLE_TEXT, slice_of(edge->name), pen_room(&p) - 1, FIELD_PATH);
        }
    }
}

static void draw_relations(const theme *t, rect area, const run_model *model, uint32_t edge, uint32_t group)
{
    const uint32_t *counts = model->groups.items[group].counts;
    bool is_done =
        counts[STEP_WAITING] + counts[STEP_RUNNING] + counts[STEP_FAILED] + counts[STEP_CANCELLED] == 0;
    if (edge != NO_INDEX) {
        is_done = model->edges.items[edge].state == STEP_SUCCEEDED ||
                  model->edges.items[edge].state == STEP_UP_TO_DATE;
    }

    relations found = relations_find(model, edge, group);
    const char *needs =
        found.needs.count ? temp_printf("Needs %zu, all done", found.needs.count) : "Waits for nothing";
    const char *feeds =
        found.feeds.count ? temp_printf("Needed by %zu", found.feeds.count) : "Blocks nothing";
    if (found.unfinished) {
        needs = temp_printf("Waits for %zu of %zu", found.unfinished, found.needs.count);
        found.needs.count = found.unfinished;
    }
    if (found.waiting && !is_done) {
        feeds = temp_printf("Blocks %zu directly, %zu in all", found.waiting, found.blocked_in_all);
        found.feeds.count = found.waiting;
    }

    rect first;
    if (area.width >= 70 && area.height < 12) {
        first = rect_take_left(&area, area.width / 2);
    } else {
        const int32_t spare = area.height - 1 - (int32_t)MIN_OF(found.feeds.count, (size_t)area.height);
        first = rect_take_top(&area, MIN_OF((int32_t)found.needs.count + 1, MAX_OF(area.height / 2, spare)));
    }
    draw_edges(t, first, model, &found.needs, needs);
    draw_edges(t, area, model, &found.feeds, feeds);
    relations_free(&found);
}

void details_pane(const theme *t, rect area, const run *r, uint32_t step, uint32_t edge, uint32_t group)
{
    const run_model *model = &r->model;
    if (area.height <= 0) {
        return;
    }

    if (edge != NO_INDEX) {
        step = model->edges.items[edge].step;
    }
    if (step != NO_INDEX) {
        edge = model->steps.items[step].edge;
    }
    if (edge != NO_INDEX) {
        group = model->edges.items[edge].group;
    }

    if (step != NO_INDEX) {
        draw_title(t, &area, "%s", model->steps.items[step].name);
        draw_facts(t, &area, r, step);
    } else if (edge != NO_INDEX) {
        draw_title(t, &area, "%s (%s)", model->edges.items[edge].name,
                   step_state_name(model->edges.items[edge].state));
    } else {
        draw_title(t, &area, "Target %s", model->groups.items[group].name);
    }

    /* Only a job that has a folder has a manifest there. */
    if (group != NO_INDEX && model->jobs.items[model->groups.items[group].job].dir[0]) {
        draw_relations(t, area, model, edge, group);
    } else {
        pen p = pen_row(t, area, 0);
        pen_text(&p, ROLE_FAINT, slice_of(" Its dependencies are not known."));
    }
}
