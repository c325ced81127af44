/* Events are printed directly, so that a large build's trace is never in memory as a whole.
 * Commands are left out: they would make it a hundred times larger, and may hold secrets. */
#include "core/timing/timeline.h"

#include <inttypes.h>

enum { BATCH_BYTES = 64 * 1024 };

static void add_quoted(buf *out, const char *text)
{
    cJSON *holder = cJSON_CreateArray();
    json_add_text(holder, NULL, text);
    json_print(cJSON_DetachItemFromArray(holder, 0), out);
    cJSON_Delete(holder);
}

static void add_known(buf *out, const char *key, int64_t value)
{
    if (value != UNKNOWN) {
        buf_printf(out, ",\"%s\":%" PRId64, key, value);
    }
}

/* Thread zero would be taken for the kernel's idle one. */
static void open_event(buf *out, const char *phase, uint32_t lane)
{
    buf_printf(out, ",\n{\"ph\":\"%s\",\"pid\":1,\"tid\":%" PRIu32, phase, lane + 1);
}

static void add_step(buf *out, const run_model *model, const timeline *t, uint32_t index)
{
    const run_step *step = &model->steps.items[index];
    const timeline_step *placed = &t->steps.items[index];
    open_event(out, "X", placed->lane);
    buf_printf(out, ",\"ts\":%" PRId64 ",\"dur\":%" PRId64 ",\"cat\":\"%s\",\"name\":",
               MAX_OF(step->start_ms, 0) * 1000, (placed->end_ms - step->start_ms) * 1000,
               placed->is_critical ? "step,critical" : "step");
    add_quoted(out, step->name);

    buf_printf(out, ",\"args\":{\"state\":\"%s\",\"critical\":%s", step_state_name(step->state),
               placed->is_critical ? "true" : "false");
    add_known(out, "share_ms", (int64_t)(placed->share_ms + 0.5));
    add_known(out, "exit_code", step->exit_code);
    add_known(out, "cpu_ms", step->cpu_ms);
    add_known(out, "peak_rss_bytes", step->peak_rss_bytes);
    if (step->edge != NO_INDEX) {
        buf_puts(out, ",\"target\":");
        add_quoted(out, model->groups.items[model->edges.items[step->edge].group].name);
    }
    if (model->jobs.items[step->job].parent != NO_INDEX) {
        buf_puts(out, ",\"parent\":");
        add_quoted(out, model->steps.items[model->jobs.items[step->job].parent].name);
    }
    buf_puts(out, "}}");
}

/* A flow is drawn as arrows between the slices that enclose its points. */
static void add_flow(buf *out, const run_model *model, const timeline *t, uint32_t index)
{
    const char *phase = "t";
    if (index == t->critical.items[0]) {
        phase = "s";
    } else if (index == t->critical.items[t->critical.count - 1]) {
        phase = "f";
    }
    open_event(out, phase, t->steps.items[index].lane);
    buf_printf(out,
               ",\"ts\":%" PRId64 ",\"id\":1,\"bp\":\"e\",\"cat\":\"critical\",\"name\":\"critical path\"}",
               MAX_OF(model->steps.items[index].start_ms, 0) * 1000);
}

bool trace_write(const run *r, trace_sink *sink, void *context)
{
    buf out = {0};
    timeline t = {0};
    timeline_find(&t, &r->model, run_elapsed_ms(r));

    buf_puts(&out, "{\"displayTimeUnit\":\"ms\",\"traceEvents\":[\n"
                   "{\"ph\":\"M\",\"pid\":1,\"tid\":1,\"name\":\"process_name\",\"args\":{\"name\":");
    add_quoted(&out, r->meta.id);
    buf_puts(&out, "}}");
    for (uint32_t lane = 0; lane < t.lanes; lane++) {
        open_event(&out, "M", lane);
        buf_printf(&out, ",\"name\":\"thread_name\",\"args\":{\"name\":\"lane %" PRIu32 "\"}}", lane + 1);
    }

    bool is_written = true;
    for (size_t i = 0; i < t.by_start.count && is_written; i++) {
        if (out.size > BATCH_BYTES) {
            is_written = sink(context, buf_slice(&out));
            buf_clear(&out);
        }
        const uint32_t step = t.by_start.items[i];
        add_step(&out, &r->model, &t, step);
        if (t.steps.items[step].is_critical && t.critical.count > 1) {
            add_flow(&out, &r->model, &t, step);
        }
    }

    buf_puts(&out, "\n]}\n");
    is_written = is_written && sink(context, buf_slice(&out));
    buf_free(&out);
    timeline_free(&t);
    return is_written;
}
