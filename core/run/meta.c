#include "core/run/meta.h"

#include "core/base/path.h"
#include "core/run/run.h"

enum { META_LIMIT = 32 * 1024 * 1024 };

/* cJSON adds nothing for a string that is NULL. */
bool meta_save(const run_meta *meta, const char *dir, buf *error)
{
    cJSON *root = cJSON_CreateObject();
    cJSON_AddNumberToObject(root, "format", RUN_FORMAT_VERSION);
    cJSON_AddStringToObject(root, "id", meta->id);

    cJSON *command = cJSON_AddArrayToObject(root, "command");
    for (size_t i = 0; meta->argv[i]; i++) {
        cJSON_AddItemToArray(command, cJSON_CreateString(meta->argv[i]));
    }
    cJSON_AddStringToObject(root, "command_line", meta->command_line);
    cJSON_AddNumberToObject(root, "code_page", meta->code_pages.console);
    cJSON_AddNumberToObject(root, "ansi_code_page", meta->code_pages.ansi);
    cJSON_AddNumberToObject(root, "input_code_page", meta->code_pages.input);

    cJSON_AddStringToObject(root, "cwd", meta->cwd);
    cJSON_AddNumberToObject(root, "started_ms", (double)meta->started_wall_ms);
    if (meta->sorts_as_ms) {
        cJSON_AddNumberToObject(root, "sorts_as_ms", (double)meta->sorts_as_ms);
    }

    cJSON_AddBoolToObject(root, "attached", meta->attached);
    cJSON_AddBoolToObject(root, "from_terminal", meta->from_terminal);
    cJSON_AddNumberToObject(root, "blocked_signals", meta->blocked_signals);
    cJSON_AddBoolToObject(root, "gives_terminal", meta->gives_terminal);
    cJSON_AddBoolToObject(root, "tap", meta->tap);
    cJSON_AddStringToObject(root, "source_dir", meta->source_dir);
    cJSON_AddStringToObject(root, "build_dir", meta->build_dir);
    cJSON_AddStringToObject(root, "log_copy", meta->log_copy);
    cJSON_AddStringToObject(root, "logout_risk", meta->logout_risk);
    cJSON_AddStringToObject(root, "profile", meta->profile);
    cJSON_AddStringToObject(root, "shell", meta->shell);
    cJSON_AddStringToObject(root, "report_copy", meta->report_copy);
    cJSON_AddStringToObject(root, "notify", meta->notify);
    cJSON_AddBoolToObject(root, "notify_warnings", meta->notifies_warnings);
    cJSON_AddBoolToObject(root, "strict", meta->strict);
    cJSON_AddBoolToObject(root, "command_redacted", meta->command_is_redacted);
    cJSON_AddBoolToObject(root, "notify_redacted", meta->notify_is_redacted);

    char *text = cJSON_Print(root);
    const bool saved = text && run_write_file(dir, RUN_FILE_META, slice_of(text), error);
    cJSON_free(text);
    cJSON_Delete(root);
    return saved;
}

static int64_t get_count(const cJSON *root, const char *key)
{
    return MAX_OF(json_count(root, key), 0);
}

static bool take_fields(run_meta *meta, const cJSON *root, arena *memory)
{
    const cJSON *command = json_get(root, "command");
    const char **argv = arena_alloc(memory, (size_t)cJSON_GetArraySize(command) + 1, sizeof *argv);
    size_t count = 0;
    for (const cJSON *argument = json_first(command); argument; argument = argument->next) {
        argv[count++] = arena_strdup(memory, cJSON_GetStringValue(argument));
    }

    *meta = (run_meta){
        .id = arena_strdup(memory, json_text(root, "id")),
        .argv = argv,
        .command_line = arena_strdup(memory, json_text(root, "command_line")),
        .code_pages = {(uint16_t)get_count(root, "code_page"), (uint16_t)get_count(root, "ansi_code_page"),
                       (uint16_t)get_count(root, "input_code_page")},
        .cwd = arena_strdup(memory, json_text(root, "cwd")),
        .started_wall_ms = get_count(root, "started_ms"),
        .sorts_as_ms = get_count(root, "sorts_as_ms"),
        .attached = json_flag(root, "attached"),
        .from_terminal = json_flag(root, "from_terminal"),
        .blocked_signals = (uint32_t)get_count(root, "blocked_signals"),
        .gives_terminal = json_flag(root, "gives_terminal"),
        .tap = json_flag(root, "tap"),
        .source_dir = arena_strdup(memory, json_text(root, "source_dir")),
        .build_dir = arena_strdup(memory, json_text(root, "build_dir")),
        .log_copy = arena_strdup(memory, json_text(root, "log_copy")),
        .logout_risk = arena_strdup(memory, json_text(root, "logout_risk")),
        .profile = arena_strdup(memory, json_text(root, "profile")),
        .shell = arena_strdup(memory, json_text(root, "shell")),
        .report_copy = arena_strdup(memory, json_text(root, "report_copy")),
        .notify = arena_strdup(memory, json_text(root, "notify")),
        .notifies_warnings = json_flag(root, "notify_warnings"),
        .strict = json_flag(root, "strict"),
        .command_is_redacted = json_flag(root, "command_redacted"),
        .notify_is_redacted = json_flag(root, "notify_redacted"),
    };
    return meta->id && meta->cwd && argv[0];
}

bool meta_load(run_meta *meta, const char *dir, arena *memory, buf *error)
{
    buf text = {0};
    char *path = path_join(dir, RUN_FILE_META);
    bool loaded = false;
    if (os_read_file(path, META_LIMIT, &text, error)) {
        cJSON *root = cJSON_ParseWithLength(buf_text(&text), text.size);
        const int64_t format = get_count(root, "format");
        loaded = format >= 1 && format <= RUN_FORMAT_VERSION && take_fields(meta, root, memory);
        if (!loaded && error) {
            buf_printf(error, "%s: %s", path,
                       format > RUN_FORMAT_VERSION
                           ? "recorded in a newer format; upgrade buildsitter to open it"
                           : "damaged, or not the description of a run");
        }
        cJSON_Delete(root);
    }
    free(path);
    buf_free(&text);
    return loaded;
}

int64_t meta_rank(const run_meta *meta)
{
    return MAX_OF(meta->started_wall_ms, meta->sorts_as_ms);
}

bool meta_precedes(const run_meta *a, const run_meta *b)
{
    if (meta_rank(a) != meta_rank(b)) {
        return meta_rank(a) < meta_rank(b);
    }
    return a->started_wall_ms < b->started_wall_ms;
}

void meta_follow(run_meta *meta, const run_meta *earlier)
{
    if (!meta_precedes(earlier, meta)) {
        meta->sorts_as_ms = meta_rank(earlier) + (earlier->started_wall_ms >= meta->started_wall_ms);
    }
}

void meta_add_command(const run_meta *meta, buf *out)
{
    buf_puts(out, meta->command_line);
    for (size_t i = 0; !meta->command_line && meta->argv[i]; i++) {
        buf_puts(out, i ? " " : "");
        path_add_quoted(out, slice_of(meta->argv[i]));
    }
}
