#include "core/report/document.h"

#include "core/base/chars.h"
#include "core/text/text.h"

#include <string.h>

/* Parsers count a code span's backticks only so far, and a fence's up to 255. */
enum { MOST_SPAN_TICKS = 8, MOST_BLOCK_TICKS = 64 };
enum { LONGEST_SPAN = 400, LONGEST_PROSE = 2500, MOST_PROSE_SPANS = 60 };
enum { LONGEST_BLOCK = 66000, LONGEST_READ = 512 * 1024, SHORTENED_BLOCK = 3000, MARK_ROOM = 400 };

/* Besides Markdown's own marks, GitHub makes links of www.host, GH-12 and commit hashes. */
#define MARKUP "(?i)[^a-z0-9,.'\"()%+?;-]|^[-+]|www\\.|gh-|(?=[a-f]{0,6}[0-9])[0-9a-f]{7}"

static cmark_node *append(cmark_node *parent, cmark_node_type type, const char *literal)
{
    cmark_node *node = cmark_node_new(type);
    if (literal) {
        cmark_node_set_literal(node, literal);
    }
    cmark_node_append_child(parent, node);
    return node;
}

void document_init(document *d, const privacy *hidden)
{
    *d = (document){.privacy = hidden, .root = cmark_node_new(CMARK_NODE_DOCUMENT)};
    d->container = d->root;
    d->markup = pattern_new(slice_of(MARKUP), NULL);
}

void document_free(document *d)
{
    cmark_node_free(d->root);
    pattern_free(d->markup);
    arena_free(&d->memory);
    VEC_FREE(&d->parts);
}

void document_end_part(document *d)
{
    d->container = d->root;
}

void document_heading(document *d, int32_t level, const char *own_text)
{
    document_end_part(d);
    d->line = append(d->root, CMARK_NODE_HEADING, NULL);
    cmark_node_set_heading_level(d->line, level);
    append(d->line, CMARK_NODE_TEXT, own_text);
}

void document_start_part(document *d, const char *name, part_priority priority)
{
    d->container = append(d->root, CMARK_NODE_CUSTOM_BLOCK, NULL);
    VEC_PUSH(&d->parts, ((document_part){.name = arena_copy(&d->memory, slice_of(name)),
                                         .priority = priority,
                                         .node = d->container}));
}

void document_start_fold(document *d, const char *name, part_priority priority)
{
    document_start_part(d, name, priority);
    cmark_node_set_on_enter(d->container, arena_printf(&d->memory, "<details><summary>%s</summary>", name));
    cmark_node_set_on_exit(d->container, "</details>");
}

static void start_line(document *d, cmark_node *parent, const char *label)
{
    d->line = append(parent, CMARK_NODE_PARAGRAPH, NULL);
    if (label) {
        append(append(d->line, CMARK_NODE_STRONG, NULL), CMARK_NODE_TEXT, label);
        append(d->line, CMARK_NODE_TEXT, " ");
    }
}

void document_paragraph(document *d, const char *label)
{
    start_line(d, d->container, label);
}

void document_item(document *d, const char *label)
{
    cmark_node *list = cmark_node_last_child(d->container);
    if (cmark_node_get_type(list) != CMARK_NODE_LIST) {
        list = append(d->container, CMARK_NODE_LIST, NULL);
        cmark_node_set_list_tight(list, 1);
    }
    start_line(d, append(list, CMARK_NODE_ITEM, NULL), label);
}

/* A place to cut within `reach` bytes of `at`: between lines, or else between characters. */
static size_t cut_near(slice text, size_t at, size_t reach, bool ahead)
{
    for (size_t i = 0; i < reach; i++) {
        const size_t place = ahead ? at + i : at - i;
        if (place > 0 && place <= text.size && text.data[place - 1] == '\n') {
            return place;
        }
    }
    while (at > 0 && at < text.size && utf8_is_continuation(text.data[at])) {
        at = ahead ? at + 1 : at - 1;
    }
    return at;
}

