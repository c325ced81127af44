#include "core/run/handover.h"

#include "core/base/path.h"
#include "core/run/fingerprints.h"
#include "core/secrets/redact.h"
#include "core/text/shell.h"

#define COMMAND_FILE "command.private"
#define NOTIFY_FILE "notify.private"

enum { FILE_LIMIT = 32 * 1024 * 1024 };

/* `real` gets the line as it was typed and then each argument, all ending in NUL. */
static void redact_command(run_meta *meta, buf *real, arena *memory)
{
    /* The project's name is public, even if it is some variable's password too. */
    const char *project =
        arena_copy(memory, path_base(slice_of(meta->source_dir ? meta->source_dir : meta->cwd)));
    const char *const *safe = command_redact(meta->argv, &(secret_context){.public_names = project}, memory);

    buf line = {0};
    buf_puts(real, meta->command_line);
    buf_putc(real, '\0');
    for (size_t i = 0; safe[i]; i++) {
        meta->command_is_redacted |= !slice_is(slice_of(safe[i]), meta->argv[i]);
        buf_puts(real, meta->argv[i]);
        buf_putc(real, '\0');
        buf_puts(&line, i ? " " : "");
        shell_add_word(&line, SHELL_CMD, slice_of(safe[i]));
    }

    meta->argv = safe;
    if (meta->command_line && meta->command_is_redacted) {
        meta->command_line = arena_copy(memory, buf_slice(&line));
    }
    buf_free(&line);
}

bool handover_save(const run_meta *meta, const char *dir, buf *error)
{
    arena memory = {0};
    buf real = {0};
    buf notify = {0};
    run_meta stored = *meta;

    command_learn(redact_own_secrets(), meta->argv);
    command_learn_notifier(redact_own_secrets(), slice_of(meta->notify));
    redact_command(&stored, &real, &memory);
    if (meta->notify) {
        redact_secrets(&notify, slice_of(meta->notify));
        stored.notify = buf_text(&notify);
        stored.notify_is_redacted = !slice_is(buf_slice(&notify), meta->notify);
    }

    /* Without them the build is still recorded, and its reports say what they lack. */
    fingerprints_save(dir, redact_own_secrets());
    const bool saved =
        (!stored.command_is_redacted || run_write_file(dir, COMMAND_FILE, buf_slice(&real), error)) &&
        (!stored.notify_is_redacted || run_write_file(dir, NOTIFY_FILE, slice_of(meta->notify), error)) &&
        meta_save(&stored, dir, error);
    buf_free(&notify);
    buf_free(&real);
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

const char *handover_take_notify(const char *dir, arena *memory)
{
    const slice real = take_private(dir, NOTIFY_FILE, memory);
    return real.size ? real.data : NULL;
}

void handover_discard_notify(const char *dir)
{
    char *path = path_join(dir, NOTIFY_FILE);
    os_remove(path);
    free(path);
}
