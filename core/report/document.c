#include "core/report/document.h"

#include "core/base/chars.h"
#include "core/text/text.h"

#include <string.h>

/* Parsers count a code span's backticks only so far, and a fence's up to 255. */
enum { MOST_SPAN_TICKS = 8, MOST_BLOCK_TICKS = 64 };
enum { LONGEST_SPAN = 400, LONGEST_PROSE = 2500, MOST_PROSE_SPANS = 60 };
enum { LONGEST_BLOCK = 66000, LONGEST_READ = 512 * 1024, SHORTENED_BLOCK = 3000, MARK_ROOM = 400 };

/* It stands on both sides of the code in a line. Printable text does not have it. */
#define CODE_MARK "\001"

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
}

void document_free(document *d)
{
    cmark_node_free(d->root);
    arena_free(&d->memory);
    VEC_FREE(&d->parts);
}

void document_clear(document *d)
{
    cmark_node_free(d->root);
    d->container = d->root = cmark_node_new(CMARK_NODE_DOCUMENT);
    d->parts.count = 0;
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
    VEC_PUSH(&d->parts, ((document_part){arena_strdup(&d->memory, name), priority, .node = d->container}));
}

void document_start_fold(document *d, const char *name, part_priority priority)
{
    document_start_part(d, name, priority);
    cmark_node_set_on_enter(d->container, arena_printf(&d->memory, "<details><summary>%s</summary>", name));
    cmark_node_set_on_exit(d->container, "</details>");
}

/* Adds `text` to the line, and frees it. */
static void add_to_line(document *d, buf *text)
{
    bool is_code = false;
    for (slice rest = buf_slice(text); rest.size; is_code = !is_code) {
        const slice piece = slice_split(&rest, CODE_MARK[0]);
        if (!piece.size) {
            continue;
        }
        /* Two spans that touched would read as one with backticks in it. */
        if (is_code && cmark_node_get_type(cmark_node_last_child(d->line)) == CMARK_NODE_CODE) {
            append(d->line, CMARK_NODE_TEXT, " ");
        }
        append(d->line, is_code ? CMARK_NODE_CODE : CMARK_NODE_TEXT, arena_copy(&d->memory, piece));
    }
    buf_free(text);
}

static void start_line(document *d, cmark_node *parent, const char *label, buf *text)
{
    d->line = append(parent, CMARK_NODE_PARAGRAPH, NULL);
    if (label) {
        append(append(d->line, CMARK_NODE_STRONG, NULL), CMARK_NODE_TEXT, label);
        append(d->line, CMARK_NODE_TEXT, " ");
    }
    add_to_line(d, text);
}

void document_paragraph(document *d, const char *label, const char *format, ...)
{
    buf text = {0};
    BUF_PRINTF_REST(&text, format);
    start_line(d, d->container, label, &text);
}

void document_item(document *d, const char *label, const char *format, ...)
{
    cmark_node *list = cmark_node_last_child(d->container);
    if (cmark_node_get_type(list) != CMARK_NODE_LIST) {
        list = append(d->container, CMARK_NODE_LIST, NULL);
        cmark_node_set_list_tight(list, 1);
    }

    buf text = {0};
    BUF_PRINTF_REST(&text, format);
    start_line(d, append(list, CMARK_NODE_ITEM, NULL), label, &text);
}

