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

static void hide(char *text, slice within, slice part)
{
    memset(text + (part.data - within.data), NOTE_HIDDEN, part.size);
}

static bool is_any_of(char c, const char *set)
{
    return slice_find(slice_of(set), (slice){&c, 1}) != SLICE_NOT_FOUND;
}

static slice word_before(slice text, size_t at, const char *ends)
{
    enum { LONGEST = 2000 };
    size_t start = at;
    while (start && at - start < LONGEST && !is_any_of(text.data[start - 1], ends)) {
        start--;
    }
    return (slice){text.data + start, at - start};
}

static slice word_after(slice text, size_t at, const char *ends)
{
    size_t end = at;
    while (end < text.size && !is_any_of(text.data[end], ends)) {
        end++;
    }
    return (slice){text.data + at, end - at};
}

/* The user and password that the "@" at `at` ends, with or without a URL's scheme; or nothing. */
static slice login_before(slice value, size_t at)
{
    const slice word = word_before(value, at, " ");
    const size_t scheme = slice_find(word, slice_of("://"));
    const bool is_url = scheme != SLICE_NOT_FOUND;
    const slice login = is_url ? slice_from(word, scheme + strlen("://")) : word_before(value, at, " =");
    const bool is_path = slice_has(login, "/") || slice_has(login, ":\\");
    const bool is_login = is_url ? slice_has(login, ":") || !is_path : slice_has(login, ":") && !is_path;
    return slice_head(login, is_login ? login.size : 0);
}

/* What follows the "=" or the gap at `at`, if a secret's name precedes it; or nothing. */
static slice named_after(slice value, size_t at)
{
    slice name = word_before(value, at, " =,;&?");
    slice rest = slice_from(value, at + 1);
    const bool is_named = value.data[at] == '=' || slice_starts(name, "--");
    name = slice_from(name, slice_starts(name, "-D") || slice_starts(name, "/D") ? 2 : 0);
    if (!is_named || !secret_is_name(name)) {
        return slice_head(rest, 0);
    }
    const char *end = slice_take(&rest, "'")                                 ? "'"
                      : slice_take(&rest, "\"") || slice_take(&rest, "\\\"") ? "\""
                                                                             : " ";
    const slice found = word_after(rest, 0, end);
    return slice_head(found, secret_is_switch(found) || secret_is_lookalike(name, found) ? 0 : found.size);
}

static void hide_in_value(char *text, slice all, slice value)
{
    for (size_t at = 0; at < value.size; at++) {
        if (value.data[at] == '@') {
            hide(text, all, login_before(value, at));
        } else if (value.data[at] == '=' || value.data[at] == ' ') {
            hide(text, all, named_after(value, at));
        }
    }
    for (size_t at = 0; at < value.size; at++) {
        const slice word = word_after(value, at, " =,;:&?\"'(){}");
        hide(text, all, slice_head(word, secret_is_token(word) ? word.size : 0));
        at += word.size;
    }
}

/* Other variables that have this value in them. A secret's own stays until its turn to be looked for. */
static void hide_copies(char *text, slice all, slice secret)
{
    for (slice rest = all; rest.size;) {
        slice value = slice_split(&rest, '\0');
        const slice name = slice_split(&value, '=');
        for (size_t at = 0; (at = slice_find(value, secret)) != SLICE_NOT_FOUND && !secret_is_name(name);) {
            hide(text, all, (slice){value.data + at, secret.size});
            value = slice_from(value, at + secret.size);
        }
    }
}

static uint32_t hide_secrets(char *text, uint32_t size)
{
    const slice all = {text, size};
    for (slice rest = all; rest.size;) {
        slice value = slice_split(&rest, '\0');
        const slice name = slice_split(&value, '=');
        if (secret_is_sought(name, value)) {
            hide_copies(text, all, value);
        }
    }
    for (slice rest = all; rest.size;) {
        slice value = slice_split(&rest, '\0');
        if (secret_is_name(slice_split(&value, '=')) && !secret_is_switch(value)) {
            hide(text, all, value);
        } else {
            hide_in_value(text, all, value);
        }
    }
    /* Nor is a secret's length kept. */
    uint32_t kept = 0;
    for (uint32_t i = 0; i < size; i++) {
        if (text[i] != NOTE_HIDDEN || !kept || text[kept - 1] != NOTE_HIDDEN) {
            text[kept++] = text[i];
        }
    }
    return kept;
}

void note_add_variable(note_header *note, slice entry)
{
    char *end = (char *)(note + 1) + note->text_size;
    if (entry.size < NOTE_MAX_TEXT - note->text_size) {
        memcpy(end, entry.data, entry.size);
        end[entry.size] = '\0';
        note->text_size += (uint32_t)entry.size + 1;
    }
}

slice note_seal_variables(note_header *note)
{
    note->text_size = hide_secrets((char *)(note + 1), note->text_size);
    return note_seal(note);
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
