/* A log's bytes: their encoding, escape sequences, lines and meaning. */
#include "core/parse/meaning.h"
#include "core/text/lines.h"
#include "core/text/text.h"
#include "core/text/text_file.h"
#include "tests/fuzz/fuzz.h"

static void check_printable(slice line, charset *set)
{
    buf room = {0};
    text_add_printable(&room, line, set);
    for (size_t i = 0; i < room.size; i++) {
        if ((uint8_t)room.data[i] < ' ' && room.data[i] != '\t') {
            abort();
        }
    }
    text_width(buf_slice(&room));
    text_add_utf8(&room, line, set);
    text_unstripped_offset(line, set, text_stripped_offset(line, set, line.size / 2));
    buf_free(&room);
}

/* The first line serves as the user's NINJA_STATUS. */
static void read_meanings(slice text, charset *set)
{
    buf room = {0};
    char *format = slice_copy(slice_split(&text, '\n'));
    while (text.size) {
        const slice raw = slice_split(&text, '\n');
        check_printable(raw, charset_of_line(set, raw));
        const slice line = text_strip(raw, charset_of_line(set, raw), &room);
        meaning_phase_of_step(meaning_of_line(line, NULL).name);
        meaning_of_line(line, format);
    }
    free(format);
    buf_free(&room);
}

static void walk_lines(os_file file, size_t size, bool unfolded)
{
    log_lines lines = {.source = {.file = file, .size = size}, .unfolded = unfolded};
    for (uint64_t start = 0; start < size;) {
        const uint64_t next = lines_read(&lines, start).next;
        if (next <= start || lines_start(&lines, next - 1) >= next) {
            abort();
        }
        start = next;
    }
    lines_tail(&lines, 3);
    lines_free(&lines);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const slice bytes = {(const char *)data, size};
    buf text = {0};
    text_file form = text_file_start(bytes);
    const size_t used = text_file_next(&form, slice_head(bytes, size / 2), &text);
    text_file_next(&form, slice_from(bytes, used), &text);
    charset_free(form.wide);

    charset *detected = charset_for_lines(buf_slice(&text), NULL);
    static charset *japanese;
    japanese = japanese ? japanese : charset_new(932);
    read_meanings(buf_slice(&text), size % 2 ? japanese : detected);
    charset_free(detected);

    const os_file file = os_open(fuzz_file("log", data, size), OS_READ, NULL);
    walk_lines(file, size, size % 4 < 2);
    os_close(file);
    buf_free(&text);
    return 0;
}
