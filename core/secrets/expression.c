#include "core/secrets/expression.h"

#include "core/base/buf.h"
#include "core/base/mem.h"

#include <assert.h>
#include <string.h>

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

enum { MOST_GROUPS = 3, START_SIZE = 4, SHORTEST_START = 2, START_BITS = 16 };

/* The low five bits of a letter are the same in both cases. */
enum { LETTER_VALUES = 32 };

struct expression {
    pcre2_code *code;
    uint32_t shortest_match;
    bool *starts; /* for each hash of four bytes, whether a match can start with them; or NULL */
};

expression *expression_new(const char *source)
{
    int reason = 0;
    PCRE2_SIZE offset = 0;
    expression *e = mem_alloc(1, sizeof *e);
    pcre2_compile_context *context = pcre2_compile_context_create(NULL);
    pcre2_set_newline(context, PCRE2_NEWLINE_ANYCRLF);
    e->code =
        pcre2_compile((PCRE2_SPTR)source, PCRE2_ZERO_TERMINATED, PCRE2_MULTILINE, &reason, &offset, context);
    pcre2_compile_context_free(context);
    assert(e->code);

    pcre2_jit_compile(e->code, PCRE2_JIT_COMPLETE);
    pcre2_pattern_info(e->code, PCRE2_INFO_MINLENGTH, &e->shortest_match);
    return e;
}

static uint32_t start_hash(const char *four)
{
    uint32_t bytes = 0;
    memcpy(&bytes, four, START_SIZE);
    return ((bytes & UINT32_C(0x1f1f1f1f)) * UINT32_C(0x9e3779b1)) >> (32 - START_BITS);
}

/* Any bytes may follow the `known` ones. */
static void add_start(expression *e, char *four, size_t known)
{
    if (known == START_SIZE) {
        e->starts[start_hash(four)] = true;
        return;
    }
    for (int value = 0; value < LETTER_VALUES; value++) {
        four[known] = (char)value;
        add_start(e, four, known + 1);
    }
}

expression *expression_new_starting(const char *source, const char *starts)
{
    buf anchored = {0};
    buf_printf(&anchored, "\\G(?:%s)", source);
    expression *e = expression_new(buf_text(&anchored));
    buf_free(&anchored);

    e->starts = mem_alloc((size_t)1 << START_BITS, sizeof *e->starts);
    for (slice rest = slice_of(starts); rest.size;) {
        const slice start = slice_split(&rest, '|');
        char four[START_SIZE];
        size_t known = 0;
        while (known < MIN_OF(start.size, START_SIZE) && !strchr("([\\", start.data[known])) {
            assert(!strchr("?*+{.", start.data[known]));
            four[known] = start.data[known];
            known++;
        }
        assert(known >= SHORTEST_START);
        add_start(e, four, known);
    }
    return e;
}

/* The last few bytes are too few to hash, so each of them is tried. */
static size_t next_start(const expression *e, slice text, size_t at)
{
    while (e->starts && at + START_SIZE <= text.size && !e->starts[start_hash(text.data + at)]) {
        at++;
    }
    return at;
}

expression_result expression_find(const expression *e, slice text, size_t from, expression_match *match)
{
    pcre2_match_data *data = NULL;
    int count = PCRE2_ERROR_NOMATCH;
    for (size_t at = next_start(e, text, from); at + MAX_OF(e->shortest_match, 1) <= text.size;
         at = next_start(e, text, at + 1)) {
        if (!data) {
            data = pcre2_match_data_create(MOST_GROUPS + 1, NULL);
        }
        count = pcre2_match(e->code, (PCRE2_SPTR)text.data, text.size, at, 0, data, NULL);
        if (count != PCRE2_ERROR_NOMATCH || !e->starts) {
            break;
        }
    }

    if (count > 0) {
        const PCRE2_SIZE *bounds = pcre2_get_ovector_pointer(data);
        *match = (expression_match){pcre2_get_startchar(data), bounds[0], bounds[1],
                                    count > 1 ? bounds[3] : 0, (size_t)count - 1};
    }
    pcre2_match_data_free(data);

    if (count > 0) {
        return EXPRESSION_FOUND;
    }
    return count == PCRE2_ERROR_NOMATCH ? EXPRESSION_ABSENT : EXPRESSION_GAVE_UP;
}
