#include "core/base/notes.h"

#include "core/base/mem.h"
#include "core/base/secret_names.h"

#include <string.h>

/* The end of a note's room for text holds a filter while its secrets are taken out. */
enum { FILTER_BITS = 19, FILTER_SIZE = 1 << FILTER_BITS >> 3, ENTRIES_ROOM = NOTE_MAX_TEXT - FILTER_SIZE };

slice note_seal(note_header *note)
{
    const size_t size = note->text_size + (size_t)note->output_size;
    note->magic = NOTE_MAGIC;
    note->checksum = slice_hash((slice){(const char *)(note + 1), size});
    return (slice){(const char *)note, sizeof *note + size};
}

static char *text_of(note_header *note)
{
    return (char *)(note + 1);
}

/* `part` lies in the note's text. */
static void hide(note_header *note, slice part)
{
    memset(text_of(note) + (part.data - text_of(note)), NOTE_HIDDEN, part.size);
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

    const bool has_password = slice_has(login, ":");
    const bool is_path = slice_has(login, "/") || slice_has(login, ":\\");
    const bool is_login = is_url ? has_password || !is_path : has_password && !is_path;
    return slice_head(login, is_login ? login.size : 0);
}

/* What follows the "=" or the gap at `at`, if a secret's name precedes it; or nothing. */
static slice named_after(slice value, size_t at)
{
    slice name = word_before(value, at, " =,;&?");
    slice rest = slice_from(value, at + 1);
    const bool is_named = value.data[at] == '=' || slice_starts(name, "--");
    if (slice_starts(name, "-D") || slice_starts(name, "/D")) {
        name = slice_from(name, 2);
    }
    if (!is_named || !secret_is_name(name)) {
        return slice_head(rest, 0);
    }

    const char *end = " ";
    if (slice_take(&rest, "'")) {
        end = "'";
    } else if (slice_take(&rest, "\"") || slice_take(&rest, "\\\"")) {
        end = "\"";
    }
    const slice found = word_after(rest, 0, end);
    const bool is_harmless = secret_is_switch(found) || secret_is_lookalike(name, found);
    return slice_head(found, is_harmless ? 0 : found.size);
}

/* Calls `use` for each part of a value that is a secret. A part that is empty means nothing. */
static void find_in_value(note_header *note, slice value, void (*use)(note_header *note, slice part))
{
    for (size_t at = 0; at < value.size; at++) {
        if (value.data[at] == '@') {
            use(note, login_before(value, at));
        } else if (value.data[at] == '=' || value.data[at] == ' ') {
            use(note, named_after(value, at));
        }
    }

    for (size_t at = 0; at < value.size; at++) {
        const slice word = word_after(value, at, " =,;:&?\"'(){}");
        use(note, slice_head(word, secret_is_token(word) ? word.size : 0));
        at += word.size;
    }
}

/* The filter has a bit set for each six bytes in a row of the values that stay. Without it, each secret would
 * have to be looked for in every one of them. */
static uint32_t filter_bit(const char *six)
{
    const uint64_t hash = slice_hash((slice){six, SECRET_SHORTEST_SOUGHT});
    return (uint32_t)((hash * UINT64_C(0x9e3779b97f4a7c15)) >> (64 - FILTER_BITS));
}

static void fill_filter(uint8_t *filter, slice entries)
{
    memset(filter, 0, FILTER_SIZE);
    while (entries.size) {
        slice value = slice_split(&entries, '\0');
        const slice name = slice_split(&value, '=');
        const bool stays = !secret_is_name(name);
        for (size_t at = 0; stays && at + SECRET_SHORTEST_SOUGHT <= value.size; at++) {
            const uint32_t bit = filter_bit(value.data + at);
            filter[bit / 8] |= (uint8_t)(1 << bit % 8);
        }
    }
}

static bool may_have_copies(const uint8_t *filter, slice secret)
{
    for (size_t at = 0; at + SECRET_SHORTEST_SOUGHT <= secret.size; at++) {
        const uint32_t bit = filter_bit(secret.data + at);
        if (!(filter[bit / 8] >> bit % 8 & 1)) {
            return false;
        }
    }
    return true;
}

