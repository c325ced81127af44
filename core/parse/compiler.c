/* The "place: severity: message" form of gcc, clang, MSVC and most other tools, and GNU ld's lines. */
#include "core/parse/readers.h"

#include "core/base/chars.h"
#include "core/base/path.h"

#include <string.h>

#define FULL_WIDTH_COLON "\xef\xbc\x9a"

const severity_word compiler_severity_words[] = {
    {"warning", SEVERITY_WARNING},
    {"error", SEVERITY_ERROR},
    {"fatal", SEVERITY_ERROR},
    {"note", SEVERITY_NOTE},
    {"remark", SEVERITY_NOTE},
    {"message", SEVERITY_NOTE},
    {"info", SEVERITY_NOTE},
    {"hint", SEVERITY_NOTE},
    {"Fehler", SEVERITY_ERROR},
    {"Warnung", SEVERITY_WARNING},
    {"erreur", SEVERITY_ERROR},
    {"erreur fatale", SEVERITY_ERROR},
    {"avertissement", SEVERITY_WARNING},
    {"attention", SEVERITY_WARNING},
    {"errore", SEVERITY_ERROR},
    {"errore fatale", SEVERITY_ERROR},
    {"error fatal", SEVERITY_ERROR},
    {"erro", SEVERITY_ERROR},
    {"erro fatal", SEVERITY_ERROR},
    {"aviso", SEVERITY_WARNING},
    {"ошибка", SEVERITY_ERROR},
    {"фатальная ошибка", SEVERITY_ERROR},
    {"критическая ошибка", SEVERITY_ERROR},
    {"предупреждение", SEVERITY_WARNING},
    {"错误", SEVERITY_ERROR},
    {"致命错误", SEVERITY_ERROR},
    {"錯誤", SEVERITY_ERROR},
    {"嚴重錯誤", SEVERITY_ERROR},
    {"警告", SEVERITY_WARNING},
    {"エラー", SEVERITY_ERROR},
    {"致命的エラー", SEVERITY_ERROR},
    {"오류", SEVERITY_ERROR},
    {"경고", SEVERITY_WARNING},
    {NULL, SEVERITY_NONE},
};

/* The word before a code may be in any language, but the code's range gives the severity too. */
const severity_word compiler_code_ranges[] = {
    {"C1", SEVERITY_ERROR},    {"C2", SEVERITY_ERROR},   {"C3", SEVERITY_ERROR},   {"C7", SEVERITY_ERROR},
    {"C4", SEVERITY_WARNING},  {"C5", SEVERITY_WARNING}, {"C6", SEVERITY_WARNING}, {"D80", SEVERITY_ERROR},
    {"D90", SEVERITY_WARNING}, {"LNK1", SEVERITY_ERROR}, {"LNK2", SEVERITY_ERROR}, {"LNK4", SEVERITY_WARNING},
    {"RC1", SEVERITY_ERROR},   {"RC2", SEVERITY_ERROR},  {"U10", SEVERITY_ERROR},  {"U11", SEVERITY_ERROR},
    {NULL, SEVERITY_NONE},
};

static severity severity_of_word(slice word)
{
    for (const severity_word *known = compiler_severity_words; word.size && known->word; known++) {
        if ((word.data[0] | 0x20) == (known->word[0] | 0x20) &&
            slice_equal_folded(word, slice_of(known->word))) {
            return known->level;
        }
    }
    return SEVERITY_NONE;
}

static bool is_capital(char c)
{
    return c >= 'A' && c <= 'Z';
}

bool compiler_is_microsoft_code(slice word)
{
    size_t letters = 0;
    while (letters < word.size && is_capital(word.data[letters])) {
        letters++;
    }

    slice digits = slice_from(word, letters);
    int64_t number = 0;
    return letters && letters <= 6 && digits.size == 4 && slice_take_number(&digits, &number) && !digits.size;
}

static severity severity_of_code(slice code)
{
    const severity_word *range = compiler_code_ranges;
    while (range->word && !slice_starts(code, range->word)) {
        range++;
    }
    return range->level;
}

