#include "core/diagnose/ranking.h"

enum { MOST_CAUSES = 20, WRAPPERS_SEARCHED = 8, LINES_BEFORE = 15, LINES_AFTER = 60, WEIGHT_LOOSE = 30 };

#define COMPLAINT                                                                                            \
    "(?i)\\b(?:errors?|fatal|fail(?:ed|ure|s)?|cannot|can't|couldn't|could not|unable|not found|no "         \
    "such|denied|"                                                                                           \
    "invalid|missing|unsupported|not "                                                                       \
    "supported|unknown|unrecognized|unexpected|abort(?:ed|ing)?|refus(?:ed|ing)|"                            \
    "too (?:long|many|old|large)|must|requires?|required|does not|is "                                       \
    "not|mismatch|corrupt(?:ed)?|illegal)\\b(?![./\\\\_-]\\w)"
#define PLAIN_COMPLAINT "^\\S+: (?:.*: )?(?i:cannot|can't|could not|unable to|failed to) "
#define FATAL_WARNING                                                                                        \
    "\\b(?:C2220|LNK1218)\\b|(?:warnings being treated|treating warnings) as errors|fatal warning\\(s\\)|"   \
    "Fatal warnings enabled|warnings found and -Werror"
/* MSVC and old gcc say so before the warning, and the others after it. */
#define WARNING_FOLLOWS "\\bC2220\\b|: warnings being treated"
#define LINKER_WARNING "(?:^|[/\\\\-])ld(?:\\.\\w+)?: (?:.*: )?warning: |\\+0x\\w+\\): warning: "
#define HEADING                                                                                              \
    "(?i)(?:encountered an error|errors? (?:encountered|occurred)|following errors?|treated as error|"       \
    "went wrong|error message)[^:]*:$"

static candidate candidate_of(const candidates *all, const mark *m, const log_text *log, int32_t score)
{
    return (candidate){*m, log, score, all->count, false, NO_INDEX, -1};
}

void ranking_add_output(candidates *all, const mark_list *marks, const log_text *log)
{
    for (size_t i = 0; i < marks->list.count; i++) {
        candidate c =
            candidate_of(all, &marks->list.items[i], log, marks_score(marks, &marks->list.items[i]));
        c.is_in_output = true;
        if (c.score) {
            VEC_PUSH(all, c);
        }
    }
}

void ranking_add_failed(candidates *all, const mark_list *marks, const log_text *log, uint32_t step)
{
    /* A line that is known to be a failed step's beats one that only seems to be. */
    enum { CERTAINTY = 1 };
    map known = {0};
    for (uint32_t i = 0; i < all->count; i++) {
        map_put(&known, all->items[i].mark.hash, i);
    }
    for (size_t i = 0; i < marks->list.count; i++) {
        const mark *m = &marks->list.items[i];
        const int32_t own = marks_score(marks, m);
        const int32_t score = own + (own >= WEIGHT_SYMPTOM ? CERTAINTY : 0);
        if (score && map_get(&known, m->hash) == NO_INDEX) {
            map_put(&known, m->hash, (uint32_t)all->count);
            const candidate c = candidate_of(all, m, log, score);
            VEC_PUSH(all, c);
        }
        candidate *same = score ? &all->items[map_get(&known, m->hash)] : NULL;
        if (same && same->step == NO_INDEX) {
            same->score = MAX_OF(same->score, score);
            same->step = step;
            same->step_offset = (int64_t)m->offset;
        }
    }
    map_free(&known);
}

static int likeliest_first(const void *a, const void *b)
{
    const candidate *first = a;
    const candidate *second = b;
    if (first->score != second->score) {
        return first->score > second->score ? -1 : 1;
    }
    if (first->log == second->log && first->mark.offset != second->mark.offset) {
        return first->mark.offset < second->mark.offset ? -1 : 1;
    }
    return first->order < second->order ? -1 : 1;
}