/* `characters` counts the whole, of which `text` may be only the ends. */
static void shorten(buf *out, slice text, size_t characters, size_t most, kept_side side)
{
    const size_t fronts[] = {[KEEP_START] = most, [KEEP_END] = 0, [KEEP_BOTH_ENDS] = most / 2};
    const size_t front = fronts[side];
    const size_t back = most - front;
    const slice start = slice_head(text, cut_near(text, front, front / 4, false));
    const slice end = slice_from(text, cut_near(text, text.size - back, back / 4, true));
    const size_t kept = utf8_count(start) + utf8_count(end);
    const bool is_own_line = start.size ? slice_ends(start, "\n") : slice_has(end, "\n");

    buf_add(out, start);
    buf_printf(out, "[... %zu characters cut ...]%s", characters - MIN_OF(kept, characters),
               is_own_line ? "\n" : "");
    buf_add(out, end);
}

void document_shorten(buf *out, slice text, size_t most, kept_side side)
{
    if (text.size <= most) {
        buf_add(out, text);
    } else {
        shorten(out, text, utf8_count(text), most, side);
    }
}

static void add_printable(buf *out, slice text)
{
    const bool ends_line = slice_ends(text, "\n");
    while (text.size) {
        slice line = slice_split(&text, '\n');
        line.size -= slice_ends(line, "\r");
        text_add_printable(out, line, NULL);
        buf_puts(out, text.size || ends_line ? "\n" : "");
    }
}

/* Colours go first, or one in the middle of a secret would hide it. */
void document_clean(const document *d, buf *out, slice text)
{
    buf printable = {0};
    add_printable(&printable, text);
    privacy_apply(d->privacy, out, buf_slice(&printable));
    buf_free(&printable);
}

slice document_cleaned(document *d, slice text)
{
    buf clean = {0};
    document_clean(d, &clean, text);
    return slice_of(arena_take_buf(&d->memory, &clean));
}

void document_redact(const document *d, buf *text)
{
    if (d->privacy->is_on) {
        buf safe = {0};
        redact_text(&d->privacy->secrets, &safe, buf_slice(text));
        buf_free(text);
        *text = safe;
    }
}

static void limit_ticks(buf *text, size_t most)
{
    size_t size = 0;
    for (size_t i = 0, ticks = 0; i < text->size; i++) {
        ticks = text->data[i] == '`' ? ticks + 1 : 0;
        text->data[size] = text->data[i];
        size += ticks <= most;
    }
    if (text->size) {
        buf_set_size(text, size);
    }
}

/* One clean line, which lasts as long as the document. */
static slice flatten(document *d, slice text, size_t most, kept_side side)
{
    buf clean = {0};
    document_clean(d, &clean, slice_head(text, LONGEST_READ));
    for (size_t i = 0; i < clean.size; i++) {
        if (clean.data[i] == '\n' || clean.data[i] == '\t') {
            clean.data[i] = ' ';
        }
    }

    buf line = {0};
    document_shorten(&line, slice_trim(buf_slice(&clean)), most, side);
    limit_ticks(&line, MOST_SPAN_TICKS);
    document_redact(d, &line);
    buf_free(&clean);
    return slice_of(arena_take_buf(&d->memory, &line));
}

static void add_inline(document *d, cmark_node_type type, slice text)
{
    if (text.size) {
        /* Two spans that touched would read as one with backticks in it. */
        if (type == CMARK_NODE_CODE &&
            cmark_node_get_type(cmark_node_last_child(d->line)) == CMARK_NODE_CODE) {
            append(d->line, CMARK_NODE_TEXT, " ");
        }
        append(d->line, type, arena_copy(&d->memory, text));
    }
}

void document_text(document *d, const char *format, ...)
{
    buf text = {0};
    BUF_PRINTF_REST(&text, format);
    add_inline(d, CMARK_NODE_TEXT, buf_slice(&text));
    buf_free(&text);
}

void document_with_code(document *d, const char *format, ...)
{
    va_list rest;
    va_start(rest, format);
    for (slice own = slice_of(format); own.size;) {
        const size_t size = MIN_OF(slice_find(own, slice_of("%s")), own.size);
        add_inline(d, CMARK_NODE_TEXT, slice_head(own, size));
        own = slice_from(own, size);
        if (slice_take(&own, "%s")) {
            const slice foreign = slice_of(va_arg(rest, const char *));
            add_inline(d, CMARK_NODE_CODE, flatten(d, foreign, LONGEST_SPAN, KEEP_BOTH_ENDS));
        }
    }
    va_end(rest);
}

/* A word, or a phrase in backticks. */
typedef struct {
    slice text;
    slice punctuation; /* after it, with the spaces */
    bool is_code;
} prose_word;

