/* `runs`. */
#include "tui/commands/commands.h"

#include "core/formats/env_setting.h"
#include "core/run/catalog.h"
#include "core/run/retention.h"

static int32_t print_pruning(const retention_result *result, bool as_json)
{
    if (!as_json) {
        buf out = {0};
        add_line(&out, "removed %s (%s); kept %zu (%s)", temp_count(result->removed.count, "run"),
                 format_bytes(result->freed_bytes).text, result->kept, format_bytes(result->kept_bytes).text);
        return print_text(&out);
    }

    cJSON *object = cJSON_CreateObject();
    cJSON *removed = cJSON_AddArrayToObject(object, "removed");
    for (size_t i = 0; i < result->removed.count; i++) {
        json_add_text(removed, NULL, result->removed.items[i]);
    }
    json_add_count(object, "freed_bytes", result->freed_bytes);
    json_add_count(object, "kept", (int64_t)result->kept);
    json_add_count(object, "kept_bytes", result->kept_bytes);
    return print_json_value(object);
}

static int32_t prune(const arguments *given)
{
    const char *keep = given->options[OPTION_KEEP];
    retention_limits limits = retention_usual_limits();
    limits.protects_projects &= !keep;
    if (!given->options[OPTION_PRUNE]) {
        return fail("--keep needs --prune");
    }
    if (keep && !setting_parse(keep, &limits.most_runs)) {
        return fail("--keep takes a number of runs, not '%s'", keep);
    }
    buf text = {0};
    retention_check_settings(&text);
    if (text.size) {
        return fail_with(&text, BAD_USAGE);
    }

    retention_result result = retention_prune(limits);
    for (size_t i = 0; i < result.failed.count; i++) {
        say("cannot remove %s", result.failed.items[i]);
    }
    const int32_t status = print_pruning(&result, given->options[OPTION_JSON] != NULL);
    const bool failed = result.failed.count > 0;
    retention_result_free(&result);
    return failed ? BAD_USAGE : status;
}

int32_t command_runs(const arguments *given)
{
    if (given->options[OPTION_PRUNE] || given->options[OPTION_KEEP]) {
        return prune(given);
    }

    os_name_list dirs = catalog_list();
    cJSON *list = given->options[OPTION_JSON] ? cJSON_CreateArray() : NULL;
    buf out = {0};
    for (size_t i = 0; i < dirs.count; i++) {
        buf error = {0};
        run *r = run_open(dirs.items[i], &error);
        if (!r) {
            fail_with(&error, 0);
            continue;
        }
        run_refresh_audit(r);
        if (list) {
            cJSON_AddItemToArray(list, status_outline(r));
        } else {
            add_line(&out, "%-22s  %-9s  %7s  %s  (in %s)%s", r->meta.id, run_state_name(r->state),
                     format_duration(r->state == RUN_LOST ? UNKNOWN : run_elapsed_ms(r)).text,
                     temp_command(r), r->meta.cwd, run_bad_wheel(r) ? "  BAD WHEEL" : "");
        }
        run_close(r);
    }

    if (!list && dirs.count == 0) {
        say("there are no runs yet");
    }
    os_name_list_free(&dirs);
    return list ? print_json_value(list) : print_text(&out);
}
