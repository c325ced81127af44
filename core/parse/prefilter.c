#include "core/parse/prefilter.h"

#include "core/base/chars.h"
#include "core/parse/readers.h"
#include "core/text/pattern.h"
#include "core/text/text.h"

#include <string.h>

enum { PART = 1024, BEFORE_COLON = 5 };

/* The tag of a word is its size, which says where to look for the end of a label. */
static void add_words(keyword_set *keywords, const severity_word *words, severity least)
{
    for (; words->word; words++) {
        if (words->level >= least) {
            keywords_add(keywords, slice_of(words->word), (uint32_t)strlen(words->word));
        }
    }
}

void prefilter_add_keywords(keyword_set *keywords, severity least)
{
    static const char *const phrases[] = {"CMake Error",
                                          "CMake Warning",
                                          "CMake Deprecation",
                                          ": *** ",
                                          "[ERROR]",
                                          "[FATAL]",
                                          "erro ",
                                          "erro\033",
                                          "recent call last)",
                                          "Build FAILED.",
                                          "Build succeeded.",
                                          " Error(s)",
                                          "undefined reference to"};
    for (size_t i = 0; i < COUNT_OF(phrases); i++) {
        keywords_add(keywords, slice_of(phrases[i]), 0);
    }

    add_words(keywords, compiler_severity_words, least);
    add_words(keywords, python_class_endings, least);
}

/* False for "error_code", "-Werror=format" and prose. */
static bool may_end_label(slice text, size_t at)
{
    while (at < text.size && (text.data[at] == ' ' || text.data[at] == '\t')) {
        at++;
    }

    const int8_t next = (int8_t)(at < text.size ? text.data[at] : '\n');
    return next < ' ' || next == ':' || next == '#' || next == '[';
}

/* Whether `p` may be at the colon after a label that is not "warning". It has no branches, so that compilers
 * turn a loop over it into vector instructions. Bytes outside ASCII are negative. */
static inline bool may_be_label_colon(const int8_t *p)
{
    const bool is_colon = (p[0] == ':') | (p[0] == (int8_t)FULL_WIDTH_COLON[0]);
    const bool is_after_number = (uint8_t)(p[-1] - '0') <= 9;
    const bool may_be_code = (uint8_t)(p[-BEFORE_COLON] - 'A') < 26;
    return is_colon & (p[1] <= ' ') & (p[-1] != 'g') & (may_be_code | !is_after_number);
}

/* The labels that are too short or too varied for a keyword: a code after a word in any language, and the
 * name of a GNU linker or a place in its input. */
static bool ends_with_short_label(slice text, severity least, buf *room)
{
    enum { LOOK_BACK = 64, CODE_DIGITS = 4 };
    static lazy_pattern ending = {.source = "(?is)\\A.*+(?<=ld|ar|as|bfd|exe|erro|[) \\t\\xa0])"};
    text = text_strip(slice_from(text, text.size - MIN_OF(text.size, LOOK_BACK)), NULL, room);
    if (text.size > CODE_DIGITS && ascii_is_digit(text.data[text.size - 1])) {
        return least < SEVERITY_ERROR ||
               !slice_ends(slice_head(text, text.size - CODE_DIGITS), ": warning C");
    }

    return lazy_find(&ending, text, NULL);
}

static void add_short_labels(slice text, severity least, keyword_hits *hits)
{
    buf room = {0};
    for (size_t start = 0; start < text.size; start += PART) {
        /* The copy has room to look before the text's start and after its end. */
        const size_t before = MIN_OF(start, BEFORE_COLON);
        const slice part = slice_head(slice_from(text, start - before), before + PART + 1);
        int8_t copy[BEFORE_COLON + PART + 1] = {0};
        memcpy(copy + BEFORE_COLON - before, part.data, part.size);

        char flags[PART];
        for (size_t i = 0; i < PART; i++) {
            flags[i] = (char)may_be_label_colon(copy + BEFORE_COLON + i);
        }

        for (const char *flag = flags; (flag = memchr(flag, true, PART - (size_t)(flag - flags))); flag++) {
            const size_t colon = start + (size_t)(flag - flags);
            if (ends_with_short_label(slice_head(text, colon), least, &room)) {
                VEC_PUSH(hits, ((keyword_hit){colon, 0}));
            }
        }
    }
    buf_free(&room);
}

/* The keywords are in UTF-8, so they cannot be seen in a line that has to be decoded. */
static void add_encoded_lines(slice text, keyword_hits *hits)
{
    for (slice rest = text; rest.size;) {
        rest = slice_from(rest, text_ascii_size(rest));
        if (rest.size) {
            VEC_PUSH(hits, ((keyword_hit){text.size - rest.size, 0}));
            line_take(&rest);
        }
    }
}

static int by_offset(const void *a, const void *b)
{
    const keyword_hit *first = a;
    const keyword_hit *second = b;
    return (first->offset > second->offset) - (first->offset < second->offset);
}

void prefilter_find(keyword_set *keywords, severity least, slice text, const charset *set, keyword_hits *hits)
{
    keywords_find(keywords, text, KEYWORDS_EVERY_HIT, hits);
    size_t kept = 0;
    for (size_t i = 0; i < hits->count; i++) {
        const keyword_hit hit = hits->items[i];
        if (!hit.tag || may_end_label(text, hit.offset + hit.tag)) {
            hits->items[kept++] = hit;
        }
    }
    hits->count = kept;

    add_short_labels(text, least, hits);
    if (set) {
        add_encoded_lines(text, hits);
    }
    if (hits->count > kept) {
        qsort(hits->items, hits->count, sizeof *hits->items, by_offset);
    }
}
