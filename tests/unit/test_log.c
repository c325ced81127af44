#include "core/parse/meaning.h"
#include "core/text/lines.h"
#include "core/text/search.h"
#include "core/text/text.h"
#include "tests/unit/unit.h"

#include <string.h>

#define assert_slice(actual, expected) assert_true(slice_is((actual), (expected)))

static log_source source_of(slice content)
{
    const os_file file = os_open_scratch();
    assert_true(os_write_at(file, 0, content));
    return (log_source){.file = file, .size = content.size};
}

static void add_random_log(buf *log, uint64_t *seed)
{
    static const char *const words[] = {"\n",       "\r",      "\r\n", "a", "\xe8\xaa\x9e",
                                        "\033[31m", "\033]0;", "\xff", "\t"};
    for (int i = 0; i < 60; i++) {
        const uint32_t choice = unit_random(seed, COUNT_OF(words));
        const uint32_t count = choice >= 3 && unit_random(seed, 12) == 0 ? unit_random(seed, 20000) : 1;
        for (uint32_t j = 0; j < count; j++) {
            buf_puts(log, words[choice]);
        }
    }
}

static void add_without_line_ends(buf *out, slice text)
{
    for (size_t i = 0; i < text.size; i++) {
        buf_add(out, (slice){text.data + i, text.data[i] != '\r' && text.data[i] != '\n'});
    }
}

static void lines_agree_in_both_directions_and_unfolded_hide_nothing(void **state)
{
    (void)state;
    for (uint64_t round = 1; round <= 60; round++) {
        uint64_t seed = round;
        buf log = {0};
        buf expected = {0};
        buf shown = {0};
        add_random_log(&log, &seed);
        add_without_line_ends(&expected, buf_slice(&log));
        log_lines lines = {.source = source_of(buf_slice(&log)), .unfolded = round % 2};
        for (uint64_t at = 0; at < log.size;) {
            const log_line line = lines_read(&lines, at);
            buf_add(&shown, line.text);
            assert_true(line.next > at);
            assert_int_equal(lines_start(&lines, line.next - 1), at);
            assert_int_equal(lines_start(&lines, at + unit_random(&seed, (uint32_t)(line.next - at))), at);
            at = line.next;
        }
        assert_true(!lines.unfolded || slice_equal(buf_slice(&shown), buf_slice(&expected)));
        os_close(lines.source.file);
        lines_free(&lines);
        buf_free(&log);
        buf_free(&expected);
        buf_free(&shown);
    }
}

static void no_control_character_survives(void **state)
{
    static const char alphabet[] = "\033[]0;m\a\\P\x9b\xc2\xe2\x80\xae\r\b\x7f a";
    static const char reversal[] = {'\xe2', '\x80', '\xae', 0};
    (void)state;
    uint64_t seed = 1;
    for (int round = 0; round < 20000; round++) {
        char input[16];
        buf out = {0};
        for (size_t i = 0; i < sizeof input; i++) {
            input[i] = alphabet[unit_random(&seed, sizeof alphabet)];
        }
        text_add_printable(&out, (slice){input, sizeof input}, NULL);
        assert_int_equal(strcspn(buf_text(&out), "\033\a\r\b\x7f"), out.size);
        assert_false(slice_has(buf_slice(&out), "\xc2\x9b") || slice_has(buf_slice(&out), reversal));
        buf_free(&out);
    }
}

static void colours_become_styles(void **state)
{
    (void)state;
    text_reader reader = {
        .text = slice_of("\033[01;35m\033[Ka\033[22;48;5;200mb\033[38;2;255;0;0mc\033[md\033]unended")};
    const text_style expected[] = {{6, 0, TEXT_BOLD}, {6, 201, 0}, {197, 201, 0}, {0, 0, 0}};
    text_glyph glyph;
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        assert_true(text_next(&reader, &glyph));
        assert_int_equal(glyph.codepoint, 'a' + i);
        assert_int_equal(reader.style.foreground, expected[i].foreground);
        assert_int_equal(reader.style.background, expected[i].background);
        assert_int_equal(reader.style.attributes, expected[i].attributes);
    }
    assert_int_equal(text_width(slice_from(reader.text, reader.offset)), strlen("?]unended"));
}