/* The size of a phrase in backticks at the start, with both of them; or zero. */
static size_t phrase_size(slice text)
{
    if (!slice_take(&text, "`")) {
        return 0;
    }
    const size_t size = slice_find(text, slice_of("`"));
    return size != SLICE_NOT_FOUND && slice_trim(slice_head(text, size)).size ? size + 2 : 0;
}

/* The text ends in NUL. */
static prose_word take_word(const document *d, slice *text)
{
    prose_word word = {.is_code = true};
    size_t end = phrase_size(*text);
    if (end) {
        word.text = slice_trim((slice){text->data + 1, end - 2});
    } else {
        end = strcspn(text->data, " ");
        while (end > 1 && strchr(",.:;", text->data[end - 1])) {
            end--;
        }
        word.text = slice_head(*text, end);
        word.is_code = pattern_find(d->markup, word.text, 0, NULL);
    }

    const char *after = text->data + end;
    const size_t marks = strspn(after, ",.:;");
    const size_t spaces = strspn(after + marks, " ");
    word.punctuation = (slice){after, spaces || !after[marks] ? marks + spaces : 0};
    *text = slice_from(*text, end + word.punctuation.size);
    return word;
}

/* A bracket at either end belongs to the sentence, unless its partner is inside the code. */
static void add_span(document *d, slice code)
{
    int64_t depth = 0;
    for (size_t i = 0; i < code.size; i++) {
        depth += (code.data[i] == '(') - (code.data[i] == ')');
    }
    const bool is_long = code.size > 2 && !slice_starts(code, "( ") && !slice_ends(code, " )");
    const bool opens =
        is_long && slice_starts(code, "(") && (depth > 0 || slice_find(code, slice_of(")")) == code.size - 1);
    const bool closes = is_long && slice_ends(code, ")") && depth - opens < 0;

    add_inline(d, CMARK_NODE_TEXT, slice_head(code, opens));
    add_inline(d, CMARK_NODE_CODE, slice_from(slice_head(code, code.size - closes), opens));
    add_inline(d, CMARK_NODE_TEXT, slice_from(code, code.size - closes));
}

void document_prose(document *d, slice text)
{
    slice rest = flatten(d, text, LONGEST_PROSE, KEEP_START);
    buf code = {0};
    for (size_t spans = 0; rest.size && spans < MOST_PROSE_SPANS;) {
        const prose_word word = take_word(d, &rest);
        if (!word.is_code) {
            add_inline(d, CMARK_NODE_TEXT, (slice){word.text.data, word.text.size + word.punctuation.size});
            continue;
        }

        /* Code words with only a space between them share a span. */
        slice ahead = rest;
        buf_add(&code, word.text);
        if (slice_is(word.punctuation, " ") && ahead.size && take_word(d, &ahead).is_code &&
            spans + 1 < MOST_PROSE_SPANS) {
            buf_putc(&code, ' ');
            continue;
        }

        add_span(d, buf_slice(&code));
        add_inline(d, CMARK_NODE_TEXT, word.punctuation);
        buf_clear(&code);
        spans++;
    }
    add_inline(d, CMARK_NODE_CODE, rest);
    buf_free(&code);
}

static void set_block(cmark_node *block, buf *text)
{
    buf_puts(text, slice_ends(buf_slice(text), "\n") ? "" : "\n");
    cmark_node_set_literal(block, buf_text(text));
    buf_free(text);
}

/* Takes over `text`, which lacks `unread` characters. */
static void add_block(document *d, const char *language, buf *text, size_t unread, kept_side side)
{
    cmark_node *block = append(d->container, CMARK_NODE_CODE_BLOCK, NULL);
    cmark_node_set_fence_info(block, language);
    limit_ticks(text, MOST_BLOCK_TICKS);
    document_redact(d, text);

    document_part whole = {.text = {arena_copy(&d->memory, buf_slice(text)), text->size},
                           .characters = utf8_count(buf_slice(text)) + unread};
    const bool is_shortened = text->size > LONGEST_BLOCK || unread;
    if (is_shortened) {
        buf_clear(text);
        shorten(text, whole.text, whole.characters, MIN_OF(LONGEST_BLOCK, whole.text.size / 2), side);
    }
    set_block(block, text);

    if (d->container != d->root) {
        document_part *part = &d->parts.items[d->parts.count - 1];
        part->is_shortened |= is_shortened;
        if (whole.text.size >= part->text.size) {
            part->block = block;
            part->text = whole.text;
            part->characters = whole.characters;
            part->side = side;
        }
    }
}

