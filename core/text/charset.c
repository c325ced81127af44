#include "core/text/charset.h"

#include "core/base/chars.h"
#include "core/platform/platform.h"
#include "core/text/text.h"

#include <errno.h>
#include <iconv.h>
#include <stdio.h>
#include <string.h>
#include <uchardet.h>
#include <utf8proc.h>

#define SETTING "BUILDSITTER_CODE_PAGE"
#define UTF8_NAMES "UTF-8 65001"

enum { LONGEST_NAME = 40, LONGEST_CHARACTER = 4, SAMPLE_BYTES = 64 * 1024 };

struct charset {
    char name[LONGEST_NAME];
    iconv_t converter;
    size_t unit_size; /* the bytes of a newline */
    buf character;
};

/* `name` is one of iconv's, or the number of a Windows code page. */
static charset *open_named(slice name)
{
    /* To iconv, an empty name means the locale's encoding. */
    if (!name.size || words_include(UTF8_NAMES, name)) {
        return NULL;
    }
    if (words_include("1200 1201", name)) {
        name = slice_of(slice_is(name, "1200") ? "UTF-16LE" : "UTF-16BE");
    }

    charset set = {.unit_size = 1};
    snprintf(set.name, sizeof set.name, "%s%.*s", ascii_is_digit(name.data[0]) ? "CP" : "", (int)name.size,
             name.data);
    if (slice_find_folded(name, slice_of("UTF-16")) == 0) {
        set.unit_size = 2;
    } else if (slice_find_folded(name, slice_of("UTF-32")) == 0) {
        set.unit_size = 4;
    }
    set.converter = iconv_open("UTF-8", set.name);
    return (intptr_t)set.converter == -1 ? NULL : memcpy(mem_alloc(1, sizeof set), &set, sizeof set);
}

static slice name_from_user(void)
{
    return slice_trim(slice_of(os_env(SETTING)));
}

/* Builds print in Windows code pages. uchardet often names a close relative, which lacks some of their
 * characters or which iconv on Windows does not know. */
static charset *open_guessed(slice sample)
{
    static const struct {
        const char *code_page;
        const char *relatives;
    } pages[] = {
        {"932", "SHIFT_JIS"},
        {"936", "GB18030"},
        {"949", "UHC"},
        {"950", "BIG5"},
        {"1250", "ISO-8859-2"},
        {"1251", "MAC-CYRILLIC"},
        {"1252", "ISO-8859-1 ISO-8859-3 ISO-8859-4 ISO-8859-10 ISO-8859-13 ISO-8859-15 MAC-CENTRALEUROPE"},
    };
    uchardet_t detector = uchardet_new();
    uchardet_handle_data(detector, sample.data, sample.size);
    uchardet_data_end(detector);

    slice found = slice_of(uchardet_get_charset(detector));
    for (size_t i = 0; i < COUNT_OF(pages); i++) {
        if (words_include(pages[i].relatives, found)) {
            found = slice_of(pages[i].code_page);
        }
    }
    charset *set = open_named(found);
    uchardet_delete(detector);
    return set;
}

charset *charset_new(int32_t code_page)
{
    char number[16];
    snprintf(number, sizeof number, "%d", (int)code_page);
    return code_page > 0 ? open_named(slice_of(number)) : NULL;
}

charset *charset_for_output(int32_t code_page)
{
    return os_env(SETTING) ? open_named(name_from_user()) : charset_new(code_page);
}

/* A few stray bytes, or a cut through a character, do not make a UTF-8 line something else. */
static bool is_utf8(slice line)
{
    size_t characters = 0;
    size_t stray_bytes = 0;
    for (size_t at = text_ascii_size(line); at < line.size;) {
        int32_t codepoint = 0;
        at += charset_decode(NULL, slice_from(line, at), &codepoint);
        characters += codepoint >= 0x80;
        stray_bytes += codepoint < 0;
    }
    return stray_bytes <= characters;
}

