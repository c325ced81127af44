#include "core/diagnose/headline.h"

#include "core/base/chars.h"
#include "core/base/path.h"
#include "core/diagnose/describe.h"
#include "core/diagnose/owner.h"

#include <inttypes.h>

enum { LONGEST_TITLE = 3 * LONGEST_HEADLINE, LONGEST_OWN_PATH = 60, LONGEST_OTHER_PATH = 30 };
/* So many bytes tell where a title and its message agree. */
enum { SAMPLE = 16 };

/* MSVC and nvcc write "a.c(3,1)", which is what their users' editors follow. */
static bool has_place_in_brackets(const cause *c)
{
    const slice line = slice_of(c->evidence);
    const slice file = slice_of(c->file);
    const slice rest = slice_from(slice_from(line, slice_find(line, file)), file.size);
    return file.size && rest.size > 1 && rest.data[0] == '(' && ascii_is_digit(rest.data[1]);
}

static void add_place(const cause_context *context, const char *dir, file_place place, bool is_main, buf *out)
{
    const run *r = context->run;
    buf path = {0};
    owner_add_relative(r, dir, place.file, &path);
    slice shown = buf_slice(&path);
    if (!slice_take(&shown, ".//")) {
        slice_take(&shown, "./");
    }

    const bool is_own = !path_is_absolute(shown) && owner_may_edit(owner_in(r, dir, place.file));
    buf_add(out, shown.size > (is_own ? LONGEST_OWN_PATH : LONGEST_OTHER_PATH) ? path_base(shown) : shown);
    if (place.line > 0) {
        const bool in_brackets = is_main && has_place_in_brackets(&context->cause);
        buf_printf(out, "%c%" PRId64, in_brackets ? '(' : ':', place.line);
        if (place.column > 0 && is_main) {
            buf_printf(out, "%c%" PRId64, in_brackets ? ',' : ':', place.column);
        }
        buf_puts(out, in_brackets ? ")" : "");
    }
    buf_free(&path);
}

/* A template's argument: no comma or bracket, except inside its own brackets. */
#define ARGUMENT "(?<first>(?:[^<>,]++|(?<nested><(?:[^<>]++|(?&nested))*+>))++)"
#define SECTION "\\(\\.[^\\s()]+\\+0x[0-9a-f]+\\)"
#define STD "(?:class |struct )?std::(?:__\\w+::)?"

/* What tells a reader nothing. Each match goes, but for its group "kept". */
static lazy_pattern noise[] = {
    /* An offset in a section, and a decorated name after the plain one. */
    {.source = "(?<=^| )" SECTION ": |:" SECTION},
    {.source = "(?<=\") \\((?:__imp_)?\\?[^\\s()]+\\)"},
    /* Arguments of the standard templates that only repeat the first one. */
    {.source = "\\b(?:basic_\\w+|vector|deque|list|set|unique_ptr)<" ARGUMENT "\\K(?:, ?" STD
               "(?:allocator|char_traits|default_delete|less)<\\k<first> ?>)+ ?(?=>)"},
    /* A command's folder and arguments. The advice has all of it. */
    {.source = "(?<=Command "
               "')[\\[(](?:\\w+Path\\()?b?['\"](?:[^'\"]*[/\\\\])?(?<kept>[^'\"/\\\\]+)['\"].{60,}[\\])]"
               "(?=' (?:returned non-zero|died with|timed out))"},
};

static void drop_noise(buf *text)
{
    enum { MOST_MATCHES = 100 };
    for (size_t i = 0; i < COUNT_OF(noise); i++) {
        pattern_match match;
        for (size_t count = 0; count < MOST_MATCHES && lazy_find(&noise[i], buf_slice(text), &match);
             count++) {
            buf shorter = {0};
            buf_add(&shorter, slice_head(buf_slice(text), match.start));
            buf_add(&shorter, pattern_group(noise[i].compiled, buf_slice(text), "kept"));
            buf_add(&shorter, slice_from(buf_slice(text), match.end));
            buf_free(text);
            *text = shorter;
        }
    }
}