static candidate loose_candidate(candidate near, const passage_line *line)
{
    near.mark = (mark){.offset = line->offset,
                       .line = near.mark.line + line->distance,
                       .head_offset = -1,
                       .failure_offset = near.mark.failure_offset,
                       .count = 1,
                       .form = line->d.form,
                       .weight = WEIGHT_BARE};
    near.score = WEIGHT_LOOSE;
    near.step_offset = near.is_in_output ? -1 : (int64_t)line->offset;
    return near;
}

static bool is_marked(const candidates *all, const log_text *log, uint64_t offset)
{
    for (size_t i = 0; i < all->count && all->items[i].score >= WEIGHT_WRAPPER; i++) {
        if (all->items[i].log == log && all->items[i].mark.offset == offset) {
            return true;
        }
    }
    return false;
}

static bool is_plain_text(const passage_line *line)
{
    enum { LONGEST = 600 };
    const slice text = line->d.body;
    return !diagnostic_is_mild(&line->d) && line->d.form < FORM_MAKE && text.size < LONGEST &&
           !slice_has(text, "ing directory ") && !slice_has(text, " -o ") &&
           !slice_starts(text, "Call Stack");
}

/* The first complaint, or with no pattern the last word, of the command whose failure `wrapper` reports. */
static bool find_loose(const candidates *all, candidate wrapper, pattern *complaint, candidate *found)
{
    const bool follows = wrapper.mark.form == FORM_FAILED;
    passage p =
        passage_read(wrapper.log, wrapper.mark.offset, follows ? 0 : LINES_BEFORE, follows ? LINES_AFTER : 0);
    bool is_found = false;
    /* The line after FAILED is the command. */
    for (size_t i = follows ? p.centre + 2 : 0; i < (follows ? p.lines.count : p.centre); i++) {
        const passage_line *line = &p.lines.items[i];
        const bool is_boundary = line->d.form >= FORM_STATUS || is_marked(all, wrapper.log, line->offset);
        if (follows && is_boundary && line->d.form != FORM_PROGRESS) {
            break;
        }
        is_found = is_found && (follows || !is_boundary);
        const bool is_source = i > 0 && line[-1].d.form == FORM_FRAME;
        if (!is_boundary && !is_source && is_plain_text(line) &&
            (!complaint || (!is_found && pattern_find(complaint, line->d.body, 0, NULL)))) {
            *found = loose_candidate(wrapper, line);
            is_found = true;
        }
    }
    passage_free(&p);
    return is_found;
}

/* pip quotes a build up to its last word, and a driver speaks right after the tool that it ran. */
static bool find_last_word(const candidates *all, pattern *complaint, candidate *found)
{
    pattern *named = pattern_new(slice_of("^[\\w.+-]+: \\S"), NULL);
    bool is_found = false;
    for (size_t i = 0; !is_found && i < MIN_OF(all->count, 2 * WRAPPERS_SEARCHED); i++) {
        const candidate *one = &all->items[i];
        const rule *r = one->score >= WEIGHT_WRAPPER ? one->mark.match.rule : NULL;
        if (r && slice_starts(slice_of(one->mark.text), "[end of output]")) {
            is_found = find_loose(all, *one, complaint, found) || find_loose(all, *one, NULL, found);
        } else if (r && r->rank == RANK_TRAILER && r->plain.title) {
            is_found = find_loose(all, *one, complaint, found) || find_loose(all, *one, named, found);
        }
    }
    pattern_free(named);
    return is_found;
}

static void look_past_wrappers(candidates *all)
{
    pattern *complaint = pattern_new(slice_of(COMPLAINT), NULL);
    candidate found;
    bool is_found = find_last_word(all, complaint, &found);
    for (size_t i = 0; !is_found && i < 2 * WRAPPERS_SEARCHED; i++) {
        const bool wants_complaint = i < WRAPPERS_SEARCHED;
        const candidate *wrapper =
            i % WRAPPERS_SEARCHED < all->count ? &all->items[i % WRAPPERS_SEARCHED] : NULL;
        if (wrapper && wrapper->score >= WEIGHT_WRAPPER && wrapper->score == wrapper->mark.weight &&
            (wants_complaint || (wrapper->score == WEIGHT_STEP && all->items[0].score == WEIGHT_STEP))) {
            is_found = find_loose(all, *wrapper, wants_complaint ? complaint : NULL, &found);
        }
    }
    all->items[0] = is_found ? found : all->items[0];
    pattern_free(complaint);
}

