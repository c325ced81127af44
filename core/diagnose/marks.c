#include "core/diagnose/marks.h"

enum { MOST_MARKS = 4096, LATEST_KEPT = 512, BEST_KEPT = 1024, LONGEST_TEXT = 4000, HIGHEST_SCORE = 200 };

/* A compiler goes on after an error, as do the steps beside it. Others stop within a few lines. */
static bool is_recent(const mark_list *marks, const mark *m)
{
    const bool is_hard = m->weight >= WEIGHT_TOOL;
    return marks->clock.serial == m->clock.serial &&
           marks->clock.parallel - m->clock.parallel <= (m->form == FORM_LOCATED ? 40
                                                         : is_hard               ? 10
                                                                                 : 3) &&
           marks->clock.lines - m->clock.lines <= (m->form == FORM_LOCATED ? 2000
                                                   : is_hard               ? 150
                                                                           : 30);
}

int32_t marks_score(const mark_list *marks, const mark *m)
{
    enum { AFTER_FAILURE = 35, PASSED_ERROR = 45, RECOVERED_ERROR = 55, OTHER = 10 };
    const bool is_hard = m->weight >= WEIGHT_TOOL;
    if (m->standing == STANDING_FATAL || m->weight == WEIGHT_HINT) {
        return m->standing == STANDING_MOVED ? 0 : m->weight;
    }
    /* What a script says after its build has failed is seldom the reason. */
    if (m->standing == STANDING_OPEN && is_recent(marks, m)) {
        return marks->has_failed ? MAX_OF(m->weight - AFTER_FAILURE, OTHER) : m->weight;
    }
    if (m->standing == STANDING_OPEN || m->standing == STANDING_PASSED) {
        return is_hard ? PASSED_ERROR : m->match.rule && m->weight > WEIGHT_SYMPTOM ? OTHER + 5 : OTHER;
    }
    if (m->standing == STANDING_RECOVERED) {
        return m->line < marks->step_failed_line ? OTHER : is_hard ? RECOVERED_ERROR : m->weight / 3;
    }
    return m->standing == STANDING_MOVED ? 0 : 2;
}

static int32_t worth(const mark_list *marks, const mark *m)
{
    const rule *r = m->match.rule;
    const bool may_return = r && (r->has_always || r->explains.source) && m->standing != STANDING_MOVED;
    return may_return ? WEIGHT_SYMPTOM : marks_score(marks, m);
}

static void thin_out(mark_list *marks)
{
    size_t quotas[HIGHEST_SCORE] = {0};
    const size_t older = marks->list.count - LATEST_KEPT;
    for (size_t i = 0; i < older; i++) {
        quotas[worth(marks, &marks->list.items[i])]++;
    }
    /* No one score takes all the room. */
    for (size_t score = HIGHEST_SCORE, room = BEST_KEPT; score-- > 0; room -= quotas[score]) {
        quotas[score] = score ? MIN_OF(quotas[score], room / 2) : 0;
    }
    size_t kept = 0;
    map_free(&marks->by_hash);
    for (size_t i = 0; i < marks->list.count; i++) {
        const mark m = marks->list.items[i];
        size_t *quota = &quotas[worth(marks, &m)];
        if (m.standing != STANDING_MOVED && (i >= older || *quota)) {
            *quota -= i < older;
            map_put(&marks->by_hash, m.hash, (uint32_t)kept);
            marks->list.items[kept++] = m;
        } else {
            free(m.text);
        }
    }
    marks->list.count = kept;
    marks->settled = marks->recovered = 0;
}

mark *marks_find(const mark_list *marks, uint64_t hash)
{
    const uint32_t index = map_get(&marks->by_hash, hash);
    return index == NO_INDEX ? NULL : &marks->list.items[index];
}

mark *marks_add(mark_list *marks, mark fresh, slice text)
{
    mark *known = marks_find(marks, fresh.hash);
    if (known) {
        known->count += fresh.count;
        if (known->standing == STANDING_FATAL || known->weight == WEIGHT_HINT ||
            (known->standing == STANDING_OPEN && fresh.standing == STANDING_OPEN &&
             is_recent(marks, known))) {
            return known;
        }
        fresh.count = known->count;
        known->standing = STANDING_MOVED;
    }
    if (marks->list.items && marks->list.count == MOST_MARKS) {
        thin_out(marks);
    }
    fresh.count = MAX_OF(fresh.count, 1);
    fresh.text = slice_copy(slice_head(text, LONGEST_TEXT));
    fresh.clock = marks->clock;
    map_put(&marks->by_hash, fresh.hash, (uint32_t)marks->list.count);
    VEC_PUSH(&marks->list, fresh);
    return &marks->list.items[marks->list.count - 1];
}

