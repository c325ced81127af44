#include "core/run/handover.h"

#include "core/report/redact.h"
#include "core/util/path.h"
#include "core/util/shell.h"

#define COMMAND_FILE "command.private"
#define NOTIFY_FILE "notify.private"

enum { FILE_LIMIT = 32 * 1024 * 1024 };

/* Moves what `safe` holds into `memory`. */
static const char *keep(buf *safe, const char *real, arena *memory, bool *differs)
{
    *differs |= !slice_is(buf_slice(safe), real);
    const char *kept = arena_copy(memory, buf_slice(safe));
    buf_clear(safe);
    return kept;
}

static bool write_private(const char *dir, const char *name, slice content, buf *error)
{
    char *path = path_join(dir, name);
    const bool written = os_write_file(path, content, error);
    free(path);
    return written;
}

/* The file holds the line as it was typed and then each argument, all ending in NUL. */
bool handover_save(const run_meta *meta, const char *dir, buf *error)
{
    arena memory = {0};
    buf safe = {0};
    buf real = {0};
    buf line = {0};
    run_meta stored = *meta;
    size_t count = 0;
    while (meta->argv[count]) {
        count++;
    }
    const char **argv = arena_alloc(&memory, count + 1, sizeof *argv);
    stored.argv = argv;
    buf_puts(&real, meta->command_line);
    buf_putc(&real, '\0');
    for (size_t i = 0; i < count; i++) {
        redact_argument(&safe, slice_of(i ? meta->argv[i - 1] : NULL), slice_of(meta->argv[i]));
        argv[i] = keep(&safe, meta->argv[i], &memory, &stored.command_is_redacted);
        buf_puts(&real, meta->argv[i]);
        buf_putc(&real, '\0');
        buf_puts(&line, i ? " " : "");
        shell_add_word(&line, SHELL_CMD, slice_of(argv[i]));
    }
    if (meta->command_line && stored.command_is_redacted) {
        stored.command_line = buf_text(&line);
    }
    if (meta->notify) {
        redact_secrets(&safe, slice_of(meta->notify));
        stored.notify = keep(&safe, meta->notify, &memory, &stored.notify_is_redacted);
    }
    const bool saved =
        (!stored.command_is_redacted || write_private(dir, COMMAND_FILE, buf_slice(&real), error)) &&
        (!stored.notify_is_redacted || write_private(dir, NOTIFY_FILE, slice_of(meta->notify), error)) &&
        meta_save(&stored, dir, error);
    buf_free(&line);
    buf_free(&real);
    buf_free(&safe);
    arena_free(&memory);
    return saved;
}

/* Empty if the file cannot be read. */
static slice take_private(const char *dir, const char *name, arena *memory)
{
    buf content = {0};
    char *path = path_join(dir, name);
    const size_t size = os_read_file(path, FILE_LIMIT, &content, NULL) ? content.size : 0;
    const slice taken = {arena_copy(memory, buf_slice(&content)), size};
    os_remove(path);
    free(path);
    buf_free(&content);
    return taken;
}

bool handover_take_command(run_meta *meta, const char *dir, arena *memory)
{
    if (!meta->command_is_redacted) {
        return true;
    }
    slice rest = take_private(dir, COMMAND_FILE, memory);
    const slice line = slice_split(&rest, '\0');
    const char **argv = arena_alloc(memory, rest.size + 1, sizeof *argv);
    for (size_t i = 0; rest.size; i++) {
        argv[i] = slice_split(&rest, '\0').data;
    }
    meta->argv = argv;
    meta->command_line = line.size ? line.data : NULL;
    return argv[0] != NULL;
}

void handover_take_notify(run_meta *meta, const char *dir, arena *memory)
{
    if (meta->notify_is_redacted) {
        const slice real = take_private(dir, NOTIFY_FILE, memory);
        meta->notify = real.size ? real.data : NULL;
    }
}
