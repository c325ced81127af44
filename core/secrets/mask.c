/* Hides what a report hides, in place. A run's journal points into its other files, so no size may change. */
#include "core/secrets/privacy.h"

#include "core/base/chars.h"
#include "core/text/text.h"

#include <string.h>

/* The text as a report would show it, and where each of its bytes came from. */
typedef struct {
    char *raw;
    buf shown;
    span_list origins; /* none if each byte is in its own place; empty for the later bytes of a character */
} view;

static void make_view(view *v, slice text, charset *set)
{
    if (text_ascii_size(text) == text.size && !slice_has(text, "\x1b")) {
        buf_add(&v->shown, text);
        return;
    }

    while (text.size) {
        const slice line = text_take_line(&text);
        const size_t base = (size_t)(line.data - v->raw);
        text_reader reader = {.text = line, .charset = charset_of_line(set, line)};
        for (text_glyph glyph; text_next(&reader, &glyph);) {
            /* Controls stay as they are, but NULs separate the arguments of a command. */
            const uint8_t first = line.data[glyph.offset] ? (uint8_t)line.data[glyph.offset] : ' ';
            text_add_codepoint(&v->shown, first <= ' ' ? first : glyph.codepoint);
            VEC_PUSH(&v->origins, ((span){base + glyph.offset, base + reader.offset, false}));
            while (v->origins.count < v->shown.size) {
                VEC_PUSH(&v->origins, ((span){0, 0, false}));
            }
        }
    }
}

/* `letters` repeat. A name keeps its punctuation, so that it can still be recognised as one. */
static void fill(const view *v, const span_list *places, const char *letters, bool is_name)
{
    const size_t period = strlen(letters);
    for (size_t i = 0; i < places->count; i++) {
        size_t filled = 0;
        for (size_t at = places->items[i].start; at < places->items[i].end; at++) {
            const span origin = v->origins.count ? v->origins.items[at] : (span){at, at + 1, false};
            const char first = v->raw[origin.start];
            const bool stays = is_name ? !ascii_is_alphanumeric(first) && (uint8_t)first < 0x80
                                       : first == '\n' || first == '\r' || first == '\0';
            for (size_t raw = origin.start; !stays && raw < origin.end; raw++) {
                v->raw[raw] = letters[filled++ % period];
            }
        }
    }
}

static void mask_shown(const privacy *hidden, char *bytes, size_t size, charset *set)
{
    view v = {0};
    v.raw = bytes;
    span_list places = {0};
    make_view(&v, (slice){bytes, size}, set);

    /* Where two overlap, the one that a report replaces first comes last. */
    for (privacy_kind kind = 0; kind < PRIVACY_KIND_COUNT; kind++) {
        privacy_find(hidden, kind, buf_slice(&v.shown), &places);
        fill(&v, &places, kind == PRIVACY_HOST ? "h" : "u", true);
    }
    redact_find(&hidden->secrets, buf_slice(&v.shown), &places);
    fill(&v, &places, SECRET_MASK, false);

    VEC_FREE(&places);
    VEC_FREE(&v.origins);
    buf_free(&v.shown);
}

void mask_text(const privacy *hidden, char *bytes, size_t size, charset *set)
{
    if (size == 0) {
        return;
    }
    mask_shown(hidden, bytes, size, set);

    /* A link or a window's title does not show, and has its text inside an escape sequence. */
    for (size_t at = 0; at + 1 < size; at++) {
        if (bytes[at] == '\x1b' && bytes[at + 1] && strchr("]PX^_", bytes[at + 1])) {
            const size_t start = at + 2;
            while (at + 1 < size && (at + 1 < start || !strchr("\a\x1b\n", bytes[at + 1]))) {
                at++;
            }
            mask_shown(hidden, bytes + start, at + 1 - start, set);
        }
    }
}

void mask_json(const privacy *hidden, cJSON *json)
{
    for (cJSON *item = json->child; item; item = item->next) {
        char *text = cJSON_GetStringValue(item);
        if (text) {
            mask_text(hidden, text, strlen(text), NULL);
        }
        mask_json(hidden, item);
    }
}
