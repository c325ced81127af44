/* Finds the rule for a line. Only the patterns whose keyword the line holds are compiled and run. */
#include "core/diagnose/rules.h"

#include <string.h>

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

/* The size of the first element: a group, a class, an escape, a count or a character. */
static size_t element_size(slice expression)
{
    size_t at = 0;
    size_t depth = 0;
    do {
        const char c = expression.data[at++];
        if (c == '\\') {
            at += at < expression.size && expression.data[at] == 'x' ? 3 : 1;
        } else if (c == '[' || (c == '{' && !depth)) {
            at += c == '[' && at < expression.size && expression.data[at] == '^';
            for (at++; at < expression.size && expression.data[at] != (c == '[' ? ']' : '}'); at++) {
                at += expression.data[at] == '\\';
            }
            at++;
        } else {
            depth += c == '(';
            depth -= c == ')' && depth;
        }
    } while (depth && at < expression.size);
    return MIN_OF(at, expression.size);
}

/* The one character that an element stands for, or NUL. */
static char literal_of(slice element)
{
    const char last = element.data[element.size - 1];
    const bool is_word = (last >= '0' && last <= '9') || ((last | 0x20) >= 'a' && (last | 0x20) <= 'z');
    if (element.size == 1) {
        return (char)(strchr(".^$*+?|()[{\\", last) ? '\0' : last);
    }
    return (char)(element.size == 2 && element.data[0] == '\\' && !is_word ? last : '\0');
}

static slice take_alternative(slice *expression)
{
    size_t size = 0;
    while (size < expression->size && expression->data[size] != '|') {
        size += element_size(slice_from(*expression, size));
    }
    const slice alternative = slice_head(*expression, size);
    *expression = slice_from(*expression, size + 1);
    return alternative;
}

/* The longest text that every match of the alternative holds. `room` takes all such texts. */
static slice keyword_of(slice alternative, buf *room)
{
    size_t start = 0;
    size_t best = 0;
    size_t best_size = 0;
    buf_clear(room);
    char *text = buf_room(room, alternative.size);
    for (size_t size = 0; alternative.size;) {
        const slice element = slice_head(alternative, element_size(alternative));
        alternative = slice_from(alternative, element.size);
        text[size] = literal_of(element);
        const bool is_required = text[size++] && !(alternative.size && strchr("?*{", alternative.data[0]));
        start = is_required ? start : size;
        best = size - start > best_size ? start : best;
        best_size = MAX_OF(best_size, size - start);
    }
    return (slice){text + best, best_size};
}

bool rules_has_keywords(slice expression)
{
    buf room = {0};
    bool has_all = true;
    while (has_all && expression.size) {
        has_all = keyword_of(take_alternative(&expression), &room).size >= SIEVE_SHORTEST;
    }
    buf_free(&room);
    return has_all;
}

static void index_rule(rule_set *rules, rule *r, buf *room)
{
    for (size_t i = 0; i < r->pattern_count; i++) {
        const slice source = slice_of(r->patterns[i].source);
        for (slice rest = source; rest.size;) {
            slice alternative = take_alternative(&rest);
            const slice keyword = slice_of(arena_copy(&rules->memory, keyword_of(alternative, room)));
            slice_take(&alternative, "(?i)");
            /* An error is looked at anyway, and the rest of its pattern may be frequent in warnings. */
            const bool is_sought =
                r->rank != RANK_HARMLESS && (r->is_users || !slice_starts(alternative, "error[: ]"));
            const bool takes_warnings = r->rank == RANK_HINT || r->rank >= RANK_STAGE || r->is_users ||
                                        slice_starts(slice_from(alternative, 1), "arning") ||
                                        slice_starts(alternative, "^-- ");
            VEC_PUSH(&rules->branches,
                     ((rule_branch){r, &r->patterns[i], keyword, is_sought, takes_warnings}));
        }
    }
}

static size_t precedence(const rule *r)
{
    return r->is_users ? 0 : 1 + r->rank + (r->is_general ? RANK_COUNT : 0);
}

static void drop_sieves(rule_set *rules)
{
    for (size_t i = 0; i < RULES_CHOICE_COUNT; i++) {
        sieve_free(rules->keywords[i]);
        rules->keywords[i] = NULL;
    }
}

void rules_index(rule_set *rules)
{
    buf room = {0};
    drop_sieves(rules);
    rules->branches.count = 0;
    for (size_t turn = 0; turn <= 2 * RANK_COUNT; turn++) {
        for (size_t i = 0; i < rules->list.count; i++) {
            if (precedence(rules->list.items[i]) == turn && !rules->list.items[i]->replaces.count) {
                index_rule(rules, rules->list.items[i], &room);
            }
        }
    }
    buf_free(&room);
}

void rules_add_keywords(const rule_set *rules, sieve *wanted)
{
    for (size_t i = 0; i < rules->branches.count; i++) {
        const rule_branch *branch = &rules->branches.items[i];
        if (branch->is_sought && !branch->rule->is_plentiful) {
            sieve_add(wanted, branch->keyword, 0);
        }
    }
}

rule_choice rules_for(const diagnostic *d)
{
    return diagnostic_is_mild(d) ? RULES_MILD : RULES_ALL;
}

static sieve *sieve_for(const rule_set *rules, rule_choice choice)
{
    sieve *keywords = sieve_new();
    for (uint32_t i = 0; i < rules->branches.count; i++) {
        const rule_branch *branch = &rules->branches.items[i];
        const bool is_quick = branch->is_sought || branch->rule->rank == RANK_HARMLESS;
        if (choice == RULES_ALL || (choice == RULES_MILD ? branch->takes_warnings : is_quick)) {
            sieve_add(keywords, branch->keyword, i);
        }
    }
    sieve_tune(keywords, slice_of(NULL));
    return keywords;
}

