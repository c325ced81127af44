#include "core/text/pattern.h"

#include "core/base/mem.h"

#include <assert.h>
#include <string.h>

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

/* In bytes of text, or their equivalent. */
enum { JIT_THRESHOLD = 2000, COST_PER_CALL = 50 };

/* The low five bits of a letter are the same in both cases. */
enum { LETTER_VALUES = 32, START_SIZE = 4, SHORTEST_START = 2, START_BITS = 16 };

struct pattern {
    pcre2_code *code;
    pcre2_match_data *data; /* NULL if threads share the pattern */
    pcre2_match_context *context;
    pcre2_jit_stack *stack;
    size_t work; /* done so far without machine code */
    uint32_t shortest_match;
    bool *starts; /* for each hash of four bytes, whether a match can start with them; or NULL */
};

static pattern *compile(slice expression, uint32_t options, buf *error)
{
    int reason = 0;
    PCRE2_SIZE offset = 0;
    pcre2_compile_context *context = pcre2_compile_context_create(NULL);
    pcre2_set_newline(context, PCRE2_NEWLINE_ANYCRLF);
    pcre2_code *code = pcre2_compile((PCRE2_SPTR)expression.data, expression.size, options | PCRE2_MULTILINE,
                                     &reason, &offset, context);
    pcre2_compile_context_free(context);

    if (!code) {
        PCRE2_UCHAR message[256];
        pcre2_get_error_message(reason, message, sizeof message);
        if (error) {
            buf_puts(error, (const char *)message);
        }
        return NULL;
    }

    pattern *p = mem_alloc(1, sizeof *p);
    *p = (pattern){.code = code,
                   .data = pcre2_match_data_create_from_pattern(code, NULL),
                   .context = pcre2_match_context_create(NULL)};
    return p;
}

/* Machine code costs more to make than a few short matches do without it. */
static void warm_up(pattern *p, size_t size)
{
    if (p->work >= JIT_THRESHOLD) {
        return;
    }

    p->work += size + COST_PER_CALL;
    if (p->work >= JIT_THRESHOLD) {
        pcre2_jit_compile(p->code, PCRE2_JIT_COMPLETE);
        p->stack = pcre2_jit_stack_create(32 * 1024, 16 * 1024 * 1024, NULL);
        pcre2_jit_stack_assign(p->context, NULL, p->stack);
    }
}

pattern *pattern_new_search(slice expression, buf *error)
{
    bool has_capital = false;
    for (size_t i = 0; i < expression.size; i += expression.data[i] == '\\' ? 2 : 1) {
        has_capital |= expression.data[i] >= 'A' && expression.data[i] <= 'Z';
    }
    return compile(expression, PCRE2_UTF | PCRE2_MATCH_INVALID_UTF | (has_capital ? 0 : PCRE2_CASELESS),
                   error);
}

pattern *pattern_new(slice expression, buf *error)
{
    enum { MOST_BACKTRACKS = 1000 * 1000 };
    pattern *p = compile(expression, PCRE2_DUPNAMES, error);
    if (p) {
        pcre2_set_match_limit(p->context, MOST_BACKTRACKS);
    }
    return p;
}

pattern *pattern_new_shared(const char *source)
{
    pattern *p = compile(slice_of(source), 0, NULL);
    assert(p);
    pcre2_jit_compile(p->code, PCRE2_JIT_COMPLETE);
    pcre2_pattern_info(p->code, PCRE2_INFO_MINLENGTH, &p->shortest_match);
    pcre2_match_data_free(p->data);
    p->data = NULL;
    p->work = JIT_THRESHOLD;
    return p;
}

static uint32_t start_hash(const char *four)
{
    uint32_t bytes = 0;
    memcpy(&bytes, four, START_SIZE);
    return ((bytes & UINT32_C(0x1f1f1f1f)) * UINT32_C(0x9e3779b1)) >> (32 - START_BITS);
}

/* Any bytes may follow the `known` ones. */
static void add_start(pattern *p, char *four, size_t known)
{
    if (known == START_SIZE) {
        p->starts[start_hash(four)] = true;
        return;
    }
    for (int value = 0; value < LETTER_VALUES; value++) {
        four[known] = (char)value;
        add_start(p, four, known + 1);
    }
}

