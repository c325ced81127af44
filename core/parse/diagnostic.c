#include "core/parse/diagnostic.h"

#include "core/base/chars.h"
#include "core/base/mem.h"
#include "core/base/path.h"
#include "core/parse/wrapping.h"
#include "core/text/text.h"

#include <string.h>

/* A severity further into a line than this belongs to something that the line quotes. */
enum { LONGEST_PLACE = 1000, LONGEST_LABEL = 60 };

slice diagnostic_clean(slice raw, charset *set, buf *room)
{
    const bool is_plain = !set && (raw.size == 0 || !memchr(raw.data, '\x1b', raw.size));
    const slice line = wrapping_strip_labels(is_plain ? raw : text_strip(raw, set, room));
    const slice trimmed = slice_trim(line);
    return slice_head(line, trimmed.size ? (size_t)(trimmed.data - line.data) + trimmed.size : 0);
}

slice diagnostic_plain_quotes(slice line, buf *room)
{
    /* UTF-8; that read as pages 1252, 437 and 850; page 1252 itself; and last the space that web pages use.
     */
    static const char *const quotes[] = {"\xe2\x80\x98",
                                         "\xe2\x80\x99",
                                         "\xe2\x80\x9c",
                                         "\xe2\x80\x9d",
                                         "\xc3\xa2\xe2\x82\xac\xcb\x9c",
                                         "\xc3\xa2\xe2\x82\xac\xe2\x84\xa2",
                                         "\xce\x93\xc3\x87\xc3\xbf",
                                         "\xce\x93\xc3\x87\xc3\x96",
                                         "\xc3\x94\xc3\x87\xc3\xbf",
                                         "\xc3\x94\xc3\x87\xc3\x96",
                                         "\x91",
                                         "\x92",
                                         "\xc2\xa0"};
    size_t copied = 0;
    for (size_t at = 0; at < line.size; at++) {
        at += text_ascii_size(slice_from(line, at));
        if (at == line.size) {
            break;
        }
        const slice rest = slice_from(line, at);
        int32_t codepoint = 0;
        size_t size = charset_decode(NULL, rest, &codepoint);
        for (size_t i = 0; i < COUNT_OF(quotes); i++) {
            if (rest.data[0] == quotes[i][0] && slice_starts(rest, quotes[i])) {
                buf_set_size(room, copied ? room->size : 0);
                buf_add(room, slice_from(slice_head(line, at), copied));
                buf_putc(room, i + 1 < COUNT_OF(quotes) ? '\'' : ' ');
                size = strlen(quotes[i]);
                copied = at + size;
            }
        }
        at += size - 1;
    }
    if (copied) {
        buf_add(room, slice_from(line, copied));
    }
    return copied ? buf_slice(room) : line;
}

bool diagnostic_is_mild(const diagnostic *d)
{
    return d->severity == SEVERITY_WARNING || d->severity == SEVERITY_NOTE || d->form >= FORM_CHAIN;
}

const char *severity_name(severity level)
{
    static const char *const names[] = {NULL, "note", "warning", "error"};
    return names[level];
}

static bool is_capital(char c)
{
    return c >= 'A' && c <= 'Z';
}

static bool is_name_char(char c)
{
    return ascii_is_digit(c) || is_capital(c) || (c >= 'a' && c <= 'z') || c == '_' || c == '.';
}

static bool starts_any(slice text, const char *const *starts, size_t count)
{
    for (size_t i = 0; text.size && i < count; i++) {
        if (text.data[0] == starts[i][0] && slice_starts(text, starts[i])) {
            return true;
        }
    }
    return false;
}

static bool take_last_number(slice *text, int64_t *number)
{
    const size_t colon = slice_find_last(*text, ':');
    slice digits = slice_from(*text, colon == SLICE_NOT_FOUND ? text->size : colon + 1);
    int64_t value = 0;
    if (!slice_take_number(&digits, &value) || digits.size) {
        return false;
    }
    *number = value;
    text->size = colon;
    return true;
}