/* Whether an earlier line, which stopped nothing, is what the root follows from. */
static bool explains(const candidate *earlier, const candidate *root)
{
    rule *r = earlier->mark.match.rule;
    const slice own = slice_of(earlier->mark.text);
    const slice text = slice_of(root->mark.text);
    if (!r || r == root->mark.match.rule || !lazy_find(&r->explains, text, NULL) ||
        (earlier->log == root->log && earlier->mark.offset > root->mark.offset)) {
        return false;
    }
    lazy_pattern *matched = earlier->mark.match.pattern;
    const slice same =
        lazy_find(matched, own, NULL) ? pattern_group(matched->compiled, own, "same") : slice_of(NULL);
    return slice_find_folded(text, same) != SLICE_NOT_FOUND;
}

static void promote_explanation(candidates *all)
{
    size_t best = 0;
    for (size_t i = 1; i < all->count; i++) {
        if ((!best || all->items[i].mark.offset > all->items[best].mark.offset) &&
            explains(&all->items[i], &all->items[0])) {
            best = i;
        }
    }
    if (best) {
        all->items[best].score = all->items[0].score + 1;
        qsort(all->items, all->count, sizeof *all->items, likeliest_first);
    }
}

static bool says(const char *expression, slice text)
{
    pattern *wanted = pattern_new(slice_of(expression), NULL);
    const bool is_found = pattern_find(wanted, text, 0, NULL);
    pattern_free(wanted);
    return is_found;
}

/* Makes a line beside `from` the root. If no rule is about that line, it has the rule `otherwise`. */
static void move_root(candidates *all, candidate from, const passage_line *line, rule_set *rules,
                      rule_match otherwise)
{
    buf room = {0};
    const rule_match own =
        rules_match(rules, diagnostic_plain_quotes(line->d.body, &room), rules_for(&line->d));
    candidate root = loose_candidate(from, line);
    root.mark.match = own.rule && own.rule->plain.title ? own : otherwise;
    root.mark.count = from.mark.count;
    root.score = MAX_OF(root.score, all->items[0].score);
    size_t kept = 1;
    for (size_t i = 1; i < all->count; i++) {
        if (all->items[i].log != root.log || all->items[i].mark.offset != line->offset) {
            all->items[kept++] = all->items[i];
        }
    }
    all->count = kept;
    all->items[0] = root;
    buf_free(&room);
}

/* The nearest warning in the same step's output, or NULL. Other steps' lines may lie between. */
static const passage_line *find_warning(const passage *p, bool follows)
{
    const diagnostic *error = &p->lines.items[p->centre].d;
    const bool is_linkers = slice_has(error->body, "LNK1218");
    const passage_line *found = NULL;
    for (size_t i = p->centre; follows ? i + 1 < p->lines.count : i > 0;) {
        i = follows ? i + 1 : i - 1;
        const passage_line *line = &p->lines.items[i];
        const diagnostic *d = &line->d;
        if (d->form == FORM_STATUS || d->form == FORM_FAILED) {
            break;
        }
        const bool is_warning =
            d->severity == SEVERITY_WARNING || (follows && !error->code.size && d->form == FORM_LOCATED);
        /* /WX leaves cl's warnings about its command line as they are. */
        if (is_warning && !slice_starts(d->code, "D9") && is_linkers == slice_starts(d->code, "LNK")) {
            if (!error->file.size || is_linkers || slice_equal_folded(d->file, error->file)) {
                return line;
            }
            found = found || !follows ? found : line;
        }
    }
    return found;
}