pattern *pattern_new_starting(const char *source, const char *starts)
{
    buf anchored = {0};
    buf_printf(&anchored, "\\G(?:%s)", source);
    pattern *p = pattern_new_shared(buf_text(&anchored));
    buf_free(&anchored);

    p->starts = mem_alloc((size_t)1 << START_BITS, sizeof *p->starts);
    for (slice rest = slice_of(starts); rest.size;) {
        const char *start = slice_split(&rest, '|').data;
        const size_t known = MIN_OF(strcspn(start, "|([\\"), START_SIZE);
        assert(known >= SHORTEST_START && known <= strcspn(start, "?*+{."));
        char four[START_SIZE];
        add_start(p, memcpy(four, start, known), known);
    }
    return p;
}

void pattern_free(pattern *p)
{
    if (p) {
        pcre2_jit_stack_free(p->stack);
        pcre2_match_context_free(p->context);
        pcre2_match_data_free(p->data);
        pcre2_code_free(p->code);
        free(p->starts);
        free(p);
    }
}

bool pattern_search(pattern *p, slice text, size_t from, pattern_details *found)
{
    warm_up(p, text.size);
    pcre2_match_data *data = p->data;
    int count = PCRE2_ERROR_NOMATCH;
    for (size_t at = from; at + p->shortest_match <= text.size; at++) {
        /* The last few bytes are too few to hash, so each of them is tried. */
        while (p->starts && at + START_SIZE <= text.size && !p->starts[start_hash(text.data + at)]) {
            at++;
        }
        if (!data) {
            data = pcre2_match_data_create_from_pattern(p->code, NULL);
        }
        count = pcre2_match(p->code, (PCRE2_SPTR)(text.data ? text.data : ""), text.size, at, 0, data,
                            p->context);
        if (count != PCRE2_ERROR_NOMATCH || !p->starts) {
            break;
        }
    }

    *found = (pattern_details){.gave_up = count < PCRE2_ERROR_NOMATCH};
    if (count > 0) {
        const PCRE2_SIZE *bounds = pcre2_get_ovector_pointer(data);
        *found = (pattern_details){bounds[0],
                                   MAX_OF(bounds[0], bounds[1]),
                                   pcre2_get_startchar(data),
                                   count > 1 ? bounds[3] : 0,
                                   (size_t)count - 1,
                                   false};
    }
    if (!p->data) {
        pcre2_match_data_free(data);
    }
    return count > 0;
}

bool pattern_find(pattern *p, slice text, size_t from, pattern_match *match)
{
    pattern_details found;
    const bool is_found = pattern_search(p, text, from, &found);
    if (is_found && match) {
        *match = (pattern_match){found.start, found.end};
    }
    return is_found;
}

slice pattern_group(const pattern *p, slice text, const char *name)
{
    PCRE2_SPTR entry = NULL;
    PCRE2_SPTR last = NULL;
    const int entry_size = pcre2_substring_nametable_scan(p->code, (PCRE2_SPTR)name, &entry, &last);
    const PCRE2_SIZE *bounds = pcre2_get_ovector_pointer(p->data);
    for (; entry_size > 0 && entry <= last; entry += entry_size) {
        const size_t group = (size_t)entry[0] << 8 | entry[1];
        if (bounds[2 * group] != PCRE2_UNSET) {
            return slice_from(slice_head(text, bounds[2 * group + 1]), bounds[2 * group]);
        }
    }
    return slice_of(NULL);
}

pattern *lazy_compile(lazy_pattern *lazy, buf *error)
{
    if (!lazy->compiled && lazy->source) {
        lazy->compiled = pattern_new(slice_of(lazy->source), error);
    }
    return lazy->compiled;
}

bool lazy_find(lazy_pattern *lazy, slice text, pattern_match *match)
{
    return lazy_compile(lazy, NULL) && pattern_find(lazy->compiled, text, 0, match);
}

slice lazy_group(lazy_pattern *lazy, slice text, const char *name)
{
    return lazy_find(lazy, text, NULL) ? pattern_group(lazy->compiled, text, name) : slice_of(NULL);
}