/* Other variables that have this value in them. A secret's own stays until its turn to be looked for. */
static void hide_copies(note_header *note, slice secret)
{
    for (slice rest = {text_of(note), note->text_size}; rest.size;) {
        slice value = slice_split(&rest, '\0');
        const slice name = slice_split(&value, '=');
        for (size_t at = 0; (at = slice_find(value, secret)) != SLICE_NOT_FOUND && !secret_is_name(name);) {
            hide(note, (slice){value.data + at, secret.size});
            value = slice_from(value, at + secret.size);
        }
    }
}

static void hide_secrets(note_header *note)
{
    char *text = text_of(note);
    const slice all = {text, note->text_size};
    uint8_t *filter = (uint8_t *)text + ENTRIES_ROOM;
    fill_filter(filter, all);
    for (slice rest = all; rest.size;) {
        slice value = slice_split(&rest, '\0');
        const slice name = slice_split(&value, '=');
        if (secret_is_sought(name, value) && may_have_copies(filter, value)) {
            hide_copies(note, value);
        }
    }

    for (slice rest = all; rest.size;) {
        slice value = slice_split(&rest, '\0');
        if (secret_is_name(slice_split(&value, '=')) && !secret_is_switch(value)) {
            hide(note, value);
        } else {
            find_in_value(note, value, hide);
        }
    }

    /* One mark replaces each run of them, so that a secret's length is not stored. */
    uint32_t kept = 0;
    for (size_t i = 0; i < all.size; i++) {
        if (text[i] != NOTE_HIDDEN || !kept || text[kept - 1] != NOTE_HIDDEN) {
            text[kept++] = text[i];
        }
    }
    note->text_size = kept;
}

static char *prints_of(note_header *note)
{
    return text_of(note) + NOTE_MAX_TEXT;
}

static void add_print(void *context, fingerprint print)
{
    note_header *note = context;
    if (note->output_size + FINGERPRINT_DIGITS < NOTE_MAX_OUTPUT) {
        fingerprint_write(print, prints_of(note) + note->output_size);
        note->output_size += FINGERPRINT_DIGITS;
    }
}

/* A path may only name the file that holds the secret. The tap cannot check, so it judges by the text. */
static void add_prints(note_header *note, slice secret)
{
    const fingerprint_sink sink = {add_print, note};
    const bool is_path = slice_starts(secret, "/") || slice_starts(slice_from(secret, 1), ":\\");
    if (secret.size >= SECRET_SHORTEST_SOUGHT && (!is_path || secret_is_random(secret))) {
        fingerprint_secret(secret, sink);
        fingerprint_secret(secret_password_of(secret), sink);
    }
}

/* What precedes an "@" may be a user alone, and a vague name may have been given an ordinary word. */
static void add_inner_prints(note_header *note, slice part)
{
    if (slice_has(part, ":") || !secret_is_ordinary_name(part)) {
        add_prints(note, part);
    }
}

void note_add_variable(note_header *note, slice entry)
{
    char *end = text_of(note) + note->text_size;
    if (entry.size < ENTRIES_ROOM - note->text_size) {
        memcpy(end, entry.data, entry.size);
        end[entry.size] = '\0';
        note->text_size += (uint32_t)entry.size + 1;
    }
}

void note_add_argument(note_header *note, slice argument)
{
    find_in_value(note, argument, add_inner_prints);
}

note_prints note_fingerprint_variables(note_header *note)
{
    for (slice rest = {text_of(note), note->text_size}; rest.size;) {
        slice value = slice_split(&rest, '\0');
        const slice name = slice_split(&value, '=');
        if (secret_is_sought(name, value)) {
            add_prints(note, value);
        }
        find_in_value(note, value, add_inner_prints);
    }

    note_prints made = {.line = {prints_of(note), (size_t)note->output_size}};
    note->output_size = 0;
    if (made.line.size) {
        prints_of(note)[made.line.size++] = '\n';
        fingerprint_write(slice_hash(made.line), made.file_name);
        memcpy(made.file_name + FINGERPRINT_DIGITS, RUN_FILE_TAP_PRINTS, sizeof RUN_FILE_TAP_PRINTS);
    }
    return made;
}

slice note_seal_variables(note_header *note)
{
    hide_secrets(note);
    return note_seal(note);
}

silenced_name note_silenced_name(int64_t pid)
{
    silenced_name name = {RUN_FILE_SILENCED};
    write_decimal(name.text + strlen(name.text), (uint64_t)pid);
    return name;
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