/* An error that only says that a warning was fatal gives way to it. GNU ld does not even say that. */
static bool look_for_fatal_warning(candidates *all, rule_set *rules)
{
    const size_t searched = all->items[0].score <= WEIGHT_TELLING_WRAPPER ? WRAPPERS_SEARCHED : 1;
    const passage_line *warning = NULL;
    for (size_t i = 0; !warning && i < MIN_OF(all->count, searched); i++) {
        const candidate one = all->items[i];
        const slice text = slice_of(one.mark.text);
        const bool is_silent = slice_has(text, "ld returned 1 exit");
        if (one.score < WEIGHT_WRAPPER || !(is_silent || says(FATAL_WARNING, text))) {
            continue;
        }
        passage p = passage_read(one.log, one.mark.offset, is_silent ? 2 : LINES_BEFORE, LINES_BEFORE);
        if (p.centre < p.lines.count) {
            warning = says(WARNING_FOLLOWS, text) ? find_warning(&p, true) : NULL;
            warning = warning ? warning : find_warning(&p, false);
        }
        warning = warning && is_silent && !says(LINKER_WARNING, warning->d.body) ? NULL : warning;
        if (warning) {
            const bool is_telling = one.mark.weight > WEIGHT_TELLING_WRAPPER;
            move_root(all, one, warning, rules, is_telling ? one.mark.match : (rule_match){0});
        }
        passage_free(&p);
    }
    return warning != NULL;
}

/* A line that only announces an error gives way to the message under it. */
static void look_under_heading(candidates *all, rule_set *rules)
{
    const candidate root = all->items[0];
    if (root.mark.match.rule || root.mark.head_offset >= 0) {
        return;
    }
    passage p = passage_read(root.log, root.mark.offset, 0, 1);
    const passage_line *next = p.centre + 1 < p.lines.count ? &p.lines.items[p.centre + 1] : NULL;
    if (next && next->d.form < FORM_MAKE && says(HEADING, next[-1].d.body)) {
        move_root(all, root, next, rules, (rule_match){0});
    }
    passage_free(&p);
}

void ranking_finish(candidates *all, rule_set *rules)
{
    if (!all->count) {
        return;
    }
    qsort(all->items, all->count, sizeof *all->items, likeliest_first);
    if (!look_for_fatal_warning(all, rules)) {
        if (all->items[0].score <= WEIGHT_TELLING_WRAPPER) {
            look_past_wrappers(all);
        }
        look_under_heading(all, rules);
        promote_explanation(all);
    }
    size_t kept = all->items[0].score > WEIGHT_HINT;
    while (kept && kept < MIN_OF(all->count, MOST_CAUSES) && all->items[kept].score >= WEIGHT_MESSAGE) {
        kept++;
    }
    all->count = kept;
}

void ranking_add_last_words(candidates *all, const log_text *log, int64_t last_line, bool is_sure)
{
    passage p = passage_read(log, log_text_size(log), is_sure ? LINES_BEFORE : 2, 0);
    pattern *complaint = pattern_new(slice_of(is_sure ? COMPLAINT : PLAIN_COMPLAINT), NULL);
    const passage_line *best = NULL;
    bool is_complaint = false;
    for (size_t i = 0; i < p.lines.count; i++) {
        const passage_line *line = &p.lines.items[i];
        is_complaint = is_complaint && line->d.form < FORM_STATUS;
        if (!is_complaint) {
            is_complaint = is_plain_text(line) && pattern_find(complaint, line->d.body, 0, NULL);
            best = is_complaint || is_sure ? line : NULL;
        }
    }
    if (best) {
        const mark end = {.line = last_line, .failure_offset = -1};
        candidate c = loose_candidate(candidate_of(all, &end, log, 0), best);
        c.score = is_complaint ? WEIGHT_LOOSE : WEIGHT_WRAPPER - 1;
        VEC_PUSH(all, c);
    }
    pattern_free(complaint);
    passage_free(&p);
}
