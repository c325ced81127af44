/* `runs`. */
#include "tui/commands/commands.h"

#include "core/run/catalog.h"
#include "core/util/format.h"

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
            cJSON_AddItemToArray(list, status_outline(r));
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
