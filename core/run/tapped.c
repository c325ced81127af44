#include "core/run/tapped.h"

#include "core/base/notes.h"
#include "core/secrets/redact.h"
#include "core/text/text.h"

/* Reads the note at `*offset` into `body`, and moves past it. False if it is not whole. */
static bool read_note(os_file file, uint64_t *offset, note_header *note, buf *body)
{
    if (file == OS_NO_FILE || os_read_at(file, *offset, note, sizeof *note) != sizeof *note ||
        note->magic != NOTE_MAGIC || note->text_size > NOTE_MAX_TEXT || note->output_size > NOTE_MAX_OUTPUT ||
        note->clock_us <= 0) {
        return false;
    }

    const size_t size = note->text_size + (size_t)note->output_size;
    buf_clear(body);
    buf_set_size(body, os_read_at(file, *offset + sizeof *note, buf_room(body, size), size));
    *offset += sizeof *note + size;
    return body->size == size && slice_hash(buf_slice(body)) == note->checksum;
}

static os_file open_notes(const run *r, const char *name)
{
    return r->dir ? run_open_file(r->dir, name, OS_READ, NULL) : OS_NO_FILE;
}

static void add_failure(const run *r, const note_header *note, slice body, discarded_failures *found)
{
    slice arguments = slice_head(body, note->text_size);
    const slice dir = slice_split(&arguments, '\0');
    size_t count = 0;
    for (slice rest = arguments; rest.size; slice_split(&rest, '\0')) {
        count++;
    }
    if (count == 0) {
        return;
    }

    const char **argv = arena_alloc(&found->memory, count + 1, sizeof *argv);
    for (size_t i = 0; i < count; i++) {
        argv[i] = arena_copy(&found->memory, slice_split(&arguments, '\0'));
    }

    buf output = {0};
    text_add_utf8(&output, slice_from(body, note->text_size), r->log_charset);
    const int64_t clock_ms = note->clock_us / 1000;
    const discarded_failure failure = {
        .argv = argv,
        .dir = arena_copy(&found->memory, dir),
        .output = arena_copy(&found->memory, buf_slice(&output)),
        .exit_code = note->exit_code,
        .time_ms = clock_ms - MIN_OF(MAX_OF(r->keeper.origin_ms, 0), clock_ms),
    };
    VEC_PUSH(&found->list, failure);
    buf_free(&output);
}

void tapped_discarded(const run *r, discarded_failures *found)
{
    const os_file file = open_notes(r, RUN_FILE_DISCARDED);
    note_header note;
    buf body = {0};
    /* Several processes may each add one more note to a file that is nearly full. */
    for (uint64_t offset = 0;
         offset < UINT64_C(4) * NOTE_MAX_KEPT && read_note(file, &offset, &note, &body);) {
        add_failure(r, &note, buf_slice(&body), found);
    }
    buf_free(&body);
    os_close(file);
}

void tapped_discarded_free(discarded_failures *found)
{
    arena_free(&found->memory);
    VEC_FREE(&found->list);
}

static void add_variables(slice entries, variables *env)
{
    buf marked = {0};
    buf safe = {0};
    while (entries.size) {
        const slice entry = slice_split(&entries, '\0');
        slice value = entry;
        const slice name = slice_split(&value, '=');
        /* cmd.exe keeps each drive's folder under a name that starts with "=". */
        if (!name.size) {
            continue;
        }

        buf_clear(&safe);
        buf_clear(&marked);
        buf_puts(&marked, name.size == entry.size ? SECRET_MARK : "");
        for (size_t i = 0; i < value.size; i++) {
            buf_add(&marked,
                    value.data[i] == NOTE_HIDDEN ? slice_of(SECRET_MARK) : (slice){value.data + i, 1});
        }
        redact_secrets(&safe, buf_slice(&marked));
        variables_set(env, name, buf_slice(&safe));
    }
    buf_free(&safe);
    buf_free(&marked);
}

uint64_t tapped_environment(const run *r, variables *env)
{
    /* The tap rewrites the file in place, so a reading may meet it half written. */
    enum { TRIES = 3 };
    const os_file file = open_notes(r, RUN_FILE_RECEIVED);
    note_header note;
    buf body = {0};
    bool whole = false;
    for (int tries = 0; file != OS_NO_FILE && !whole && tries < TRIES; tries++) {
        uint64_t offset = 0;
        whole = read_note(file, &offset, &note, &body);
    }

    if (whole && env) {
        env->ignores_case |= json_flag(r->documents[DOCUMENT_VARIABLES].json, "windows");
        add_variables(slice_head(buf_slice(&body), note.text_size), env);
    }
    buf_free(&body);
    os_close(file);
    return whole ? (uint64_t)note.clock_us : 0;
}

void tapped_add_edited_discarded(const run *r, tapped_note_editor edit, void *context, buf *out)
{
    const os_file file = open_notes(r, RUN_FILE_DISCARDED);
    note_header note;
    buf body = {0};
    for (uint64_t offset = 0; read_note(file, &offset, &note, &body);) {
        edit(context, &body, note.text_size);
        note.checksum = slice_hash(buf_slice(&body));
        buf_add(out, (slice){(const char *)&note, sizeof note});
        buf_add(out, buf_slice(&body));
    }
    buf_free(&body);
    os_close(file);
}
