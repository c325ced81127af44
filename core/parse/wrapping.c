#include "core/parse/wrapping.h"

#include "core/base/chars.h"
#include "core/base/mem.h"

#include <string.h>

/* In a shape, "9" is one digit and "+" any number of further ones. */
static bool take_shape(slice *text, const char *shape)
{
    size_t at = 0;
    for (; *shape; shape++) {
        if (*shape == '+') {
            while (at < text->size && ascii_is_digit(text->data[at])) {
                at++;
            }
        } else if (at < text->size &&
                   (*shape == '9' ? ascii_is_digit(text->data[at]) : text->data[at] == *shape)) {
            at++;
        } else {
            return false;
        }
    }
    *text = slice_from(*text, at);
    return true;
}

/* A tag ends in a space, which an empty line may have lost. */
static bool end_tag(slice *line, slice rest)
{
    if (!slice_take(&rest, " ") && slice_trim(rest).size) {
        return false;
    }
    *line = rest;
    return true;
}

static bool take_time(slice *line)
{
    slice rest = *line;
    const bool bracketed = slice_take(&rest, "[");
    (void)(take_shape(&rest, "9999-99-99T") || take_shape(&rest, "9999-99-99 "));
    if (!take_shape(&rest, "99:99:99")) {
        return false;
    }
    (void)(take_shape(&rest, ".9+") || take_shape(&rest, ",9+"));
    if (!slice_take(&rest, "Z") && (slice_take(&rest, "+") || slice_take(&rest, "-"))) {
        (void)(take_shape(&rest, "99:99") || take_shape(&rest, "9999"));
    }
    if (bracketed && !slice_take(&rest, "]")) {
        return false;
    }
    /* GitLab names the stream, and TeamCity the level. */
    (void)(take_shape(&rest, " 99O") || take_shape(&rest, " 99E") || slice_take(&rest, ":") ||
           slice_take(&rest, "W:") || slice_take(&rest, " :"));
    return end_tag(line, rest);
}

/* "#12 34.56 ". BuildKit's summary of the failed step has the seconds alone. */
static bool take_buildkit(slice *line)
{
    slice rest = *line;
    if (take_shape(&rest, "#9+ ")) {
        *line = rest;
        return !take_shape(&rest, "9+.9+") || end_tag(line, rest);
    }
    return take_shape(&rest, "9+.9+") && line->size - rest.size >= 5 && end_tag(line, rest);
}

/* `gh run view --log` starts each line with the job and the step. */
static bool take_job_and_step(slice *line)
{
    enum { LONGEST = 300 };
    slice rest = slice_head(*line, LONGEST);
    if (slice_split(&rest, '\t').size == 0 || rest.size == 0) {
        return false;
    }
    slice_split(&rest, '\t');
    rest = slice_from(*line, MIN_OF(line->size, LONGEST) - rest.size);
    slice_take(&rest, "\xef\xbb\xbf");
    if (!take_time(&rest)) {
        return false;
    }
    *line = rest;
    return true;
}

static bool take_tag(slice *line)
{
    static const char *const tags[] = {
        "##[error]",   "##[warning]", "::error::", "npm ERR! ",  "npm error ",    "cargo:warning=",
        "= note: ",    "[build] ",    "[cmake] ",  "[rank9+]: ", "[stderr] ",     "[stdout] ",
        "remote:    ", "E   ",        "DEBUG ",    "Step #9+: ", "\xe2\x94\x82 ", "\xef\xbb\xbf"};
    slice rest = *line;
    while (rest.size && rest.data[0] == ' ') {
        rest = (slice){rest.data + 1, rest.size - 1};
    }
    for (size_t i = 0; rest.size && i < COUNT_OF(tags); i++) {
        if (rest.data[0] == tags[i][0] && take_shape(&rest, tags[i])) {
            *line = rest;
            return true;
        }
    }
    return false;
}

slice wrapping_strip(slice line)
{
    enum { MOST_LAYERS = 6 };
    take_job_and_step(&line);
    for (int i = 0; i < MOST_LAYERS && line.size; i++) {
        const bool may_be_time = ascii_is_digit(line.data[0]) || line.data[0] == '[' || line.data[0] == '#';
        if (!(may_be_time && (take_time(&line) || take_buildkit(&line))) && !take_tag(&line)) {
            break;
        }
    }
    return line;
}

static slice take_name(slice *text, const char *marks)
{
    enum { LONGEST = 60 };
    size_t size = 0;
    while (size < MIN_OF(text->size, LONGEST) && text->data[size] &&
           (ascii_is_letter(text->data[size]) || ascii_is_digit(text->data[size]) ||
            strchr(marks, text->data[size]))) {
        size++;
    }
    const slice name = slice_head(*text, size);
    *text = slice_from(*text, size);
    return name;
}

/* "[zlib-1.3] ", "[20:57:44][DEBUG] ", "[  +3 ms] ", "[12.5s] ". Progress and severities are no labels. */
static bool take_bracketed(slice *line)
{
    static const char *const severities[] = {"error", "fatal", "warn", "errno"};
    slice rest = slice_trim(*line);
    const slice start = rest;
    while (slice_take(&rest, "[")) {
        const slice name = slice_trim(take_name(&rest, "_-+.: "));
        for (size_t i = 0; i < COUNT_OF(severities); i++) {
            if (slice_equal_folded(slice_head(name, strlen(severities[i])), slice_of(severities[i]))) {
                return false;
            }
        }
        if (!slice_take(&rest, "]") || (slice_has(name, " ") && !slice_ends(name, " ms"))) {
            return false;
        }
    }
    return rest.data != start.data && end_tag(line, rest);
}

