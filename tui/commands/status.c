/* `status`. */
#include "tui/commands/commands.h"

#include "core/health/health.h"
#include "core/source/pin.h"
#include "core/timing/estimate.h"

static void add_seconds(cJSON *object, const char *key, int64_t ms)
{
    cJSON_AddItemToObject(object, key, ms < 0 ? cJSON_CreateNull() : cJSON_CreateNumber((double)ms / 1000));
}

cJSON *status_outline(const run *r)
{
    cJSON *object = cJSON_CreateObject();
    json_add_text(object, "id", r->meta.id);
    json_add_text(object, "state", run_state_name(r->state));
    json_add_count(object, "exit_code", run_exit_code(r));
    cJSON_AddBoolToObject(object, "bad_wheel", run_bad_wheel(r) != NULL);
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
    cJSON *object = status_outline(r);
    json_add_count(object, "finished", model->jobs.count ? progress.finished : UNKNOWN);
    json_add_count(object, "total", progress.total);
    json_add_count(object, "percent",
                   progress.total > 0 ? progress.finished * 100 / progress.total : model->percent);
    json_add_count(object, "running", (int64_t)model->running.count);
    json_add_count(object, "failed", (int64_t)model->failed.count);
    json_add_count(object, "warnings", model->warnings);

    const estimate end = estimate_of(r);
    add_seconds(object, "eta_seconds", end.remaining_ms);
    add_seconds(object, "eta_least_seconds", end.least_ms);
    add_seconds(object, "eta_most_seconds", end.most_ms);
    json_add_text(object, "eta_basis", end.basis);
    json_add_count(object, "work_percent", end.work_permille < 0 ? UNKNOWN : end.work_permille / 10);

    cJSON *source = cJSON_AddObjectToObject(object, "source");
    json_add_text(source, "dir", run_source_dir(r));
    pin_add_json(r, source);
    findings_to_json(&r->findings, object);
    health_add_json(r, object);
    json_add_text(object, "build_dir", run_build_dir(r));

    json_add_text(object, "phase", phase_name(model->phase));
    cJSON *phases = cJSON_AddArrayToObject(object, "phases");
    for (run_phase phase = PHASE_CONFIGURE; phase < PHASE_COUNT; phase++) {
        if (model->phase_ms[phase] != UNKNOWN) {
            json_add_text(phases, NULL, phase_name(phase));
        }
    }
    cJSON_AddBoolToObject(object, "approximate", model_is_approximate(model));
    json_add_count(object, "output_bytes", (int64_t)r->output_size);
    json_add_count(object, "dropped_bytes", (int64_t)run_unstored_bytes(r));
    cJSON_AddBoolToObject(object, "awaits_answer", run_awaits_answer(r));
    add_json_lines(object, "notices", temp_text_of(r, run_add_notices));

    cJSON *pids = cJSON_AddObjectToObject(object, "pids");
    json_add_count(pids, "build", live ? r->keeper.build_pid : UNKNOWN);
    json_add_count(pids, "keeper", live ? r->keeper.keeper_pid : UNKNOWN);
    json_add_count(pids, "recorder", live && r->keeper.recorder_pid ? r->keeper.recorder_pid : UNKNOWN);
    return print_json_value(object);
}

static void add_steps(const run *r, const char *label, const index_list *steps, buf *out)
{
    enum { MOST = 10 };
    for (size_t i = 0; i < MIN_OF(steps->count, MOST); i++) {
        const char *name = r->model.steps.items[steps->items[i]].name;
        const char *silent = verdict_name(health_silence_of(r, steps->items[i]).verdict);
        const short_text time = format_duration(run_step_ms(r, steps->items[i]));
        add_line(out, "%-9s%s (%s%s)", label, name, time.text, silent ? temp_printf(", %s", silent) : "");
    }
    if (steps->count > MOST) {
        add_line(out, "%-9sand %zu more", label, steps->count - MOST);
    }
}

static int32_t print_status(const run *r)
{
    buf out = {0};
    add_line(&out, "run      %s", r->meta.id);
    add_line(&out, "command  %s", temp_command(r));
    add_line(&out, "state    %s", verdict_summary(r));
    if (r->model.phase != PHASE_NONE) {
        add_line(&out, "phase    %s", phase_name(r->model.phase));
    }

    const estimate end = estimate_of(r);
    if (end.remaining_ms != UNKNOWN) {
        add_line(&out, "ends     in about %s (%s to %s), from %s%s", format_duration(end.remaining_ms).text,
                 format_duration(end.least_ms).text, format_duration(end.most_ms).text, end.basis,
                 end.is_overdue ? "; a step is overdue" : "");
    } else if (end.basis) {
        add_line(&out, "ends     unknown: %s", end.basis);
    }

    add_line(&out, "source   %s", run_source_dir(r));
    add_prefixed_lines(&out, "revision ", temp_text_of(r, pin_add_label));
    add_prefixed_lines(&out, "         ", temp_text_of(r, pin_add_notes));
    add_prefixed_lines(&out, "cache    ", temp_text_of(r, health_add_cache_summary));
    if (run_build_dir(r)) {
        add_line(&out, "build    %s", run_build_dir(r));
    }

    add_steps(r, "running", &r->model.running, &out);
    add_steps(r, "failed", &r->model.failed, &out);
    for (size_t i = 0; i < r->findings.list.count; i++) {
        const finding *found = &r->findings.list.items[i];
        if (found->level >= LEVEL_WARNING) {
            add_line(&out, "%-9s%s%s", finding_level_name(found->level), found->summary,
                     found->provisional ? " (provisional)" : "");
        }
    }
    add_prefixed_lines(&out, "note     ", temp_text_of(r, run_add_notices));
    if (r->state == RUN_FAILED || r->model.failed.count) {
        add_line(&out, "cause    see `buildsitter explain %s`", r->meta.id);
    }
    return print_text(&out);
}

int32_t command_status(const arguments *given, run *r)
{
    pin_await(r);
    if (given->options[OPTION_JSON]) {
        return print_status_json(r);
    }
    const int32_t status = print_status(r);
    say_other_live_runs(given, r);
    return status;
}