/* "a.c:3:1", "a.c:3", "a.c(3,1)" or "a.c(3)". */
static bool read_place(slice place, diagnostic *d)
{
    place = slice_trim(place);
    const size_t open = slice_ends(place, ")") ? slice_find_last(place, '(') : SLICE_NOT_FOUND;
    if (open != SLICE_NOT_FOUND) {
        slice numbers = slice_from(place, open + 1);
        if (slice_take_number(&numbers, &d->line) && slice_take(&numbers, ",")) {
            slice_take_number(&numbers, &d->column);
        }
        place.size = open;
    } else if (take_last_number(&place, &d->line)) {
        const int64_t last = d->line;
        d->column = take_last_number(&place, &d->line) ? last : -1;
    }
    /* A time of day ends in numbers too. */
    if (!place.size || (ascii_is_digit(place.data[place.size - 1]) && !slice_has(place, "."))) {
        d->line = d->column = -1;
    }
    d->file = d->line >= 0 ? slice_trim(place) : d->file;
    return d->line >= 0;
}

static severity severity_of_word(slice word)
{
    static const struct {
        const char *word;
        severity level;
    } words[] = {
        {"error", SEVERITY_ERROR},
        {"fatal", SEVERITY_ERROR},
        {"warning", SEVERITY_WARNING},
        {"note", SEVERITY_NOTE},
        {"remark", SEVERITY_NOTE},
        {"message", SEVERITY_NOTE},
        {"info", SEVERITY_NOTE},
        {"hint", SEVERITY_NOTE},
        {"Fehler", SEVERITY_ERROR},
        {"erreur", SEVERITY_ERROR},
        {"errore", SEVERITY_ERROR},
        {"Warnung", SEVERITY_WARNING},
        {"错误", SEVERITY_ERROR},
        {"致命错误", SEVERITY_ERROR},
        {"警告", SEVERITY_WARNING},
        {"エラー", SEVERITY_ERROR},
        {"ошибка", SEVERITY_ERROR},
        {"오류", SEVERITY_ERROR},
        {"경고", SEVERITY_WARNING},
        {"avertissement", SEVERITY_WARNING},
        {"attention", SEVERITY_WARNING},
        {"erro", SEVERITY_ERROR},
        {"錯誤", SEVERITY_ERROR},
        {"嚴重錯誤", SEVERITY_ERROR},
        {"致命的エラー", SEVERITY_ERROR},
        {"aviso", SEVERITY_WARNING},
        {"предупреждение", SEVERITY_WARNING},
    };
    for (size_t i = 0; word.size && i < COUNT_OF(words); i++) {
        if ((word.data[0] | 0x20) == (words[i].word[0] | 0x20) &&
            slice_equal_folded(word, slice_of(words[i].word))) {
            return words[i].level;
        }
    }
    return SEVERITY_NONE;
}

/* "C1083", "LNK1112", "MSB3491". */
static bool is_microsoft_code(slice word)
{
    size_t letters = 0;
    while (letters < word.size && is_capital(word.data[letters])) {
        letters++;
    }
    slice digits = slice_from(word, letters);
    int64_t number = 0;
    return letters && letters <= 6 && digits.size == 4 && slice_take_number(&digits, &number) && !digits.size;
}

/* The word before a code may be in any language, but the code's range tells as much. */
static severity severity_of_code(slice code)
{
    static const char *const errors[] = {"C1", "C2", "C3", "C7", "LNK1", "LNK2", "D8", "RC1", "RC2", "U1"};
    static const char *const warnings[] = {"C4", "C5", "C6", "LNK4", "D9"};
    return starts_any(code, errors, COUNT_OF(errors))       ? SEVERITY_ERROR
           : starts_any(code, warnings, COUNT_OF(warnings)) ? SEVERITY_WARNING
                                                            : SEVERITY_NONE;
}

static slice take_last_word(slice *text)
{
    const size_t space = slice_find_last(*text, ' ');
    const slice word = slice_from(*text, space == SLICE_NOT_FOUND ? 0 : space + 1);
    *text = slice_trim(slice_head(*text, text->size - word.size));
    return word;
}