void document_block(document *d, const char *language, slice text, kept_side side)
{
    /* Far more is redacted than can be shown, so that no secret is cut in half and missed. */
    buf clean = {0};
    size_t unread = 0;
    if (text.size <= LONGEST_READ) {
        document_clean(d, &clean, text);
    } else {
        document_clean(d, &clean, slice_head(text, LONGEST_READ / 2));
        buf_putc(&clean, '\n');
        document_clean(d, &clean, slice_from(text, text.size - LONGEST_READ / 2));
        unread = utf8_count((slice){text.data + LONGEST_READ / 2, text.size - LONGEST_READ});
    }
    add_block(d, language, &clean, unread, side);
}

void document_redacted_block(document *d, const char *language, slice text, kept_side side)
{
    buf clean = {0};
    add_printable(&clean, text);
    add_block(d, language, &clean, 0, side);
}

void document_add_markdown(const document *d, buf *out)
{
    char *markdown = cmark_render_commonmark(d->root, CMARK_OPT_DEFAULT, 0);
    buf_puts(out, markdown);
    cmark_get_default_mem_allocator()->free(markdown);
}

/* No way of counting characters gives more than this. A browser sends two for each line end. */
static size_t posted_size(slice text)
{
    size_t size = text.size;
    for (size_t i = 0; i < text.size; i++) {
        size += text.data[i] == '\n';
    }
    return size;
}

static size_t excess(const document *d, size_t limit)
{
    buf markdown = {0};
    document_add_markdown(d, &markdown);
    const size_t size = posted_size(buf_slice(&markdown));
    buf_free(&markdown);
    return size - MIN_OF(size, limit);
}

static bool shorten_part(document_part *part, size_t over)
{
    const slice shown = slice_of(part->block ? cmark_node_get_literal(part->block) : NULL);
    if (shown.size <= SHORTENED_BLOCK + MARK_ROOM) {
        return false;
    }

    buf text = {0};
    /* A line end counts as two, so fewer bytes than `over` have to go. */
    const size_t fewer = (size_t)((uint64_t)over * shown.size / posted_size(shown)) + MARK_ROOM;
    shorten(&text, part->text, part->characters,
            MAX_OF(shown.size - MIN_OF(fewer, shown.size), SHORTENED_BLOCK), part->side);
    set_block(part->block, &text);
    part->is_shortened = true;
    return true;
}

static void remove_part(document_part *part)
{
    cmark_node_free(part->node);
    *part = (document_part){.name = part->name, .priority = part->priority, .is_removed = true};
}

static void add_cut_names(const document *d, buf *out, bool removed, const char *verb)
{
    const size_t start = out->size;
    for (size_t i = 0; i < d->parts.count; i++) {
        const document_part *part = &d->parts.items[i];
        const bool is_cut = removed ? part->is_removed : part->is_shortened;
        if (is_cut && !slice_has(slice_from(buf_slice(out), start), part->name)) {
            buf_printf(out, "%s%s", out->size == start ? verb : "; ", part->name);
        }
    }
    buf_puts(out, out->size == start ? "" : ".");
}

static void note_cuts(document *d, cmark_node **note)
{
    buf text = {0};
    add_cut_names(d, &text, false, " Shortened: ");
    add_cut_names(d, &text, true, " Left out: ");

    if (*note) {
        cmark_node_free(*note);
    }
    if (text.size) {
        document_end_part(d);
        document_paragraph(d, "Cut to fit GitHub's size limit.");
        add_inline(d, CMARK_NODE_TEXT, slice_from(buf_slice(&text), 1));
        *note = d->line;
    }
    buf_free(&text);
}

/* Every long block is shortened before any part goes, so one huge block cannot push out the others. */
void document_fit(document *d, size_t limit)
{
    cmark_node *note = NULL;
    note_cuts(d, &note);
    size_t over = excess(d, limit);

    for (size_t round = 0; round < 2 * (size_t)PRIORITY_COUNT; round++) {
        for (size_t i = d->parts.count; i-- > 0;) {
            document_part *part = &d->parts.items[i];
            while (over && part->priority == round % PRIORITY_COUNT && !part->is_removed) {
                if (round >= PRIORITY_COUNT) {
                    remove_part(part);
                } else if (!shorten_part(part, over)) {
                    break;
                }
                note_cuts(d, &note);
                over = excess(d, limit);
            }
        }
    }
}