void headline_add_cut(buf *out, slice text, size_t most)
{
    slice head = utf8_head(text, most);
    const size_t space = slice_find_last(head, ' ');
    if (head.size < text.size && space != SLICE_NOT_FOUND && space > most / 2) {
        head.size = space;
    }

    buf_add(out, head);
    buf_puts(out, head.size < text.size ? " ..." : "");
}

const char *headline_of_message(cause_context *context, const char *dir, const tool_message *m,
                                const chosen_frames *frames)
{
    const run *r = context->run;
    buf words = {0};
    buf_add(&words, m->words);
    buf_add(&words, buf_slice(&m->more));
    drop_noise(&words);
    if (!words.size) {
        buf_puts(&words, context->cause.evidence);
    }

    /* Where a library raised an exception, or CMake's module stopped, says little. */
    const bool is_compiled = context->mark->form == FORM_LOCATED || m->place.column != UNKNOWN;
    const file_place shown = frames->shown;
    buf text = {0};
    if (shown.file.size &&
        (is_compiled || shown.line == UNKNOWN || owner_may_edit(owner_in(r, dir, shown.file)))) {
        add_place(context, dir, shown, true, &text);
        buf_puts(&text, ": ");
    }
    headline_add_cut(&text, buf_slice(&words), LONGEST_TITLE);

    if (frames->user.file.size) {
        buf_puts(&text, " (used at ");
        add_place(context, dir, frames->user, false, &text);
        buf_putc(&text, ')');
    } else if (is_compiled && shown.file.data != m->place.file.data) {
        buf_puts(&text, " (in ");
        add_place(context, dir, m->place, false, &text);
        buf_putc(&text, ')');
    }

    buf_free(&words);
    return slice_of(take_valid_text(context->memory, &text)).data;
}

bool headline_is_message(const cause *c)
{
    return c->message && c->title != c->reason;
}

bool headline_has_evidence(const cause *c)
{
    const slice title = slice_of(c->title);
    return slice_find(title, slice_trim(slice_of(c->evidence))) != SLICE_NOT_FOUND ||
           (headline_is_message(c) && (slice_has(title, c->message) || title.size < LONGEST_HEADLINE));
}

/* Of a wrapped message, it starts where the sentence does and goes on to the end. */
static slice whole_evidence(const cause *c)
{
    const slice evidence = slice_trim(slice_of(c->evidence));
    const slice message = slice_of(c->message);
    size_t start = slice_find(message, evidence);
    if (start == SLICE_NOT_FOUND) {
        return evidence;
    }

    while (start > 0 && !slice_ends(slice_head(message, start), ". ")) {
        start--;
    }
    return slice_trim(slice_from(message, start));
}

slice headline_tool_words(const cause *c)
{
    return headline_is_message(c) ? slice_of(c->title) : whole_evidence(c);
}

size_t headline_wrapped_start(const cause *c)
{
    const slice evidence = slice_trim(slice_of(c->evidence));
    const slice title = slice_of(c->title);
    const size_t start = slice_find(title, slice_head(slice_of(c->message), SAMPLE));
    const slice words = slice_from(title, start);
    const bool is_wrapped = headline_is_message(c) && words.size > evidence.size &&
                            slice_find(words, evidence) != SLICE_NOT_FOUND &&
                            slice_find(slice_of(c->message), evidence) != SLICE_NOT_FOUND;
    return is_wrapped ? start : SLICE_NOT_FOUND;
}

slice headline_rest(const cause *c)
{
    const slice title = slice_of(c->title);
    const slice message = slice_of(c->message);
    const size_t start = slice_find(title, slice_head(message, SAMPLE));
    const slice words = slice_from(title, start);
    const bool is_start =
        headline_is_message(c) && words.size && slice_equal(slice_head(message, words.size), words);
    return is_start ? slice_trim(slice_from(message, words.size)) : slice_of(NULL);
}