/* "fatal error", "error C2065", "warning #177-D", "error[E0425]", "nvcc fatal". Returns the words before. */
static slice read_label(slice label, diagnostic *d)
{
    static const char *const qualifiers[] = {
        "fatal",    "Fatal",  "FATAL",        "internal compiler", "catastrophic",
        "internal", "syntax", "Command line", "command line",      "schwerwiegender",
        "CRITICAL", "LLVM",   "Command-line"};
    static const char *const phrases[] = {"erreur fatale", "error fatal",      "errore fatale",
                                          "erro fatal",    "фатальная ошибка", "критическая ошибка"};
    if (slice_is_any(label, phrases, COUNT_OF(phrases))) {
        d->severity = SEVERITY_ERROR;
        return slice_of(NULL);
    }
    slice word = take_last_word(&label);
    slice code = slice_of(NULL);
    if (is_microsoft_code(word) || (word.size > 1 && word.data[0] == '#' && ascii_is_digit(word.data[1]))) {
        code = word;
        word = take_last_word(&label);
    } else if (slice_ends(word, "]") && slice_starts(word, "error[")) {
        code = slice_from(slice_head(word, word.size - 1), strlen("error["));
        word.size = strlen("error");
    }
    d->severity = severity_of_word(word);
    d->severity = d->severity || !word.size ? d->severity : severity_of_code(code);
    d->code = d->severity ? code : d->code;
    return code.size || slice_is_any(label, qualifiers, COUNT_OF(qualifiers)) ? slice_of(NULL) : label;
}

/* "[-Wshadow]", "[-Werror=shadow]", "[-Werror,-Wshadow]". */
static void read_flag(diagnostic *d)
{
    const size_t open = slice_ends(d->message, "]") ? slice_find_last(d->message, '[') : SLICE_NOT_FOUND;
    slice flag = slice_from(slice_head(d->message, d->message.size - 1), open + 1);
    if (open != SLICE_NOT_FOUND && (slice_starts(flag, "-W") || slice_starts(flag, "-f"))) {
        slice_take(&flag, "-Werror,");
        d->code = flag;
        d->message = slice_trim(slice_head(d->message, open));
    }
}

/* The next ":" that ends a field, which one in a path or a position does not. */
static size_t field_end(slice line, size_t from, size_t *size)
{
    const slice head = slice_head(line, LONGEST_PLACE);
    size_t end = from;
    for (slice rest = slice_from(head, from); rest.size; end++) {
        end += slice_split(&rest, ':').size;
        if (end >= head.size || end + 1 == line.size || line.data[end + 1] == ' ') {
            break;
        }
    }
    const size_t wide = slice_find(slice_from(slice_head(head, end), from), slice_of("\xef\xbc\x9a"));
    *size = wide == SLICE_NOT_FOUND ? 1 : 3;
    return wide != SLICE_NOT_FOUND ? from + wide : end < head.size ? end : SLICE_NOT_FOUND;
}

static bool is_exception(slice name, const char *ending)
{
    for (size_t i = 0; i < name.size; i++) {
        if (!is_name_char(name.data[i])) {
            return false;
        }
    }
    return slice_ends(name, ending) && !slice_is(name, "Error") && !slice_is(name, "Warning");
}

static void classify(slice place, slice tool, diagnostic *d)
{
    const bool has_place = read_place(place, d);
    if (has_place || is_microsoft_code(d->code)) {
        d->form = FORM_LOCATED;
        d->file = !has_place && slice_has(path_base(place), ".") ? slice_trim(place) : d->file;
        return;
    }
    /* Prose, such as "Last known error: none", is not a tool's name. */
    const slice name = tool.size ? tool : path_base(slice_trim(place));
    const bool is_name = name.size && !slice_has(name, " ") && !(tool.size && is_capital(tool.data[0]));
    d->form = is_name ? FORM_TOOL : FORM_BARE;
    if (slice_has(tool, " ") && !slice_has(tool, ", line ")) {
        d->form = FORM_TEXT;
        d->severity = SEVERITY_NONE;
    }
}

static bool read_fields(slice line, diagnostic *d)
{
    enum { MOST_FIELDS = 4 };
    size_t start = 0;
    size_t place_size = 0;
    for (int field = 0; field < MOST_FIELDS; field++) {
        size_t colon_size = 0;
        const size_t end = field_end(line, start, &colon_size);
        if (end == SLICE_NOT_FOUND) {
            break;
        }
        const slice label = slice_trim(slice_from(slice_head(line, end), start));
        const slice message = slice_trim(slice_from(line, end + colon_size));
        if (is_exception(label, "Warning")) {
            d->severity = SEVERITY_WARNING;
            d->code = label;
        }
        const slice tool =
            !d->severity && label.size <= LONGEST_LABEL ? read_label(label, d) : slice_of(NULL);
        if (d->severity) {
            d->message = message;
            read_flag(d);
            classify(slice_head(line, place_size), tool, d);
            return d->form != FORM_TEXT;
        }
        place_size = end;
        start = end + colon_size;
    }
    return false;
}

