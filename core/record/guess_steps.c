/* The steps that no tap reports. Text and processes each show a part of them, so both go through here. */
#include "core/record/internal.h"

#include "core/base/path.h"

/* Text and process of one step are never further apart than this many others. */
enum { RECENT_STEPS = 1024 };

uint32_t guess_job(recorder *rec, bool ninja)
{
    guesses *guess = &rec->guess;
    uint32_t *job = ninja ? &guess->ninja_job : &guess->job;
    if (*job == NO_INDEX) {
        event e = {.time_ms = rec->now_ms, .parent = NO_INDEX, .flags = EVENT_APPROXIMATE};
        if (ninja) {
            tools_look_for_ninja(rec);
            e.dir = buf_slice(&guess->ninja_dir);
            e.text = guess->ninja_arguments.size ? buf_slice(&guess->ninja_arguments)
                                                 : (slice){"ninja", sizeof "ninja"};
        }
        *job = record_job(rec, e);
    }
    return *job;
}

/* CMake's makefiles keep a target's objects in NAME.dir, and name what they link after it. */
static slice target_of(const recorder *rec, slice name)
{
    const size_t end = slice_find(name, slice_of(".dir/"));
    if (end != SLICE_NOT_FOUND) {
        return path_base(slice_head(name, end));
    }
    slice base = path_base(name);
    slice stem = slice_split(&base, '.');
    do {
        if (map_get(&rec->guess.groups, slice_hash(stem)) != NO_INDEX) {
            return stem;
        }
    } while (slice_take(&stem, "lib"));
    return slice_of(rec->model->percent == UNKNOWN ? "all" : "other");
}

static uint32_t group_of(recorder *rec, uint32_t job, slice name)
{
    const slice target = target_of(rec, name);
    uint32_t group = map_get(&rec->guess.groups, slice_hash(target));
    if (group == NO_INDEX) {
        group = (uint32_t)rec->model->groups.count;
        record(rec, (event){.type = EVENT_GROUP, .job = job, .parent = NO_INDEX, .name = target});
        map_put(&rec->guess.groups, slice_hash(target), group);
    }
    return group;
}

/* In a flood of lines, many steps come and go between two samples of the processes. One that is too old to
 * be given its process is over, which keeps the list of running steps short. */
static void end_unseen_step(recorder *rec)
{
    if (rec->model->steps.count < RECENT_STEPS) {
        return;
    }
    const uint32_t oldest = (uint32_t)rec->model->steps.count - RECENT_STEPS;
    const run_step *step = &rec->model->steps.items[oldest];
    if (step->job == rec->guess.job && step->state == STEP_RUNNING && !step->pid) {
        guess_end(rec, oldest, STEP_SUCCEEDED, 0);
    }
}

uint32_t guess_start(recorder *rec, slice name)
{
    end_unseen_step(rec);
    const uint32_t job = guess_job(rec, false);
    const uint32_t edge = (uint32_t)rec->model->edges.count;
    record(rec, (event){.type = EVENT_EDGE, .job = job, .group = group_of(rec, job, name), .name = name});
    return record_step(rec, NO_INDEX, (event){.job = job, .edge = edge, .time_ms = rec->now_ms});
}

uint32_t guess_find(const recorder *rec, slice name, step_test *test)
{
    const run_model *model = rec->model;
    for (size_t i = model->steps.count; i > 0 && model->steps.count - i < RECENT_STEPS; i--) {
        const run_step *step = &model->steps.items[i - 1];
        const slice other = slice_of(step->name);
        if ((step->job == rec->guess.job || step->job == rec->guess.ninja_job) &&
            (path_ends_with(other, name) || path_ends_with(name, other)) && (!test || test(rec, step))) {
            return (uint32_t)i - 1;
        }
    }
    return NO_INDEX;
}

void guess_end(recorder *rec, uint32_t step, step_state state, int64_t exit_code)
{
    record_step_end(
        rec,
        (event){
            .step = step, .time_ms = rec->now_ms, .state = state, .exit_code = exit_code, .cpu_ms = UNKNOWN});
}

step_state guess_failure(const recorder *rec)
{
    const run *r = rec->run;
    return r->dir && (r->keeper.interrupted || run_cancel_requested(r->dir)) ? STEP_CANCELLED : STEP_FAILED;
}
