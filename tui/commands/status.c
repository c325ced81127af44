/* `status` and `runs`. */
#include "tui/commands/commands.h"

#include "core/run/catalog.h"
#include "core/util/format.h"

static void add_phases(cJSON *object, const run *r)
{
    const run_model *model = &r->model;
    json_add_text(object, "phase", phase_name(model->phase));
    cJSON *phases = cJSON_AddArrayToObject(object, "phases");
    for (run_phase phase = PHASE_CONFIGURE; phase < PHASE_COUNT; phase++) {
        if (model->phase_ms[phase] != UNKNOWN) {
            json_add_text(phases, NULL, phase_name(phase));
        }
    }
}

static void add_notices(cJSON *object, const run *r)
{
    buf text = {0};
    cJSON *notices = cJSON_AddArrayToObject(object, "notices");
    run_add_notices(r, &text);
    for (slice rest = buf_slice(&text); rest.size;) {
        char *notice = slice_copy(slice_split(&rest, '\n'));
        json_add_text(notices, NULL, notice);
        free(notice);
    }
    buf_free(&text);
}

/* What is known without reading the journal. */
static cJSON *describe(const run *r)
{
    cJSON *object = cJSON_CreateObject();
    json_add_text(object, "id", r->meta.id);
    json_add_text(object, "state", run_state_name(r->state));
    json_add_count(object, "exit_code", run_exit_code(r));
    cJSON *command = cJSON_AddArrayToObject(object, "command");
    for (const char *const *word = r->meta.argv; *word; word++) {
        json_add_text(command, NULL, *word);
    }
    json_add_text(object, "cwd", r->meta.cwd);
    json_add_text(object, "run_dir", r->dir);
    json_add_count(object, "started_unix_ms", r->meta.started_wall_ms);
    json_add_count(object, "elapsed_ms", r->state == RUN_LOST ? UNKNOWN : run_elapsed_ms(r));
    return object;
}

int32_t print_status_json(const run *r)
{
    const run_model *model = &r->model;
    const run_progress progress = model_progress(model, false);
    const bool live = r->state == RUN_RUNNING;
    cJSON *object = describe(r);
    json_add_count(object, "finished", model->jobs.count ? progress.finished : UNKNOWN);
    json_add_count(object, "total", progress.total);
    json_add_count(object, "percent",
                   progress.total > 0 ? progress.finished * 100 / progress.total : model->percent);
    json_add_count(object, "running", (int64_t)model->running.count);
    json_add_count(object, "failed", (int64_t)model->failed.count);
    json_add_count(object, "warnings", model->warnings);
    cJSON_AddNullToObject(object, "eta_seconds");
    cJSON *source = cJSON_AddObjectToObject(object, "source");
    json_add_text(source, "dir", run_source_dir(r));
    cJSON_AddNullToObject(source, "commit");
    cJSON_AddNullToObject(source, "dirty");
    cJSON_AddNullToObject(source, "changed_during_build");
    json_add_text(object, "build_dir", run_build_dir(r));
    add_phases(object, r);
    cJSON_AddBoolToObject(object, "approximate", model_is_approximate(model));
    json_add_count(object, "output_bytes", (int64_t)r->output_size);
    json_add_count(object, "dropped_bytes", (int64_t)r->keeper.dropped_bytes);
    add_notices(object, r);
    cJSON *pids = cJSON_AddObjectToObject(object, "pids");
    json_add_count(pids, "build", live ? r->keeper.build_pid : UNKNOWN);
    json_add_count(pids, "keeper", live ? r->keeper.keeper_pid : UNKNOWN);
    json_add_count(pids, "recorder", live && r->keeper.recorder_pid ? r->keeper.recorder_pid : UNKNOWN);
    buf text = {0};
    json_print(object, &text);
    buf_putc(&text, '\n');
    return print_text(&text);
}

static void add_steps(const run *r, const char *label, const index_list *steps, buf *out)
{
    enum { MOST = 10 };
    for (size_t i = 0; i < MIN_OF(steps->count, MOST); i++) {
        add_line(out, "%-9s%s (%s)", label, r->model.steps.items[steps->items[i]].name,
                 format_duration(run_step_ms(r, steps->items[i])).text);
    }
    if (steps->count > MOST) {
        add_line(out, "%-9sand %zu more", label, steps->count - MOST);
    }
}

static int32_t print_status(const run *r)
{
    buf out = {0};
    buf text = {0};
    add_line(&out, "run      %s", r->meta.id);
    meta_add_command(&r->meta, &text);
    add_line(&out, "command  %s", buf_text(&text));
    buf_clear(&text);
    verdict_add_summary(r, &text);
    add_line(&out, "state    %s", buf_text(&text));
    if (r->model.phase != PHASE_NONE) {
        add_line(&out, "phase    %s", phase_name(r->model.phase));
    }
    add_line(&out, "source   %s", run_source_dir(r));
    if (run_build_dir(r)) {
        add_line(&out, "build    %s", run_build_dir(r));
    }
    add_steps(r, "running", &r->model.running, &out);
    add_steps(r, "failed", &r->model.failed, &out);
    buf_clear(&text);
    run_add_notices(r, &text);
    for (slice rest = buf_slice(&text); rest.size;) {
        const slice notice = slice_split(&rest, '\n');
        add_line(&out, "note     %.*s", (int)notice.size, notice.data);
    }
    buf_free(&text);
    return print_text(&out);
}

int32_t command_status(const arguments *given)
{
    run *r = open_named_run(given);
    const int32_t status = !r                            ? BAD_USAGE
                           : given->options[OPTION_JSON] ? print_status_json(r)
                                                         : print_status(r);
    run_close(r);
    return status;
}

static void add_run_line(const run *r, buf *out)
{
    buf command = {0};
    meta_add_command(&r->meta, &command);
    add_line(out, "%-22s  %-9s  %7s  %s  (in %s)", r->meta.id, run_state_name(r->state),
             format_duration(r->state == RUN_LOST ? UNKNOWN : run_elapsed_ms(r)).text, buf_text(&command),
             r->meta.cwd);
    buf_free(&command);
}

int32_t command_runs(const arguments *given)
{
    os_name_list dirs = catalog_list();
    cJSON *list = given->options[OPTION_JSON] ? cJSON_CreateArray() : NULL;
    buf out = {0};
    for (size_t i = 0; i < dirs.count; i++) {
        buf error = {0};
        run *r = run_open(dirs.items[i], &error);
        if (!r) {
            fail_with(&error, 0);
        } else if (list) {
            cJSON_AddItemToArray(list, describe(r));
        } else {
            add_run_line(r, &out);
        }
        run_close(r);
    }
    if (list) {
        json_print(list, &out);
        buf_putc(&out, '\n');
    } else if (dirs.count == 0) {
        say("there are no runs yet");
    }
    os_name_list_free(&dirs);
    return print_text(&out);
}
