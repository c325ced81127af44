#include "core/tap/notes.h"

#include "core/util/mem.h"
#include "core/util/secret.h"

#include <string.h>

slice note_seal(note_header *note)
{
    const size_t size = note->text_size + (size_t)note->output_size;
    note->magic = NOTE_MAGIC;
    note->checksum = slice_hash((slice){(const char *)(note + 1), size});
    return (slice){(const char *)note, sizeof *note + size};
}

static char *add(char *out, slice text)
{
    memcpy(out, text.data, text.size);
    return out + text.size;
}

static slice after_credentials(slice url)
{
    size_t host = 0;
    for (size_t i = 0; i < url.size && url.data[i] != '/' && url.data[i] != ' '; i++) {
        host = url.data[i] == '@' ? i + 1 : host;
    }
    return slice_from(url, host);
}

char *note_add_variable(char *out, slice entry)
{
    slice value = entry;
    const slice name = slice_split(&value, '=');
    slice rest = secret_is_name(name.data, name.size) ? name : entry;
    for (size_t at = 0; (at = slice_find(rest, slice_of("://"))) != SLICE_NOT_FOUND;) {
        out = add(out, slice_head(rest, at + strlen("://")));
        rest = after_credentials(slice_from(rest, at + strlen("://")));
    }
    out = add(out, rest);
    *out = '\0';
    return out + 1;
}

slice note_of_failure(note_header *note, size_t size, int64_t exit_code, int64_t clock_us)
{
    if (size < sizeof *note || note->magic != NOTE_MAGIC || size - sizeof *note <= note->text_size) {
        return slice_of(NULL);
    }
    note->output_size = MIN_OF(size - sizeof *note - note->text_size, NOTE_MAX_OUTPUT);
    note->exit_code = exit_code;
    note->clock_us = clock_us;
    return note_seal(note);
}