static bool read_exception(slice line, diagnostic *d)
{
    static const char *const endings[] = {"Error",  "Exception",   "NotFound",
                                          "Failed", "Unavailable", "Expired"};
    slice rest = line;
    const slice name = slice_split(&rest, ':');
    if (name.size > 2 * LONGEST_LABEL || (rest.size && rest.data[0] != ' ')) {
        return false;
    }
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        if (is_exception(name, endings[i]) && !slice_is(name, "Failed")) {
            d->form = FORM_EXCEPTION;
            d->severity = SEVERITY_ERROR;
            d->code = name;
            d->message = slice_trim(rest);
            return true;
        }
    }
    return false;
}

static bool read_cmake(slice line, diagnostic *d)
{
    if (!slice_take(&line, "CMake ")) {
        return false;
    }
    slice_take(&line, "Deprecation ");
    d->severity = slice_take(&line, "Error")     ? SEVERITY_ERROR
                  : slice_take(&line, "Warning") ? SEVERITY_WARNING
                                                 : SEVERITY_NONE;
    slice_take(&line, " (dev)");
    if (slice_take(&line, " at ") || slice_take(&line, " in ")) {
        line.size -= slice_ends(line, ":");
        const size_t open = slice_ends(line, ")") ? slice_find_last(line, '(') : line.size;
        d->file = slice_head(line, open);
        d->code = slice_from(slice_head(line, line.size - 1), open + 1);
        read_place(d->file, d);
    } else if (slice_take(&line, ":")) {
        d->message = slice_trim(line);
    }
    d->form = d->severity ? FORM_CMAKE : FORM_TEXT;
    return d->severity != SEVERITY_NONE;
}

static bool read_make(slice line, diagnostic *d)
{
    const size_t at = slice_find(slice_head(line, LONGEST_PLACE), slice_of(": *** "));
    const slice who = slice_head(line, at);
    if (at == SLICE_NOT_FOUND || !(slice_has(who, "make") || slice_has(who, "scons") || read_place(who, d))) {
        return false;
    }
    d->form = FORM_MAKE;
    d->severity = SEVERITY_ERROR;
    d->message = slice_from(line, at + strlen(": *** "));
    return true;
}

/* GNU ld names no severity. */
static bool read_linker(slice line, diagnostic *d)
{
    static const char *const names[] = {"ld", "ld.bfd", "ld.gold", "ar", "as"};
    size_t colon_size = 0;
    const size_t end = field_end(line, 0, &colon_size);
    if (end == SLICE_NOT_FOUND) {
        return false;
    }
    const slice program = path_program(slice_head(line, end));
    const bool is_linker = slice_is_any(program, names, COUNT_OF(names)) || slice_ends(program, "-ld");
    const slice rest = slice_trim(slice_from(line, is_linker ? end + colon_size : 0));
    const size_t reference = slice_find(rest, slice_of(": undefined reference to "));
    const slice place_in_object = slice_head(line, end);
    const bool is_in_section = slice_has(place_in_object, "(.") && slice_has(place_in_object, "+0x") &&
                               slice_ends(place_in_object, ")");
    if (!is_linker && !is_in_section && reference == SLICE_NOT_FOUND) {
        return false;
    }
    const bool is_lead =
        slice_ends(rest, "':") || slice_starts(rest, "skipping ") || slice_starts(rest, "creating ");
    d->form = is_lead ? FORM_CHAIN : FORM_TOOL;
    d->severity = is_lead ? SEVERITY_NONE : SEVERITY_ERROR;
    d->message = rest;
    if (reference != SLICE_NOT_FOUND) {
        const slice place = slice_head(rest, MIN_OF(reference, slice_find(rest, slice_of(":("))));
        d->file = slice_starts(place, "(") ? d->file : place;
        read_place(place, d);
        d->message = slice_from(rest, reference + 2);
    }
    return true;
}

/* "[ERROR] text", as loggers write it. */
static bool read_logged(slice line, diagnostic *d)
{
    d->form = FORM_BARE;
    d->severity = SEVERITY_ERROR;
    d->message = line;
    return slice_take(&d->message, "[ERROR] ") || slice_take(&d->message, "[FATAL] ");
}

static bool read_frame(slice line, diagnostic *d)
{
    if (!slice_take(&line, "File \"")) {
        return false;
    }
    d->file = slice_split(&line, '"');
    d->form = FORM_FRAME;
    return slice_take(&line, ", line ") && slice_take_number(&line, &d->line);
}