void marks_fail(mark_list *marks, int64_t line, int64_t failure_offset)
{
    for (; marks->settled < marks->list.count; marks->settled++) {
        mark *m = &marks->list.items[marks->settled];
        if (m->standing == STANDING_OPEN) {
            m->standing = is_recent(marks, m) ? STANDING_FATAL : STANDING_PASSED;
        }
        m->failure_offset =
            m->failure_offset < 0 && m->standing == STANDING_FATAL ? failure_offset : m->failure_offset;
    }
    marks->has_failed = true;
    marks->failed_line = line;
    marks->progress_since_failure = 0;
}

void marks_survive(mark_list *marks, bool is_final)
{
    const bool recovers = is_final || !marks->is_draining;
    for (size_t i = recovers ? marks->recovered : marks->settled; i < marks->list.count; i++) {
        standing *known = &marks->list.items[i].standing;
        *known = *known == STANDING_OPEN || (recovers && *known == STANDING_PASSED) ? STANDING_SURVIVED
                 : recovers && *known == STANDING_FATAL                             ? STANDING_RECOVERED
                                                                                    : *known;
    }
    marks->settled = marks->list.count;
    if (recovers) {
        marks->recovered = marks->list.count;
        marks->has_failed = marks->is_draining = marks->is_over = false;
    }
}

void marks_progress(mark_list *marks, line_form form)
{
    enum { PROOF_OF_LIFE = 25, PROOF_OF_NEW_LIFE = 60, SERIAL_WORTH = 5 };
    marks->clock.serial += form != FORM_PERCENT;
    marks->clock.parallel++;
    /* After a tool has given up, only the steps of another build prove anything. */
    if (marks->has_failed && !marks->is_draining && !(marks->is_over && form == FORM_PROGRESS) &&
        (marks->progress_since_failure += form == FORM_PROGRESS ? SERIAL_WORTH : 1) >
            (marks->is_over ? PROOF_OF_NEW_LIFE : PROOF_OF_LIFE)) {
        marks_survive(marks, false);
    }
}

/* With no tool to say that it failed, a log is a failure's if it ends on an error. The vaguer that is, the
 * fewer lines may follow it. */
static bool is_last_word(const mark_list *marks, const mark *m)
{
    if (m->standing != STANDING_OPEN || m->line <= marks->completed_line || m->weight == WEIGHT_HINT ||
        !is_recent(marks, m)) {
        return false;
    }
    const int64_t lines = marks->clock.lines - m->clock.lines;
    if (m->form == FORM_LOCATED || m->form == FORM_EXCEPTION) {
        return true;
    }
    return marks->clock.parallel == m->clock.parallel && lines <= (m->weight >= WEIGHT_TOOL ? 30
                                                                   : marks->completed_line  ? 1
                                                                                            : 8);
}

bool marks_show_failure(const mark_list *marks)
{
    bool shows = marks->is_lost ||
                 (marks->has_failed && (marks->is_draining || marks->completed_line < marks->failed_line));
    for (size_t i = marks->settled; !shows && i < marks->list.count; i++) {
        shows = is_last_word(marks, &marks->list.items[i]);
    }
    return shows;
}

mark_list marks_copy(const mark_list *marks)
{
    mark_list copy = *marks;
    copy.list.items = NULL;
    copy.list.count = copy.list.capacity = 0;
    copy.by_hash = (map){0};
    for (uint32_t i = 0; i < marks->list.count; i++) {
        mark m = marks->list.items[i];
        m.text = mem_strdup(m.text);
        map_put(&copy.by_hash, m.hash, i);
        VEC_PUSH(&copy.list, m);
    }
    return copy;
}

void marks_free(mark_list *marks)
{
    for (size_t i = 0; i < marks->list.count; i++) {
        free(marks->list.items[i].text);
    }
    VEC_FREE(&marks->list);
    map_free(&marks->by_hash);
}