charset *charset_for_lines(slice sample, buf *notice)
{
    if (os_env(SETTING)) {
        return open_named(name_from_user());
    }

    buf lines = {0};
    while (sample.size && lines.size < SAMPLE_BYTES) {
        const slice line = slice_split(&sample, '\n');
        if (!is_utf8(line)) {
            buf_putc(&lines, '\n');
            buf_add(&lines, slice_head(line, SAMPLE_BYTES));
        }
    }
    if (!lines.size) {
        return NULL;
    }

    charset *set = open_guessed(buf_slice(&lines));
    buf_free(&lines);
    if (notice) {
        const char *state = set ? "guessed to be " : "unknown";
        buf_printf(notice,
                   "some lines are not UTF-8, and their encoding is %s%s. If letters look wrong, set " SETTING
                   " to the right code page, such as 850 or 932",
                   state, set ? set->name : "");
    }
    return set;
}

static charset *only_if_wide(charset *set)
{
    if (set && set->unit_size > 1) {
        return set;
    }
    charset_free(set);
    return NULL;
}

charset *charset_for_wide_file(slice head)
{
    /* uchardet knows these by their byte order mark, but only if something follows it. */
    char start[] = "    ";
    memcpy(start, head.data, MIN_OF(head.size, sizeof start - 1));
    charset *set = only_if_wide(open_guessed((slice){start, sizeof start - 1}));

    /* Text in them always has NULs, so the setting does not harm the other files of a command. */
    if (!set && slice_find(head, (slice){"", 1}) != SLICE_NOT_FOUND) {
        set = only_if_wide(open_named(name_from_user()));
    }
    return set;
}

void charset_free(charset *set)
{
    if (set) {
        iconv_close(set->converter);
        buf_free(&set->character);
        free(set);
    }
}

bool charset_check_setting(buf *error)
{
    const slice name = name_from_user();
    charset *set = open_named(name);
    const bool is_known = set || !name.size || words_include(UTF8_NAMES, name);
    charset_free(set);

    if (!is_known) {
        buf_printf(error,
                   SETTING " is '%s', which is not a known encoding; use a code page such as 850, or a name "
                           "such as UTF-16LE",
                   os_env(SETTING));
    }
    return is_known;
}

size_t charset_convert(charset *set, slice bytes, buf *out)
{
    enum { MOST_GROWTH = 4 };
    char *in = (char *)bytes.data;
    size_t left = bytes.size;

    while (left) {
        size_t room = MOST_GROWTH * (left + 1);
        char *end = buf_room(out, room);
        const int error = iconv(set->converter, &in, &left, &end, &room) == (size_t)-1 ? errno : 0;
        /* Some code pages hold a letter back, in case an accent follows. */
        if (set->unit_size == 1) {
            iconv(set->converter, NULL, NULL, &end, &room);
        }
        buf_set_size(out, (size_t)(end - out->data));

        if (error == EINVAL) {
            break;
        }
        if (error) {
            const size_t skipped = MIN_OF(left, set->unit_size);
            buf_puts(out, "\xef\xbf\xbd");
            in += skipped;
            left -= skipped;
        }
    }
    return bytes.size - left;
}

charset *charset_of_line(charset *set, slice line)
{
    return set && set->unit_size == 1 && !is_utf8(line) ? set : NULL;
}

size_t charset_decode(charset *set, slice text, int32_t *codepoint)
{
    *codepoint = (uint8_t)text.data[0];
    if (*codepoint < 0x80) {
        return 1;
    }

    text = slice_head(text, LONGEST_CHARACTER);
    if (!set) {
        const utf8proc_ssize_t size =
            utf8proc_iterate((const utf8proc_uint8_t *)text.data, (utf8proc_ssize_t)text.size, codepoint);
        return size > 0 ? (size_t)size : 1;
    }

    size_t used = 0;
    buf_clear(&set->character);
    for (size_t size = 1; size <= text.size && !used; size++) {
        used = charset_convert(set, slice_head(text, size), &set->character);
    }
    if (set->character.size) {
        charset_decode(NULL, buf_slice(&set->character), codepoint);
    }
    if (!set->character.size || *codepoint == CHARSET_REPLACEMENT) {
        *codepoint = -1;
        return 1;
    }
    return used;
}
