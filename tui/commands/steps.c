/* `steps`. They are printed in batches, since a large run has hundreds of megabytes of commands. */
#include "tui/commands/commands.h"

static void add_json(const run *r, uint32_t index, buf *out)
{
    const run_step *step = &r->model.steps.items[index];
    const run_job *job = &r->model.jobs.items[step->job];
    const run_edge *edge = step->edge == NO_INDEX ? NULL : &r->model.edges.items[step->edge];
    buf command = {0};
    run_step_command(r, index, SIZE_MAX, &command);

    cJSON *object = cJSON_CreateObject();
    json_add_text(object, "output", step->name);
    json_add_text(object, "command", command.size ? buf_text(&command) : NULL);
    json_add_text(object, "state", step_state_name(step->state));
    json_add_count(object, "start_ms", step->start_ms);
    json_add_count(object, "end_ms", step->end_ms);
    json_add_count(object, "exit_code", step->exit_code);
    json_add_count(object, "peak_rss_bytes", step->peak_rss_bytes);
    json_add_count(object, "cpu_ms", step->cpu_ms);
    json_add_count(object, "output_bytes", (int64_t)step_output_size(step));
    json_add_text(object, "target", edge ? r->model.groups.items[edge->group].name : NULL);
    json_add_text(object, "dir", job->dir[0] ? job->dir : NULL);
    json_add_text(object, "parent", job->parent == NO_INDEX ? NULL : r->model.steps.items[job->parent].name);
    cJSON_AddBoolToObject(object, "regenerates", (step->flags & EVENT_UNCOUNTED) != 0);
    cJSON_AddBoolToObject(object, "approximate", (job->flags & EVENT_APPROXIMATE) != 0);

    buf_puts(out, index ? ",\n" : "\n");
    json_print(object, out);
    buf_free(&command);
}

int32_t command_steps(const arguments *given, run *r)
{
    const bool as_json = given->options[OPTION_JSON] != NULL;
    buf out = {0};
    buf_puts(&out, as_json ? "[" : "state        time     cpu  peak  output\n");
    for (uint32_t i = 0; i < r->model.steps.count; i++) {
        const run_step *step = &r->model.steps.items[i];
        if (as_json) {
            add_json(r, i, &out);
        } else {
            add_line(&out, "%-9s %7s %7s %5s  %s", step_state_name(step->state),
                     format_duration(run_step_ms(r, i)).text, format_duration(step->cpu_ms).text,
                     format_bytes(step->peak_rss_bytes).text, step->name);
        }
        if (!print_batch(&out)) {
            return BAD_USAGE;
        }
    }
    buf_puts(&out, as_json ? "\n]\n" : "");
    return print_text(&out);
}