static void a_search_finds_a_match_wherever_the_blocks_are_cut(void **state)
{
    (void)state;
    pattern *wanted = pattern_new_search(slice_of("^needle$"), NULL);
    for (size_t before = 256 * 1024 - 14; before < 256 * 1024 + 2; before++) {
        buf log = {0};
        buf_printf(&log, "%*s\nNee\033[1mdle\r\n%*s", (int)before, "needle", (int)before, "needle");
        const log_source source = source_of(buf_slice(&log));
        for (int backward = 0; backward < 2; backward++) {
            uint64_t position = backward ? log.size : 0;
            while (search_block(&source, wanted, backward, &position) == SEARCH_GOING) {
            }
            assert_int_equal(position, before + 1);
        }
        os_close(source.file);
        buf_free(&log);
    }
    pattern_free(wanted);
}

static void lines_mean_what_their_tools_meant(void **state)
{
    static const struct {
        const char *line;
        line_kind kind;
        const char *name;
    } cases[] = {
        {"[7/20] Building CXX object a b/c.cpp.o", LINE_NINJA_STATUS, "a b/c.cpp.o"},
        {"  [7/20] /usr/bin/cc -o x.o -c x.c\r", LINE_NINJA_STATUS, "x.o"},
        {"\r[1/9] one\r[2/9] Generating a.h, b.h", LINE_NINJA_STATUS, "a.h"},
        {"[12/3] more done than there is", LINE_PLAIN, NULL},
        {"FAILED: [code=4294967295] a.obj b.obj ", LINE_NINJA_FAILED, "a.obj"},
        {"ninja: Entering directory `my build'", LINE_NINJA_DIR, "my build"},
        {"[ 42%] Linking C static library libz.a", LINE_MAKE_STATUS, "libz.a"},
        {"[100%] Built target z", LINE_MAKE_STATUS, ""},
        {"gmake[2]: *** [dir/build.make:76: dir/a.o] Fehler 1", LINE_MAKE_FAILED, "dir/a.o"},
        {"make: *** [a.o] Error 1", LINE_MAKE_FAILED, "a.o"},
        {"make: [Makefile:3: a.o] Error 1 (ignored)", LINE_MAKE_NOTE, NULL},
        {"ccache x86_64-linux-gnu-gcc-12 -c a.c -o 'out dir/a.o'", LINE_COMPILE, "out dir/a.o"},
        {"gcc version 12.2.0", LINE_PLAIN, NULL},
        {"  CXX      src/a.o", LINE_ANNOUNCE, "src/a.o"},
        {"CC = gcc", LINE_PLAIN, NULL},
        {"3>main.cpp", LINE_MSBUILD_STEP, "main.cpp"},
        {"C:\\s\\a.cpp(1,2): error C2065: x [C:\\b\\p.vcxproj]", LINE_MSBUILD_ERROR, "a.cpp"},
        {"In file included from /s/a.c:1:", LINE_DIAGNOSTIC, "a.c"},
    };
    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const line_meaning meaning = meaning_of_line(slice_of(cases[i].line), NULL);
        if (meaning.kind != cases[i].kind || (cases[i].name && !slice_is(meaning.name, cases[i].name))) {
            fail_msg("%s: kind %d, name '%.*s'", cases[i].line, meaning.kind, (int)meaning.name.size,
                     meaning.name.data);
        }
    }
    const line_meaning custom =
        meaning_of_line(slice_of(" 35% 1.250s (7 of 20) Linking"), "\033[1m%p %es (%f of %t) ");
    assert_true(custom.finished == 7 && custom.total == 20);
    assert_slice(custom.text, "Linking");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lines_agree_in_both_directions_and_unfolded_hide_nothing),
        cmocka_unit_test(no_control_character_survives),
        cmocka_unit_test(colours_become_styles),
        cmocka_unit_test(a_search_finds_a_match_wherever_the_blocks_are_cut),
        cmocka_unit_test(lines_mean_what_their_tools_meant),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
