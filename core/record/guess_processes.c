/* Finds running steps among the children of make, and of a ninja that has no tap. */
#include "core/record/internal.h"

/* Longer than a step can take to get its process once it is announced. */
enum { SPAWN_MS = 60 };

static bool was_sampled(const recorder *rec, os_pid pid)
{
    for (size_t i = 0; i < rec->sampler.now.count; i++) {
        if (rec->sampler.now.items[i].pid == pid) {
            return true;
        }
    }
    return false;
}

static bool lacks_process(const recorder *rec, const run_step *step)
{
    return step->job == rec->guess.job && step->state == STEP_RUNNING && !step->pid;
}

/* It is the same step only if that had its process and lost it: a recipe may have several commands. */
static bool has_lost_process(const recorder *rec, const run_step *step)
{
    return !was_sampled(rec, step->pid);
}

static uint32_t make_step(recorder *rec, slice command, slice name)
{
    /* These do the work of no step, not even of one that still lacks its process. */
    if (slice_has(command, " -E cmake_depends ") || slice_has(command, " -E cmake_progress_")) {
        return NO_INDEX;
    }
    const slice output = meaning_output_of(command);
    const uint32_t announced = guess_find(rec, output, lacks_process);
    if (announced != NO_INDEX) {
        return announced;
    }
    /* An object's step would have been found by its name. */
    for (size_t i = rec->model->running.count; i > 0; i--) {
        const uint32_t step = rec->model->running.items[i - 1];
        if (lacks_process(rec, &rec->model->steps.items[step]) &&
            !slice_ends(slice_of(rec->model->steps.items[step].name), ".o") &&
            rec->model->steps.items[step].command_size == 0) {
            return step;
        }
    }
    /* CMake's makefiles run it between steps, for progress and dependencies. */
    if (guess_find(rec, output, has_lost_process) != NO_INDEX || slice_has(command, "cmake -E ") ||
        slice_has(command, "cmake.exe -E ")) {
        return NO_INDEX;
    }
    rec->guess.current = guess_start(rec, name);
    return rec->guess.current;
}

static uint32_t ninja_step(recorder *rec, slice command, slice name)
{
    const uint32_t job = guess_job(rec, true);
    const job_graph *graph = &rec->graphs.items[job];
    uint32_t edge = job_graph_find(rec, job, manifest_find_command, command);
    if (edge == NO_INDEX && graph->manifest) {
        /* Its status line will not find a step that is not tied to its edge. */
        edge = manifest_find_output(graph->manifest, name);
        if (edge == NO_INDEX) {
            return NO_INDEX;
        }
    }
    const uint32_t known = graph->plan && edge != NO_INDEX ? graph->model_edges[edge] : NO_INDEX;
    if (known != NO_INDEX && rec->model->edges.items[known].step != NO_INDEX) {
        return rec->model->edges.items[known].step;
    }
    return record_step(rec, edge,
                       (event){.job = job, .edge = NO_INDEX, .time_ms = rec->now_ms, .name = name});
}

uint32_t guess_from_process(recorder *rec, os_pid pid, bool under_ninja)
{
    buf arguments = {0};
    buf name = {0};
    uint32_t step = NO_INDEX;
    os_process_command(pid, &arguments);
    const slice command = buf_slice(&arguments);
    if (!under_ninja && slice_has(command, " -E cmake_echo_color ")) {
        rec->guess.announcer = pid;
    } else if (command.size && (under_ninja || !meaning_runs_build_tool(command))) {
        meaning_name_command(command, &name);
        step = (under_ninja ? ninja_step : make_step)(rec, command, buf_slice(&name));
    }
    if (step != NO_INDEX) {
        record(rec, (event){.type = EVENT_STEP_PROCESS, .step = step, .pid = pid});
        if (rec->model->steps.items[step].command_size == 0) {
            record_command(rec, step, command);
        }
    }
    buf_free(&name);
    buf_free(&arguments);
    return step;
}

void guess_after_sample(recorder *rec)
{
    const run_model *model = rec->model;
    /* Cancelled steps lose their processes too. */
    const step_state state = run_cancel_requested(rec->run->dir) ? STEP_CANCELLED : STEP_SUCCEEDED;
    const bool is_announcing = rec->guess.announcer != 0;
    rec->guess.announcer = was_sampled(rec, rec->guess.announcer) ? rec->guess.announcer : 0;
    for (size_t i = model->running.count; i > 0; i--) {
        const run_step *step = &model->steps.items[model->running.items[i - 1]];
        const bool gone = step->pid ? !was_sampled(rec, step->pid)
                                    : !is_announcing && step->job == rec->guess.job &&
                                          step->start_ms + SPAWN_MS < rec->sampler.now_ms;
        if ((model->jobs.items[step->job].flags & EVENT_APPROXIMATE) && gone) {
            guess_end(rec, model->running.items[i - 1], state, state == STEP_SUCCEEDED ? 0 : UNKNOWN);
        }
    }
    for (uint32_t i = 0; i < model->jobs.count; i++) {
        const run_job *job = &model->jobs.items[i];
        os_process process;
        /* A tapped ninja that was killed never said that it ended. Had it said so, we would have read it. */
        if (!job->ended && job->pid && !was_sampled(rec, job->pid) && !os_process_find(job->pid, &process) &&
            os_file_size(rec->run->stores[STORE_SPOOL]) == rec->spool_offset) {
            record_job_end(rec, i, false, STEP_CANCELLED);
        }
    }
}