static bool take_last_number(slice *text, int64_t *number)
{
    const size_t colon = slice_find_last(*text, ':');
    if (colon == SLICE_NOT_FOUND) {
        return false;
    }

    slice digits = slice_from(*text, colon + 1);
    int64_t value = 0;
    if (!slice_take_number(&digits, &value) || digits.size) {
        return false;
    }

    *number = value;
    text->size = colon;
    return true;
}

bool compiler_read_place(diagnostic *d, slice place)
{
    int64_t line = UNKNOWN;
    int64_t column = UNKNOWN;
    place = slice_trim(place);
    const size_t open = slice_ends(place, ")") ? slice_find_last(place, '(') : SLICE_NOT_FOUND;
    if (open != SLICE_NOT_FOUND) {
        slice numbers = slice_from(place, open + 1);
        if (slice_take_number(&numbers, &line) && slice_take(&numbers, ",")) {
            slice_take_number(&numbers, &column);
        }
        place.size = open;
    } else if (take_last_number(&place, &column) && !take_last_number(&place, &line)) {
        line = column;
        column = UNKNOWN;
    }

    /* A time of day ends in numbers too. */
    if (line == UNKNOWN || !place.size ||
        (ascii_is_digit(place.data[place.size - 1]) && !slice_has(place, "."))) {
        return false;
    }

    d->file = slice_trim(place);
    d->line = line;
    d->column = column;
    return true;
}

/* Takes the text before the next colon that ends a field. A colon in a path or a position does not. */
static bool take_field(slice line, slice *rest, slice *field)
{
    const size_t start = line.size - rest->size;
    const slice searched = slice_from(slice_head(line, LONGEST_PLACE), start);
    slice after = searched;
    size_t end = slice_split(&after, ':').size;
    while (end < searched.size && end + 1 < rest->size && rest->data[end + 1] != ' ') {
        end += 1 + slice_split(&after, ':').size;
    }

    *field = text_before(slice_head(searched, end), FULL_WIDTH_COLON);
    if (field->size == searched.size) {
        return false;
    }

    *rest = slice_from(*rest, field->size + (field->size < end ? strlen(FULL_WIDTH_COLON) : 1));
    return true;
}

static slice take_last_word(slice *text)
{
    const size_t space = slice_find_last(*text, ' ');
    const slice word = slice_from(*text, space == SLICE_NOT_FOUND ? 0 : space + 1);
    *text = slice_trim(slice_head(*text, text->size - word.size));
    return word;
}

typedef struct {
    severity level;
    slice code;
    slice tool; /* the words before the severity */
} label;