static int by_tag(const void *a, const void *b)
{
    const sieve_hit *first = a;
    const sieve_hit *second = b;
    return (first->tag > second->tag) - (first->tag < second->tag);
}

rule_match rules_match(rule_set *rules, slice line, rule_choice choice)
{
    enum { LONGEST_ERROR = 2000 };
    sieve_hits *hits = &rules->hits;
    if (!rules->keywords[choice]) {
        rules->keywords[choice] = sieve_for(rules, choice);
    }
    sieve_find_first(rules->keywords[choice], line, hits);
    if (hits->count > 1) {
        qsort(hits->items, hits->count, sizeof *hits->items, by_tag);
    }
    const lazy_pattern *tried = NULL;
    for (size_t i = 0; i < hits->count; i++) {
        const rule_branch *branch = &rules->branches.items[hits->items[i].tag];
        pattern_match match;
        /* Dozens of patterns are tried on every error, whose start says enough. */
        const slice subject =
            branch->is_sought || branch->rule->is_users ? line : slice_head(line, LONGEST_ERROR);
        if (branch->pattern != tried && lazy_find(branch->pattern, subject, &match)) {
            return (rule_match){branch->rule, branch->pattern, match.start};
        }
        tried = subject.size == line.size ? branch->pattern : tried;
    }
    return (rule_match){0};
}

static bool conditions_hold(reading *one, const slice texts[SCOPE_COUNT])
{
    bool holds = true;
    for (size_t scope = 0; holds && scope < SCOPE_COUNT; scope++) {
        holds = !one->conditions[scope].source || lazy_find(&one->conditions[scope], texts[scope], NULL);
    }
    return holds;
}

static reading *choose_reading(rule *r, const slice texts[SCOPE_COUNT])
{
    for (size_t i = 0; i < r->case_count; i++) {
        if (conditions_hold(&r->cases[i], texts)) {
            return &r->cases[i];
        }
    }
    return &r->plain;
}

reading *rules_interpret(rule_set *rules, rule_match *match, const slice texts[SCOPE_COUNT])
{
    reading *first = match->rule ? choose_reading(match->rule, texts) : NULL;
    const slice id = slice_of(first ? first->id : "unknown");
    for (size_t i = 0; i < rules->list.count; i++) {
        rule *r = rules->list.items[i];
        const bool may_replace = slice_is_any(id, r->replaces.items, r->replaces.count);
        for (size_t p = 0; may_replace && p < r->pattern_count; p++) {
            if (lazy_find(&r->patterns[p], texts[SCOPE_LINE], NULL) && conditions_hold(&r->plain, texts)) {
                *match = (rule_match){r, &r->patterns[p], 0};
                return choose_reading(r, texts);
            }
        }
    }
    return first;
}

static bool yields(rule_set *rules, rule *r, const reading *expected, slice example)
{
    buf room = {0};
    bool found = false;
    example = diagnostic_plain_quotes(example, &room);
    for (slice rest = example; rest.size && !found;) {
        const diagnostic d = diagnostic_parse(slice_split(&rest, '\n'));
        const slice texts[SCOPE_COUNT] = {d.body, example, example};
        rule_match match = rules_match(rules, d.body, rules_for(&d));
        found =
            (match.rule == r ? choose_reading(r, texts) : rules_interpret(rules, &match, texts)) == expected;
    }
    buf_free(&room);
    return found;
}

static bool verify_reading(rule_set *rules, rule *r, reading *one, buf *error)
{
    for (size_t i = 0; i < one->matches.count + one->misses.count; i++) {
        const bool must = i < one->matches.count;
        slice example = slice_of(must ? one->matches.items[i] : one->misses.items[i - one->matches.count]);
        if (yields(rules, r, one, example) != must) {
            example = slice_split(&example, '\n');
            buf_printf(error, "rule %s %s: %.*s", one->id,
                       must ? "misses its example" : "matches what it must miss", (int)example.size,
                       example.data);
            return false;
        }
    }
    return true;
}

bool rule_verify(rule_set *rules, rule *r, buf *error)
{
    bool holds = verify_reading(rules, r, &r->plain, error);
    for (size_t i = 0; holds && i < r->case_count; i++) {
        holds = verify_reading(rules, r, &r->cases[i], error);
    }
    return holds;
}

void rules_forget_sightings(rule_set *rules)
{
    for (size_t i = 0; i < rules->list.count; i++) {
        rules->list.items[i]->sightings = 0;
        rules->list.items[i]->is_plentiful = false;
    }
}

void rules_drop(rule_set *rules, size_t kept)
{
    for (; rules->list.count > kept; rules->list.count--) {
        const rule *r = rules->list.items[rules->list.count - 1];
        for (size_t i = 0; i < r->pattern_count; i++) {
            pattern_free(r->patterns[i].compiled);
        }
        for (size_t i = 0; i < r->case_count * SCOPE_COUNT; i++) {
            pattern_free(r->cases[i / SCOPE_COUNT].conditions[i % SCOPE_COUNT].compiled);
        }
        for (size_t i = 0; i < SCOPE_COUNT; i++) {
            pattern_free(r->plain.conditions[i].compiled);
        }
        pattern_free(r->explains.compiled);
    }
}

void rules_free(rule_set *rules)
{
    rules_drop(rules, 0);
    VEC_FREE(&rules->list);
    VEC_FREE(&rules->branches);
    VEC_FREE(&rules->hits);
    drop_sieves(rules);
    arena_free(&rules->memory);
}
