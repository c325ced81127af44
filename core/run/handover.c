#include "core/run/handover.h"

#include "core/report/redact.h"
#include "core/util/path.h"
#include "core/util/shell.h"

#define COMMAND_FILE "command.private"
#define NOTIFY_FILE "notify.private"
#define SECRETS_FILE "secrets.private"

enum { FILE_LIMIT = 32 * 1024 * 1024 };

/* Moves what `safe` holds into `memory`. */
static const char *keep(buf *safe, const char *real, arena *memory, bool *differs)
{
    *differs |= !slice_is(buf_slice(safe), real);
    const char *kept = arena_copy(memory, buf_slice(safe));
    buf_clear(safe);
    return kept;
}

/* Appends what each mark in `safe` stands for in `real`, and a NUL. */
static void add_removed(buf *out, slice safe, slice real)
{
    const slice mark = slice_of(SECRET_MARK);
    for (size_t at = 0; (at = slice_find(safe, mark)) != SLICE_NOT_FOUND;) {
        safe = slice_from(safe, at + mark.size);
        real = slice_from(real, at);
        const slice kept = slice_head(safe, slice_find(safe, mark));
        const size_t size =
            kept.size == safe.size ? real.size - MIN_OF(safe.size, real.size) : slice_find(real, kept);
        buf_add(out, slice_head(real, size));
        buf_putc(out, '\0');
        real = slice_from(real, size);
    }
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
    buf removed = {0};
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
        if (!slice_is(slice_of(argv[i]), meta->argv[i])) {
            add_removed(&removed, slice_of(argv[i]), slice_of(meta->argv[i]));
        }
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
        (!removed.size || write_private(dir, SECRETS_FILE, buf_slice(&removed), error)) &&
        meta_save(&stored, dir, error);
    buf_free(&removed);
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

void handover_take_secrets(const char *dir)
{
    arena memory = {0};
    for (slice rest = take_private(dir, SECRETS_FILE, &memory); rest.size;) {
        redact_add_own_secret(slice_split(&rest, '\0'));
    }
    arena_free(&memory);
}