/* "fatal error", "error C2065", "warning #177-D", "error[E0425]", "nvcc fatal", "UserWarning". */
static label read_label(slice text)
{
    enum { LONGEST_LABEL = 60 };
    static const char *const qualifiers[] = {
        "fatal",    "Fatal",  "FATAL",        "internal compiler", "catastrophic",
        "internal", "syntax", "Command line", "command line",      "schwerwiegender",
        "CRITICAL", "LLVM",   "Command-line"};
    label found = {.level = severity_of_word(text)};
    if (found.level) {
        return found;
    }
    if (python_severity_of_class(text) == SEVERITY_WARNING) {
        return (label){.level = SEVERITY_WARNING, .code = text};
    }
    if (text.size > LONGEST_LABEL) {
        return found;
    }

    slice word = take_last_word(&text);
    if (compiler_is_microsoft_code(word) ||
        (word.size > 1 && word.data[0] == '#' && ascii_is_digit(word.data[1]))) {
        found.code = word;
        word = take_last_word(&text);
    } else if (slice_starts(word, "error[") && slice_ends(word, "]")) {
        found.code = text_after(slice_head(word, word.size - 1), "[");
        word = text_before(word, "[");
    }

    found.level = severity_of_word(word);
    if (!found.level && word.size && found.code.size) {
        found.level = severity_of_code(found.code);
    }
    if (!found.code.size && !slice_is_any(text, qualifiers, COUNT_OF(qualifiers))) {
        found.tool = text;
    }
    return found;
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

/* `place` is all that precedes the label. */
static line_form read_origin(diagnostic *d, slice place, slice tool)
{
    if (compiler_read_place(d, place)) {
        return FORM_LOCATED;
    }
    if (compiler_is_microsoft_code(d->code)) {
        if (slice_has(path_base(place), ".")) {
            d->file = slice_trim(place);
        }
        return FORM_LOCATED;
    }

    /* Prose, such as "Last known error: none", is no message. */
    if (slice_has(tool, " ") && !slice_has(tool, ", line ")) {
        return FORM_TEXT;
    }

    const slice name = tool.size ? tool : path_base(slice_trim(place));
    const bool is_program = name.size && !slice_has(name, " ") && !(tool.size && is_capital(tool.data[0]));
    return is_program ? FORM_TOOL : FORM_BARE;
}

bool compiler_read_message(diagnostic *d)
{
    enum { MOST_FIELDS = 4 };
    slice rest = d->body;
    slice place = slice_head(d->body, 0);
    slice field;
    for (int i = 0; i < MOST_FIELDS && take_field(d->body, &rest, &field); i++) {
        const label found = read_label(slice_trim(field));
        if (!found.level) {
            place.size = (size_t)(field.data - place.data) + field.size;
            continue;
        }

        diagnostic message = *d;
        message.severity = found.level;
        message.code = found.code;
        message.message = slice_trim(rest);
        read_flag(&message);
        message.form = read_origin(&message, place, found.tool);
        if (message.form == FORM_TEXT) {
            return false;
        }
        *d = message;
        return true;
    }
    return false;
}

/* GNU ld names no severity. */
bool linker_read(diagnostic *d)
{
    static const char *const names[] = {"ld", "ld.bfd", "ld.gold", "ar", "as"};
    slice rest = d->body;
    slice first;
    if (!take_field(d->body, &rest, &first) || !rest.size) {
        return false;
    }

    const slice program = path_program(first);
    const bool is_linker = slice_is_any(program, names, COUNT_OF(names)) || slice_ends(program, "-ld");
    const bool is_in_section = slice_ends(first, ")") && slice_has(first, "(.") && slice_has(first, "+0x");
    const slice message = is_linker ? slice_trim(rest) : d->body;
    const size_t reference = slice_find(message, slice_of(": undefined reference to "));
    if (!is_linker && !is_in_section && reference == SLICE_NOT_FOUND) {
        return false;
    }

    const bool is_context = slice_ends(message, "':") || slice_ends(message, "’:") ||
                            slice_starts(message, "skipping ") || slice_starts(message, "creating ");
    d->form = is_context ? FORM_CHAIN : FORM_TOOL;
    d->severity = is_context ? SEVERITY_NONE : SEVERITY_ERROR;
    d->message = message;

    if (reference != SLICE_NOT_FOUND) {
        const slice place = text_before(slice_head(message, reference), ":(");
        if (!compiler_read_place(d, place) && !slice_starts(place, "(")) {
            d->file = place;
        }
        d->message = slice_from(message, reference + strlen(": "));
    }
    return true;
}

/* Source code that a compiler or a traceback quotes. The words in it mean nothing. */
bool compiler_read_source(diagnostic *d)
{
    static const char *const starts[] = {"| ",       "raise ", "#include ", "#error ",
                                         "#define ", "//",     "print(",    "echo "};
    int64_t number = 0;
    slice rest = d->body;
    if ((slice_take_number(&rest, &number) && slice_starts(rest, " |")) ||
        (text_starts_any(d->body, starts, COUNT_OF(starts)) && !slice_has(d->body, ": error"))) {
        d->form = FORM_SOURCE;
        return true;
    }
    return false;
}

static bool is_chain(slice line)
{
    static const char *const starts[] = {"In file included from ", "detected during", "instantiation of ",
                                         "inlined from "};
    static const char *const parts[] = {": In ", ":   required ", ":   recursively required ",
                                        ": At global scope", ":   in "};
    if (text_starts_any(line, starts, COUNT_OF(starts)) ||
        (slice_starts(line, "from ") && (slice_ends(line, ",") || slice_ends(line, ":")))) {
        return true;
    }

    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (slice_has(slice_head(line, LONGEST_PLACE), parts[i])) {
            return true;
        }
    }
    return false;
}

bool compiler_read_context(diagnostic *d)
{
    if (is_chain(d->body)) {
        d->form = FORM_CHAIN;
    } else if (slice_ends(d->body, ");")) {
        d->form = FORM_SOURCE;
    }
    return d->form != FORM_TEXT;
}