/* Nix, Compose and BitBake. */
static bool take_owner(slice *line)
{
    slice rest = *line;
    const slice name = take_name(&rest, "_-+.");
    if (!name.size) {
        return slice_take(&rest, "|") && end_tag(line, rest);
    }
    if (!ascii_is_letter(name.data[0])) {
        return false;
    }
    const bool is_service = ascii_is_digit(name.data[name.size - 1]) && slice_starts(rest, " ");
    while (is_service && slice_take(&rest, " ")) {
    }
    return slice_take(&rest, is_service ? "|" : ">") && end_tag(line, rest);
}

slice wrapping_strip_labels(slice line)
{
    enum { MOST_LABELS = 3 };
    line = wrapping_strip(line);
    for (int i = 0; i < MOST_LABELS && (take_bracketed(&line) || take_owner(&line)); i++) {
        line = wrapping_strip(line);
    }
    return line;
}

bool wrapping_has_records(slice text)
{
    return slice_has(text, ": NativeCommandError");
}

typedef struct {
    slice text;
    bool is_dropped;
    bool continues; /* the line before it */
} record_line;
typedef VEC(record_line) record_lines;

enum { NARROWEST = 79, WIDEST = 400, USUAL_WIDTH = 119, LONGEST_RECORD = 200 };

/* The size of "cmake.exe : ", or zero. */
static size_t program_prefix(slice line)
{
    const size_t at = slice_find(line, slice_of(" : "));
    return at != SLICE_NOT_FOUND && at > 0 && !slice_has(slice_head(line, at), " ") ? at + 3 : 0;
}

/* The record's words depend on the language, but its layout does not: the message, a line that gives the
 * position, the command and its underline after "+ ", and two properties. */
static void undo_record(record_line *lines, size_t last, size_t *width)
{
    size_t first = last;
    const size_t floor = last - MIN_OF(last, 8);
    for (size_t i = floor; i < last && first == last; i++) {
        first = !lines[i].is_dropped && slice_starts(slice_trim(lines[i].text), "+ ") ? i : last;
    }
    first -= first > 0 && slice_starts(lines[first].text, "+ ");
    for (size_t i = first; i <= last; i++) {
        lines[i].is_dropped = true;
    }
    for (size_t head = first; head > 0 && first - head < LONGEST_RECORD && !lines[head - 1].is_dropped;) {
        const size_t prefix = program_prefix(lines[--head].text);
        if (!prefix) {
            continue;
        }
        for (size_t i = head + 1; i < first; i++) {
            lines[i].continues = true;
            *width = slice_ends(lines[i - 1].text, " ") ? *width : utf8_count(lines[i - 1].text);
        }
        lines[head].text = slice_from(lines[head].text, prefix);
        break;
    }
}

/* Words too long for a line are cut at the width, so that length is the commonest. */
static size_t commonest_width(const record_lines *lines)
{
    size_t counts[WIDEST] = {0};
    size_t best = USUAL_WIDTH;
    counts[best] = 2;
    for (size_t i = 0; i < lines->count; i++) {
        const size_t size = lines->items[i].text.size;
        if (size >= NARROWEST && size < WIDEST && (size % 10 == 9 || size % 10 == 0)) {
            best = ++counts[size] > counts[best] ? size : best;
        }
    }
    return best;
}

static bool is_folded(slice line, slice next, size_t width)
{
    slice rest = next;
    if (take_shape(&rest, "[9") || take_shape(&rest, "[ ") || slice_starts(next, "-- ") ||
        slice_starts(next, "FAILED: ") || slice_starts(line, "FAILED: ")) {
        return false;
    }
    const size_t size = utf8_count(line);
    const slice word = slice_word(&rest);
    if (!word.size || word.data > next.data + (size == width) || size > width) {
        return false;
    }
    /* A wide character takes two cells, but has three bytes. */
    return (size == width && !slice_ends(line, ":")) ||
           (slice_ends(line, " ") && line.size + word.size >= width);
}

void wrapping_undo_records(slice text, size_t *width, buf *out)
{
    record_lines lines = {0};
    for (slice rest = text; rest.size;) {
        slice line = slice_split(&rest, '\n');
        line.size -= slice_ends(line, "\r");
        VEC_PUSH(&lines, ((record_line){.text = line}));
        if (slice_starts(slice_trim(line), "+ FullyQualifiedErrorId") && wrapping_has_records(line)) {
            undo_record(lines.items, lines.count - 1, width);
        }
    }
    *width = *width >= NARROWEST ? *width : commonest_width(&lines);
    size_t owed = 0;
    for (size_t i = 0; i < lines.count; i++) {
        const record_line *line = &lines.items[i];
        const bool has_next = i + 1 < lines.count;
        buf_add(out, line->is_dropped ? slice_of(NULL) : line->text);
        owed += has_next || slice_ends(text, "\n");
        const bool goes_on = has_next && !line->is_dropped && !line[1].is_dropped &&
                             (line[1].continues || is_folded(line->text, line[1].text, *width));
        for (; !goes_on && owed; owed--) {
            buf_putc(out, '\n');
        }
    }
    VEC_FREE(&lines);
}
