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

void ranking_finish(candidates *all)
{
    if (!all->count) {
        return;
    }
    qsort(all->items, all->count, sizeof *all->items, likeliest_first);
    if (all->items[0].score <= WEIGHT_TELLING_WRAPPER) {
        look_past_wrappers(all);
    }
    promote_explanation(all);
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
