#include "core/record/event_writer.h"

#include "core/base/budget.h"
#include "core/base/path.h"
#include "core/formats/build_folder.h"
#include "core/run/journal.h"
#include "core/run/project.h"
#include "core/text/text.h"

#include <assert.h>

static void apply(event_writer *w, event *e)
{
    /* The callers go on to use the job or the step that they record, so the model must not skip it. */
    model_bound(e);
    model_apply(w->model, e);

    if (w->journal != OS_NO_FILE) {
        event_encode(e, &w->pending);
        w->has_new_project |= e->type == EVENT_FOLDERS || e->type == EVENT_PHASE;
    }
}

void record_flush_output(event_writer *w)
{
    if (w->output.size) {
        apply(w, &w->output);
        w->output.size = 0;
    }
}

void record_output(event_writer *w, uint32_t step, run_store store, uint64_t offset, uint64_t size)
{
    if (step == NO_INDEX) {
        return;
    }
    assert(step < w->model->steps.count);

    event *e = &w->output;
    if (!e->size || e->step != step || e->store != store || (uint64_t)(e->offset + e->size) != offset) {
        record_flush_output(w);
        *e = (event){EVENT_STEP_OUTPUT, .step = step, .store = store, .offset = (int64_t)offset};
    }
    e->size += (int64_t)size;
}

void record(event_writer *w, event e)
{
    /* Before Windows 10 1903, names in a manifest are in the ANSI code page. */
    buf name = {0};
    if (charset_of_line(w->run->name_charset, e.name)) {
        text_add_utf8(&name, e.name, w->run->name_charset);
        e.name = buf_slice(&name);
    }

    record_flush_output(w);
    apply(w, &e);
    buf_free(&name);
}

void record_phase(event_writer *w, run_phase phase, int64_t time_ms)
{
    if (phase != w->model->phase) {
        record(w, (event){EVENT_PHASE, .phase = phase, .time_ms = time_ms});
    }
}

void record_total(event_writer *w, uint32_t job, int64_t finished, int64_t total)
{
    record(w, (event){EVENT_JOB_TOTAL, .job = job, .finished = finished, .total = total,
                      .flags = EVENT_REPORTED});
}

void record_command_at(event_writer *w, uint32_t step, run_store store, uint64_t offset, size_t size)
{
    record(w, (event){EVENT_STEP_COMMAND, .step = step, .store = store, .offset = (int64_t)offset,
                      .size = (int64_t)size});
}

void record_build_dir(event_writer *w, const char *cwd, const char *dir)
{
    char *joined = dir ? path_join(cwd, dir) : mem_strdup(cwd);
    char *full = os_full_path(joined);
    const bool is_new = !slice_is(slice_of(w->model->build_dir), full);
    buf source = {0};
    if (is_new || !w->model->source_dir) {
        build_folder_source(full, &source);
    }

    if (is_new || source.size) {
        record(w, (event){EVENT_FOLDERS, .dir = slice_of(full), .source_dir = buf_slice(&source)});
    }
    buf_free(&source);
    free(full);
    free(joined);
}

void record_named_build_dir(event_writer *w, slice name)
{
    const char *cwd = w->run->meta.cwd;
    char *relative = slice_copy(name);
    char *dir = path_join(cwd, relative);

    /* A log's text is no reason to open a network path, but the build may itself be on a mapped drive. */
    const bool is_own_drive =
        dir[0] && dir[1] == ':' && slice_equal_folded((slice){dir, 2}, slice_head(slice_of(cwd), 2));
    /* A script may have changed folder, and then a relative name does not exist. */
    os_file_info info;
    if (w->run->dir && (is_own_drive || !os_is_remote(dir)) && os_stat(dir, &info)) {
        record_build_dir(w, dir, NULL);
    }

    free(dir);
    free(relative);
}

bool event_writer_commit(event_writer *w)
{
    run *r = w->run;
    record_flush_output(w);
    if (w->has_new_project) {
        project_save(r);
        w->has_new_project = false;
    }

    if (w->pending.size && r->journal_offset + w->pending.size <= budget_of(&r->keeper, SHARE_JOURNAL)) {
        assert(r->journal_offset > 0); /* the header is never overwritten */
        if (journal_write(w->journal, &r->journal_offset, buf_slice(&w->pending))) {
            buf_free(&w->pending);
        }
    }
    return w->pending.size == 0;
}