slice document_keep(document *d, buf *text)
{
    return slice_of(arena_take_buf(&d->memory, text));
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
static slice shorten(document *d, slice text, size_t characters, size_t most, kept_side side)
{
    const size_t fronts[] = {[KEEP_START] = most, [KEEP_END] = 0, [KEEP_BOTH_ENDS] = most / 2};
    const size_t front = fronts[side];
    const size_t back = most - front;
    const slice start = slice_head(text, cut_near(text, front, front / 4, false));
    const slice end = slice_from(text, cut_near(text, text.size - back, back / 4, true));
    const size_t kept = utf8_count(start) + utf8_count(end);
    const bool is_own_line = start.size ? slice_ends(start, "\n") : slice_has(end, "\n");

    return slice_of(arena_printf(&d->memory, "%.*s[... %zu characters cut ...]%s%.*s", (int)start.size,
                                 start.data, characters - MIN_OF(kept, characters), is_own_line ? "\n" : "",
                                 (int)end.size, end.data));
}

slice document_shortened(document *d, slice text, size_t most, kept_side side)
{
    return text.size <= most ? slice_of(arena_copy(&d->memory, text))
                             : shorten(d, text, utf8_count(text), most, side);
}

slice document_printable(document *d, slice lines)
{
    const bool ends_line = slice_ends(lines, "\n");
    buf out = {0};
    while (lines.size) {
        slice line = slice_split(&lines, '\n');
        line.size -= slice_ends(line, "\r");
        text_add_printable(&out, line, NULL);
        buf_puts(&out, lines.size || ends_line ? "\n" : "");
    }
    return document_keep(d, &out);
}

/* Colours go first, or one in the middle of a secret would hide it. */
slice document_cleaned(document *d, slice lines)
{
    buf clean = {0};
    privacy_apply(d->privacy, &clean, document_printable(d, lines));
    return document_keep(d, &clean);
}

slice document_redacted(document *d, slice text)
{
    if (!d->privacy->is_on) {
        return text;
    }
    buf safe = {0};
    redact_text(&d->privacy->secrets, &safe, text);
    return document_keep(d, &safe);
}

static slice limit_ticks(document *d, slice text, size_t most)
{
    char *kept = arena_alloc(&d->memory, text.size + 1, 1);
    size_t size = 0;
    for (size_t i = 0, ticks = 0; i < text.size; i++) {
        ticks = text.data[i] == '`' ? ticks + 1 : 0;
        if (ticks <= most) {
            kept[size++] = text.data[i];
        }
    }
    return (slice){kept, size};
}

/* One clean line, which ends in NUL. */
static slice flatten(document *d, const char *text, size_t most, kept_side side)
{
    char *clean = slice_copy(document_cleaned(d, slice_head(slice_of(text), LONGEST_READ)));
    for (char *at = clean; (at = strpbrk(at, "\n\t"));) {
        *at = ' ';
    }
    const slice line = document_shortened(d, slice_trim(slice_of(clean)), most, side);
    free(clean);
    return document_redacted(d, limit_ticks(d, line, MOST_SPAN_TICKS));
}

void document_text(document *d, const char *format, ...)
{
    buf text = {0};
    BUF_PRINTF_REST(&text, format);
    add_to_line(d, &text);
}

const char *as_code(document *d, const char *text)
{
    return arena_printf(&d->memory, CODE_MARK "%s" CODE_MARK,
                        flatten(d, text, LONGEST_SPAN, KEEP_BOTH_ENDS).data);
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
static prose_word take_word(slice *text)
{
    /* Besides Markdown's own marks, GitHub makes links of www.host, GH-12 and commit hashes. */
    static lazy_pattern markup = {
        .source = "(?i)[^a-z0-9,.'\"()%+?;-]|^[-+]|www\\.|gh-|(?=[a-f]{0,6}[0-9])[0-9a-f]{7}"};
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
        word.is_code = lazy_find(&markup, word.text, NULL);
    }

    const char *after = text->data + end;
    const size_t marks = strspn(after, ",.:;");
    const size_t spaces = strspn(after + marks, " ");
    word.punctuation = (slice){after, spaces || !after[marks] ? marks + spaces : 0};
    *text = slice_from(*text, end + word.punctuation.size);
    return word;
}

/* A bracket at either end belongs to the sentence, unless its partner is inside the code. */
static void add_span(buf *out, slice code)
{
    int64_t depth = 0;
    for (size_t i = 0; i < code.size; i++) {
        depth += (code.data[i] == '(') - (code.data[i] == ')');
    }
    const bool is_long = code.size > 2 && !slice_starts(code, "( ") && !slice_ends(code, " )");
    const bool opens =
        is_long && slice_starts(code, "(") && (depth > 0 || slice_find(code, slice_of(")")) == code.size - 1);
    const bool closes = is_long && slice_ends(code, ")") && depth - opens < 0;

    buf_printf(out, "%s" CODE_MARK "%.*s" CODE_MARK "%s", opens ? "(" : "", (int)code.size - opens - closes,
               code.data + opens, closes ? ")" : "");
}

const char *as_prose(document *d, const char *text)
{
    slice rest = flatten(d, text, LONGEST_PROSE, KEEP_START);
    buf out = {0};
    buf code = {0};
    for (size_t spans = 0; rest.size && spans < MOST_PROSE_SPANS;) {
        const prose_word word = take_word(&rest);
        if (!word.is_code) {
            buf_add(&out, (slice){word.text.data, word.text.size + word.punctuation.size});
            continue;
        }

        /* Code words with only a space between them share a span. */
        slice ahead = rest;
        buf_add(&code, word.text);
        if (slice_is(word.punctuation, " ") && ahead.size && take_word(&ahead).is_code &&
            spans + 1 < MOST_PROSE_SPANS) {
            buf_putc(&code, ' ');
            continue;
        }

        add_span(&out, buf_slice(&code));
        buf_add(&out, word.punctuation);
        buf_clear(&code);
        spans++;
    }
    buf_printf(&out, CODE_MARK "%s" CODE_MARK, rest.data);
    buf_free(&code);
    return document_keep(d, &out).data;
}

static void set_block(document *d, cmark_node *block, slice text)
{
    cmark_node_set_literal(block,
                           arena_printf(&d->memory, "%s%s", text.data, slice_ends(text, "\n") ? "" : "\n"));
}

/* `text` lacks `unread` characters. */
static void add_block(document *d, const char *language, slice text, size_t unread, kept_side side)
{
    const slice whole = document_redacted(d, limit_ticks(d, text, MOST_BLOCK_TICKS));
    const size_t characters = utf8_count(whole) + unread;
    const bool is_shortened = whole.size > LONGEST_BLOCK || unread;
    cmark_node *block = append(d->container, CMARK_NODE_CODE_BLOCK, NULL);
    cmark_node_set_fence_info(block, language);
    set_block(d, block,
              is_shortened ? shorten(d, whole, characters, MIN_OF(LONGEST_BLOCK, whole.size / 2), side)
                           : whole);

    if (d->container != d->root) {
        document_part *part = &d->parts.items[d->parts.count - 1];
        part->is_shortened |= is_shortened;
        if (whole.size >= part->text.size) {
            part->block = block;
            part->text = whole;
            part->characters = characters;
            part->side = side;
        }
    }
}

void document_block(document *d, const char *language, slice text, kept_side side)
{
    if (text.size <= LONGEST_READ) {
        add_block(d, language, document_cleaned(d, text), 0, side);
        return;
    }

    /* Far more is redacted than can be shown, so that no secret is cut in half and missed. */
    const slice start = document_cleaned(d, slice_head(text, LONGEST_READ / 2));
    const slice end = document_cleaned(d, slice_from(text, text.size - LONGEST_READ / 2));
    add_block(d, language, slice_of(arena_printf(&d->memory, "%s\n%s", start.data, end.data)),
              utf8_count((slice){text.data + LONGEST_READ / 2, text.size - LONGEST_READ}), side);
}

void document_redacted_block(document *d, const char *language, slice text, kept_side side)
{
    add_block(d, language, document_printable(d, text), 0, side);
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

static bool shorten_part(document *d, document_part *part, size_t over)
{
    const slice shown = slice_of(part->block ? cmark_node_get_literal(part->block) : NULL);
    if (shown.size <= SHORTENED_BLOCK + MARK_ROOM) {
        return false;
    }

    /* A line end counts as two, so fewer bytes than `over` have to go. */
    const size_t fewer = (size_t)((uint64_t)over * shown.size / posted_size(shown)) + MARK_ROOM;
    const size_t most = MAX_OF(shown.size - MIN_OF(fewer, shown.size), SHORTENED_BLOCK);
    set_block(d, part->block, shorten(d, part->text, part->characters, most, part->side));
    part->is_shortened = true;
    return true;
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

/* Renews the note that names the cuts. Returns by how much the document is over the limit then. */
static size_t note_cuts(document *d, cmark_node **note, size_t limit)
{
    buf text = {0};
    add_cut_names(d, &text, false, " Shortened: ");
    add_cut_names(d, &text, true, " Left out: ");
    if (*note) {
        cmark_node_free(*note);
    }
    if (text.size) {
        document_end_part(d);
        document_paragraph(d, "Cut to fit GitHub's size limit.", "%s", text.data + 1);
        *note = d->line;
    }

    buf_clear(&text);
    document_add_markdown(d, &text);
    const size_t size = posted_size(buf_slice(&text));
    buf_free(&text);
    return size - MIN_OF(size, limit);
}

/* Every long block is shortened before any part goes, so one huge block cannot push out the others. */
void document_fit(document *d, size_t limit)
{
    cmark_node *note = NULL;
    size_t over = note_cuts(d, &note, limit);

    for (size_t round = 0; round < 2 * (size_t)PRIORITY_COUNT; round++) {
        for (size_t i = d->parts.count; i-- > 0;) {
            document_part *part = &d->parts.items[i];
            while (over && part->priority == round % PRIORITY_COUNT && !part->is_removed) {
                if (round >= PRIORITY_COUNT) {
                    cmark_node_free(part->node);
                    *part = (document_part){part->name, part->priority, .is_removed = true};
                } else if (!shorten_part(d, part, over)) {
                    break;
                }
                over = note_cuts(d, &note, limit);
            }
        }
    }
}
