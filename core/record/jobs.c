#include "core/record/jobs.h"

#include "core/parse/meaning.h"

#include <assert.h>

void jobs_init(job_list *jobs, event_writer *writer)
{
    jobs->writer = writer;
    for (uint32_t i = 0; i < writer->model->jobs.count; i++) {
        VEC_PUSH(&jobs->graphs, ((job_graph){writer, i, .is_inherited = true}));
    }
}

void jobs_free(job_list *jobs)
{
    for (size_t i = 0; i < jobs->graphs.count; i++) {
        job_graph_release(&jobs->graphs.items[i]);
    }
    VEC_FREE(&jobs->graphs);
}

uint32_t jobs_start(job_list *jobs, event e)
{
    const uint32_t job = (uint32_t)jobs->graphs.count;
    e.type = EVENT_JOB;
    record(jobs->writer, e);
    VEC_PUSH(&jobs->graphs, ((job_graph){.writer = jobs->writer, .job = job}));
    assert(jobs->graphs.count == jobs->writer->model->jobs.count);
    return job;
}

void jobs_end(job_list *jobs, uint32_t job, bool succeeded, step_state leftover)
{
    event_writer *w = jobs->writer;
    const run_model *model = w->model;
    const run_job *ending = &model->jobs.items[job];
    assert(!ending->ended);

    for (size_t i = model->running.count; i > 0; i--) {
        if (model->steps.items[model->running.items[i - 1]].job == job) {
            jobs_end_step_now(jobs, model->running.items[i - 1], leftover);
        }
    }

    if (succeeded) {
        job_graph_succeed(&jobs->graphs.items[job]);
        const bool is_counted = ending->total_is_reported && (ending->flags & EVENT_APPROXIMATE);
        const int64_t total = is_counted ? ending->total : ending->started;
        record_total(w, job, total, total);
    }
    record(w, (event){.type = EVENT_JOB_END, .job = job, .time_ms = w->now_ms});
}

uint32_t jobs_start_step(job_list *jobs, uint32_t edge, event e)
{
    const run_model *model = jobs->writer->model;
    const uint32_t step = (uint32_t)model->steps.count;
    buf names = {0};
    e.type = EVENT_STEP;
    if (edge != NO_INDEX) {
        job_graph_start_step(&jobs->graphs.items[e.job], edge, &e, &names);
    }
    record(jobs->writer, e);
    assert(model->steps.count == step + 1);
    buf_free(&names);

    if (model->jobs.items[e.job].parent == NO_INDEX) {
        const slice name = slice_of(model->steps.items[step].name);
        record_phase(jobs->writer, e.flags & EVENT_UNCOUNTED ? PHASE_CONFIGURE : meaning_phase_of_step(name),
                     e.time_ms);
    }
    return step;
}

void jobs_end_step(job_list *jobs, event e)
{
    const run_model *model = jobs->writer->model;
    assert(e.step < model->steps.count && e.state > STEP_RUNNING);

    e.type = EVENT_STEP_END;
    record(jobs->writer, e);
    job_graph_end_step(&jobs->graphs.items[model->steps.items[e.step].job], e.step);
}

void jobs_end_step_now(job_list *jobs, uint32_t step, step_state state)
{
    jobs_end_step(jobs, (event){.step = step,
                                .time_ms = jobs->writer->now_ms,
                                .state = state,
                                .exit_code = state == STEP_SUCCEEDED ? 0 : UNKNOWN,
                                .cpu_ms = UNKNOWN});
}