static line_form read_progress(slice line, diagnostic *d)
{
    static const char *const starts[] = {
        "-- ",          "checking ",     "Checking ",  "Has header ",    "Run-time dependency ", "Program ",
        "Collecting ",  "running ",      "copying ",   "creating ",      "Requirement already ", "Compiling ",
        "Downloading ", "Setting up ",   "Unpacking ", "Compiler for C", "Cloning into ",        "adding '",
        "building '",   "Using cached ", "Submodule "};
    slice rest = line;
    if (!slice_take(&rest, "[")) {
        return starts_any(line, starts, COUNT_OF(starts)) ? FORM_PROGRESS : FORM_TEXT;
    }
    rest = slice_trim(rest);
    if (!slice_take_number(&rest, &d->finished)) {
        return FORM_TEXT;
    }
    if (slice_take(&rest, "%]")) {
        d->total = 100;
        return FORM_PERCENT;
    }
    return slice_take(&rest, "/") && slice_take_number(&rest, &d->total) ? FORM_STATUS : FORM_TEXT;
}

static bool is_source(slice line)
{
    static const char *const starts[] = {"| ",       "raise ", "#include ", "#error ",
                                         "#define ", "//",     "print(",    "echo "};
    int64_t number = 0;
    slice rest = line;
    return (slice_take_number(&rest, &number) && slice_starts(rest, " |")) ||
           (starts_any(line, starts, COUNT_OF(starts)) && !slice_has(line, ": error"));
}

static bool is_chain(slice line)
{
    static const char *const starts[] = {"In file included from ", "detected during", "instantiation of ",
                                         "inlined from "};
    static const char *const parts[] = {": In ", ":   required ", ":   recursively required ",
                                        ": At global scope", ":   in "};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (slice_has(slice_head(line, LONGEST_PLACE), parts[i])) {
            return true;
        }
    }
    return starts_any(line, starts, COUNT_OF(starts)) ||
           (slice_starts(line, "from ") && (slice_ends(line, ",") || slice_ends(line, ":")));
}

static slice without_msbuild(slice line)
{
    slice rest = line;
    int64_t node = 0;
    if (slice_take_number(&rest, &node) && (!slice_take(&rest, ":") || slice_take_number(&rest, &node)) &&
        slice_take(&rest, ">")) {
        line = slice_trim(rest);
    }
    return slice_ends(line, "proj]") ? slice_trim(slice_head(line, slice_find_last(line, '['))) : line;
}

diagnostic diagnostic_parse(slice line)
{
    const slice body = without_msbuild(slice_trim(line));
    const diagnostic plain = {.line = -1,
                              .column = -1,
                              .body = body,
                              .is_msbuild = body.size != slice_trim(line).size,
                              .finished = -1,
                              .total = -1};
    diagnostic d = plain;
    d.form = read_progress(body, &d);
    d.form = d.form                                         ? d.form
             : is_source(body)                              ? FORM_SOURCE
             : slice_starts(body, "FAILED: ")               ? FORM_FAILED
             : slice_ends(body, "(most recent call last):") ? FORM_TRACEBACK
                                                            : FORM_TEXT;
    if (d.form == FORM_FAILED || d.form == FORM_TRACEBACK) {
        d.severity = SEVERITY_ERROR;
    }
    if (d.form) {
        return d;
    }
    bool (*const readers[])(slice, diagnostic *) = {read_frame, read_cmake,  read_exception, read_fields,
                                                    read_make,  read_linker, read_logged};
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        d = plain;
        if (readers[i](body, &d)) {
            return d;
        }
    }
    d = plain;
    d.form = is_chain(body) ? FORM_CHAIN : slice_ends(body, ");") ? FORM_SOURCE : FORM_TEXT;
    return d;
}

diagnostic diagnostic_read(line_parser *parser, slice raw)
{
    const slice clean = diagnostic_clean(raw, parser->charset, &parser->stripped);
    diagnostic d = diagnostic_parse(diagnostic_plain_quotes(clean, &parser->plain));
    if (slice_is(d.body, "Build FAILED.") || slice_ends(d.body, " Error(s)")) {
        parser->is_in_summary = slice_is(d.body, "Build FAILED.");
    }
    d.is_repeat = parser->is_in_summary;
    return d;
}

void line_parser_free(line_parser *parser)
{
    buf_free(&parser->stripped);
    buf_free(&parser->plain);
}
