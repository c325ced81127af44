/* Answers questions about an open run. */
#include "core/run/run.h"

#include "core/base/format.h"
#include "core/base/path.h"
#include "core/run/export.h"
#include "core/text/text.h"

#include <string.h>

int64_t run_elapsed_ms(const run *r)
{
    if (r->keeper.stage == KEEPER_ENDED) {
        return r->keeper.end_ms;
    }
    return run_is_live(r) ? os_now_ms() - r->keeper.origin_ms : r->model.latest_ms;
}

int64_t run_exit_code(const run *r)
{
    return r->keeper.stage == KEEPER_ENDED ? r->keeper.exit_code : UNKNOWN;
}

const char *run_state_name(run_state state)
{
    static const char *const names[] = {"running", "succeeded", "failed", "cancelled", "lost"};
    return names[state];
}

const char *run_build_dir(const run *r)
{
    return r->meta.build_dir ? r->meta.build_dir : r->model.build_dir;
}

const char *run_source_dir(const run *r)
{
    if (r->meta.source_dir) {
        return r->meta.source_dir;
    }
    return r->model.source_dir ? r->model.source_dir : r->meta.cwd;
}

uint64_t run_unstored_bytes(const run *r)
{
    return r->keeper.dropped_bytes + r->keeper.held_bytes;
}

bool run_lacks_output(const run *r)
{
    return run_unstored_bytes(r) || r->keeper.left_filter || r->keeper.was_taken_over;
}

bool run_awaits_answer(const run *r)
{
    return run_is_live(r) && r->keeper.input >= INPUT_AWAITED;
}

static void add_notice(buf *lines, bool applies, const char *text)
{
    if (applies) {
        buf_printf(lines, "%s\n", text);
    }
}

void run_add_notices(const run *r, buf *lines)
{
    add_notice(lines, r->keeper.start_error[0], r->keeper.start_error);
    const bool is_snapshot = r->state == RUN_LOST && export_is_unpacked(r->dir);
    add_notice(lines, is_snapshot, "the build's end is unknown: the run had no end when it was exported");
    add_notice(lines, r->state == RUN_LOST && !is_snapshot,
               "the build's end is unknown: buildsitter's processes were killed, or the machine restarted");
    add_notice(lines, run_awaits_answer(r), "the build is waiting for an answer: press i in the dashboard");

    if (run_unstored_bytes(r) || r->model.dropped_step_bytes) {
        buf_printf(lines, "gap: %s of the build's output and %s of the steps' output were not stored, %s\n",
                   format_bytes((int64_t)run_unstored_bytes(r)).text,
                   format_bytes((int64_t)r->model.dropped_step_bytes).text, RUN_GAP_REASON);
    }
    add_notice(lines, r->keeper.left_filter,
               "a filter of the build's output had not ended, so the last lines may be missing");
    add_notice(lines, r->keeper.was_taken_over,
               "buildsitter's keeper was killed and replaced; some output may be missing");
    add_notice(lines, r->cut_short, "the record of steps stops early: the recorder could not finish it");

    add_notice(lines, r->keeper.pass_failed,
               "stdout or stderr could not be written in full; `buildsitter log` has the output");
    add_notice(lines, r->keeper.copy_failed, "the --log file could not be written in full");
    add_notice(
        lines, r->inspection == INSPECTION_BROKEN && !is_snapshot,
        r->meta.notify
            ? "the inspector ended early: the checks, the revision, the report and --notify may be missing"
            : "the inspector ended early: the checks, the revision and the report may be missing");

    add_notice(lines, r->state == RUN_RUNNING && r->meta.logout_risk, r->meta.logout_risk);
    add_notice(lines, r->keeper.tap_error[0], r->keeper.tap_error);
    add_notice(lines, model_is_approximate(&r->model),
               r->dir ? "steps are approximate: they are guessed from the output and the processes"
                      : "steps are approximate: they are guessed from the output");
    for (size_t i = 0; i < r->model.notices.count; i++) {
        add_notice(lines, true, r->model.notices.items[i]);
    }
}

log_source run_output(const run *r)
{
    return (log_source){.file = r->stores[STORE_OUTPUT], .size = r->output_size, .charset = r->log_charset};
}

log_source run_step_output(const run *r, uint32_t step)
{
    const run_step *s = &r->model.steps.items[step];
    return (log_source){r->stores[s->output_store], s->output.items, s->output.count, step_output_size(s),
                        r->log_charset};
}

slice run_step_command(const run *r, uint32_t step, size_t limit, buf *room)
{
    const run_step *s = &r->model.steps.items[step];
    const log_source store = {.file = r->stores[s->command_store],
                              .size = s->command_offset + s->command_size};
    buf raw = {0};
    buf_clear(room);
    text_add_utf8(room, source_read(&store, s->command_offset, limit, &raw), r->name_charset);
    buf_free(&raw);
    return buf_slice(room);
}

int64_t run_step_ms(const run *r, uint32_t step)
{
    if (!r->dir) {
        return UNKNOWN;
    }

    const run_step *s = &r->model.steps.items[step];
    const int64_t end_ms = s->state == STEP_RUNNING ? run_elapsed_ms(r) : s->end_ms;
    return MAX_OF(end_ms - s->start_ms, 0);
}

typedef enum { MATCH_NONE, MATCH_ENDING, MATCH_WHOLE } name_match;

static name_match match_output(const run *r, const run_step *step, slice output, slice wanted)
{
    if (path_ends_with(output, wanted)) {
        return output.size == wanted.size ? MATCH_WHOLE : MATCH_ENDING;
    }

    /* The user may give it with the build folder in front. */
    if (!path_ends_with(wanted, output)) {
        return MATCH_NONE;
    }
    const slice folder = slice_head(wanted, wanted.size - output.size - 1);
    return path_ends_with(slice_of(r->model.jobs.items[step->job].dir), folder) ? MATCH_ENDING : MATCH_NONE;
}

static name_match match_step(const run *r, const run_step *step, slice wanted)
{
    name_match best = match_output(r, step, slice_of(step->name), wanted);
    for (slice others = slice_of(step->other_outputs); others.size;) {
        const name_match other = match_output(r, step, slice_split(&others, '\n'), wanted);
        best = MAX_OF(best, other);
    }
    return best;
}

uint32_t run_find_step(const run *r, const char *output, buf *error)
{
    const run_step *steps = r->model.steps.items;
    slice wanted = slice_of(output);
    slice_take(&wanted, "./");

    uint32_t found = NO_INDEX;
    uint32_t other_match = NO_INDEX;
    for (uint32_t i = (uint32_t)r->model.steps.count; i-- > 0;) {
        const name_match match = match_step(r, &steps[i], wanted);
        if (match == MATCH_WHOLE) {
            return i;
        }
        if (match == MATCH_ENDING && found == NO_INDEX) {
            found = i;
        } else if (match == MATCH_ENDING && strcmp(steps[i].name, steps[found].name) != 0) {
            other_match = i;
        }
    }

    if (other_match != NO_INDEX) {
        buf_printf(error, "'%s' could be %s or %s; give more of the path", output, steps[found].name,
                   steps[other_match].name);
        return NO_INDEX;
    }
    if (found == NO_INDEX) {
        buf_printf(error, "no step that has started makes '%s'; `buildsitter steps` lists them", output);
    }
    return found;
}
