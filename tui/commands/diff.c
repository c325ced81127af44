/* `diff`. */
#include "tui/commands/commands.h"

#include "core/base/chars.h"
#include "core/run/catalog.h"
#include "core/timing/changes.h"
#include "core/timing/step_pairs.h"

enum {
    MOST_ROWS = 15,
    MOST_LONE_ROWS = 5,
    LONGEST_INLINE = 60,
    LONGEST_WORDS = 400,
    SMALLEST_CHANGE_MS = 100
};

static const char *const kind_names[CHANGE_KIND_COUNT] = {"command", "revision", "toolchain", "variables"};
static const char *const side_names[2] = {"before", "after"};

typedef struct {
    run *runs[2];
    changes found;
    step_pairs pairs;
} comparison;

/* The other variables follow those that are known to matter. */
static const change *change_at(const changes *found, size_t i)
{
    if (i < found->list.count) {
        return &found->list.items[i];
    }
    i -= found->list.count;
    return i < found->others.count ? &found->others.items[i] : NULL;
}

static const run_step *step_in(const comparison *c, const step_pair *pair, size_t side)
{
    return pair->steps[side] == NO_INDEX ? NULL : &c->runs[side]->model.steps.items[pair->steps[side]];
}

static int64_t time_in(const comparison *c, const step_pair *pair, size_t side)
{
    return step_in(c, pair, side) ? run_step_ms(c->runs[side], pair->steps[side]) : UNKNOWN;
}

static cJSON *changes_json(const comparison *c)
{
    cJSON *object = cJSON_CreateObject();
    for (size_t side = 0; side < 2; side++) {
        cJSON_AddItemToObject(object, side_names[side], status_outline(c->runs[side]));
    }
    for (change_kind kind = 0; kind < CHANGE_KIND_COUNT; kind++) {
        cJSON *list = c->found.is_unknown[kind] ? cJSON_CreateNull() : cJSON_CreateArray();
        cJSON_AddItemToObject(object, kind_names[kind], list);
        const change *one = NULL;
        for (size_t i = 0; (one = change_at(&c->found, i)) != NULL; i++) {
            if (one->kind == kind) {
                cJSON *item = cJSON_CreateObject();
                json_add_text(item, "name", one->name);
                json_add_text(item, "before", one->before);
                json_add_text(item, "after", one->after);
                cJSON_AddItemToArray(list, item);
            }
        }
    }

    json_add_count(object, "commit_count", c->found.commit_count);
    add_json_lines(object, "commits", c->found.commits);
    return object;
}

/* The steps are printed in batches, inside the object's last brace. */
static int32_t print_json(const comparison *c)
{
    buf out = {0};
    json_print(changes_json(c), &out);
    buf_set_size(&out, out.size - 1);
    buf_puts(&out, ",\"steps\":[");

    for (size_t i = 0; i < c->pairs.count; i++) {
        const step_pair *pair = &c->pairs.items[i];
        const run_step *steps[2] = {step_in(c, pair, 0), step_in(c, pair, 1)};
        cJSON *item = cJSON_CreateObject();
        json_add_text(item, "output", pair->name);
        json_add_count(item, "before_ms", time_in(c, pair, 0));
        json_add_count(item, "after_ms", time_in(c, pair, 1));
        json_add_text(item, "before_state", steps[0] ? step_state_name(steps[0]->state) : NULL);
        json_add_text(item, "after_state", steps[1] ? step_state_name(steps[1]->state) : NULL);
        const command_change command = command_change_of(c->runs, pair);
        cJSON *changed = command == STEP_COMMAND_UNKNOWN ? cJSON_CreateNull()
                                                         : cJSON_CreateBool(command == STEP_COMMAND_CHANGED);
        cJSON_AddItemToObject(item, "command_changed", changed);

        buf_puts(&out, i ? ",\n" : "\n");
        json_print(item, &out);
        if (!print_batch(&out)) {
            return BAD_USAGE;
        }
    }
    buf_puts(&out, "\n]}\n");
    return print_text(&out);
}

/* Lists the entries of `list` that `other` lacks. */
static void add_missing(buf *out, char mark, const char *list, const char *other, char separator)
{
    const char *others = temp_printf("%c%s%c", separator, other, separator);
    for (slice rest = slice_of(list); rest.size;) {
        const slice entry = slice_split(&rest, separator);
        if (entry.size &&
            !strstr(others, temp_printf("%c%.*s%c", separator, (int)entry.size, entry.data, separator))) {
            add_line(out, "    %c %.*s", mark, (int)entry.size, entry.data);
        }
    }
}

/* What separates the folders of a list such as PATH; zero for any other value. */
static char separator_of(const change *one)
{
    if (one->kind != CHANGE_VARIABLE || !one->before || !one->after) {
        return 0;
    }
    if (strchr(one->before, ';') || strchr(one->after, ';')) {
        return ';';
    }
    return one->before[0] == '/' && one->after[0] == '/' && strchr(one->after, ':') ? ':' : 0;
}

static const char *value_text(change_kind kind, const char *value)
{
    if (value) {
        return value[0] ? value : "(empty)";
    }
    if (kind == CHANGE_VARIABLE) {
        return "(not set)";
    }
    return kind == CHANGE_TOOL ? "(not seen)" : "(none)";
}

static void add_change(buf *out, const change *one)
{
    const char *before = value_text(one->kind, one->before);
    const char *after = value_text(one->kind, one->after);
    if (strlen(before) + strlen(after) <= LONGEST_INLINE) {
        add_line(out, "  %s: %s -> %s", one->name, before, after);
        return;
    }

    add_line(out, "  %s:", one->name);
    const char separator = separator_of(one);
    const size_t start = out->size;
    if (separator) {
        add_missing(out, '-', before, after, separator);
        add_missing(out, '+', after, before, separator);
    }
    /* A list may differ only in its order. */
    if (out->size == start) {
        add_line(out, "    - %s", before);
        add_line(out, "    + %s", after);
    }
}

static void add_commits(buf *out, const changes *found)
{
    int64_t listed = 0;
    if (found->commit_count > 0) {
        add_line(out, "  %s:", temp_count((uint64_t)found->commit_count, "new commit"));
    }
    for (slice rest = slice_of(found->commits); rest.size; listed++) {
        const slice line = slice_split(&rest, '\n');
        add_line(out, "    %.*s", (int)line.size, line.data);
    }
    if (found->commit_count > listed) {
        add_line(out, "    and %" PRId64 " more", found->commit_count - listed);
    }
}

static void add_kind(buf *out, const changes *found, change_kind kind)
{
    buf lines = {0};
    const change *one = NULL;
    for (size_t i = 0; (one = change_at(found, i)) != NULL; i++) {
        if (one->kind == kind) {
            add_change(&lines, one);
        }
    }
    if (kind == CHANGE_REVISION) {
        add_commits(&lines, found);
    }

    if (found->is_unknown[kind]) {
        add_line(out, "%s: not known for both runs", kind_names[kind]);
    } else {
        add_line(out, "%s:%s", kind_names[kind], lines.size ? "" : " the same");
    }
    buf_puts(out, temp_take(&lines));
}

static void add_step_commands(buf *out, const comparison *c)
{
    command_changes found = command_changes_find(c->runs, &c->pairs);
    if (found.changed) {
        add_line(out, "steps' commands: %zu of %zu changed, for example %s", found.changed, found.known,
                 found.example);
    } else {
        add_line(out, "steps' commands: %s", found.known ? "the same" : "none is known for both runs");
    }
    for (size_t side = 0; side < 2; side++) {
        const slice words = utf8_head(buf_slice(&found.words[side]), LONGEST_WORDS);
        if (words.size) {
            const bool is_cut = words.size < found.words[side].size;
            add_line(out, "  %c %.*s%s", side ? '+' : '-', (int)words.size, words.data, is_cut ? " ..." : "");
        }
    }
    command_changes_free(&found);
}

static void add_row(buf *out, const comparison *c, const step_pair *pair)
{
    buf notes = {0};
    for (size_t side = 0; side < 2; side++) {
        const run_step *step = step_in(c, pair, side);
        if (step && step->state != STEP_SUCCEEDED) {
            buf_printf(&notes, " (%s: %s)", side_names[side], step_state_name(step->state));
        }
    }

    const int64_t size_ms = llabs(pair->change_ms);
    const char *sign = pair->change_ms < 0 ? "-" : "+";
    const char *delta =
        temp_printf("%s%s", size_ms >= SMALLEST_CHANGE_MS ? sign : "", format_duration(size_ms).text);
    add_line(out, "  %8s %8s %9s  %s%s", format_duration(time_in(c, pair, 0)).text,
             format_duration(time_in(c, pair, 1)).text, delta, pair->name, temp_take(&notes));
}

/* Lists the largest changes among the steps that ran in just these runs, and those that failed. */
static void add_steps(buf *out, const comparison *c, bool before, bool after)
{
    const size_t most = before && after ? MOST_ROWS : MOST_LONE_ROWS;
    buf rows = {0};
    size_t count = 0;
    size_t shown = 0;
    int64_t totals[2] = {0, 0};
    for (size_t i = 0; i < c->pairs.count; i++) {
        const step_pair *pair = &c->pairs.items[i];
        const run_step *steps[2] = {step_in(c, pair, 0), step_in(c, pair, 1)};
        if ((steps[0] != NULL) != before || (steps[1] != NULL) != after) {
            continue;
        }

        const bool failed =
            (steps[0] && steps[0]->state == STEP_FAILED) || (steps[1] && steps[1]->state == STEP_FAILED);
        const bool is_notable = before != after || llabs(pair->change_ms) >= SMALLEST_CHANGE_MS;
        count++;
        if ((is_notable && shown < most) || (failed && shown < 2 * most)) {
            add_row(&rows, c, pair);
            shown++;
        }
        for (size_t side = 0; side < 2; side++) {
            totals[side] += MIN_OF(MAX_OF(time_in(c, pair, side), 0), INT32_MAX);
        }
    }

    if (count && before && after) {
        add_line(out, "steps in both runs: %zu, taking %s -> %s in all", count,
                 format_duration(totals[0]).text, format_duration(totals[1]).text);
    } else if (count) {
        add_line(out, "steps only %s: %zu, taking %s in all", side_names[after], count,
                 format_duration(totals[after]).text);
    }
    if (shown) {
        add_line(out, "  %8s %8s %9s  %s", "before", "after", "change", "output");
        buf_puts(out, temp_take(&rows));
    }
    if (count && !shown) {
        add_line(out, "  none differs by %s or more", format_duration(SMALLEST_CHANGE_MS).text);
    } else if (count > shown) {
        add_line(out, "  and %zu more, which --json lists", count - shown);
    }
}

static int32_t print_words(const comparison *c)
{
    buf out = {0};
    for (size_t side = 0; side < 2; side++) {
        add_line(&out, "%-6s  %s  %s", side_names[side], c->runs[side]->meta.id,
                 verdict_summary(c->runs[side]));
    }

    buf_putc(&out, '\n');
    for (change_kind kind = 0; kind < CHANGE_KIND_COUNT; kind++) {
        add_kind(&out, &c->found, kind);
    }
    add_step_commands(&out, c);
    buf_puts(&out, c->pairs.count ? "\n" : "\nsteps: none in either run\n");
    add_steps(&out, c, true, true);
    add_steps(&out, c, true, false);
    add_steps(&out, c, false, true);
    return print_text(&out);
}

static void suggest_latest_two(void)
{
    os_name_list dirs = catalog_list();
    const char *here = temp_keep(os_current_dir());
    const char *ids[2] = {NULL, NULL};
    for (size_t i = 0, count = 0; i < dirs.count && count < 2; i++) {
        run *r = run_open(dirs.items[i], NULL);
        if (r && strcmp(r->meta.cwd, here) == 0) {
            ids[count++] = path_base(slice_of(dirs.items[i])).data;
        }
        run_close(r);
    }
    if (ids[1]) {
        say("for the latest two from this folder: buildsitter diff %s %s", ids[1], ids[0]);
    }
    os_name_list_free(&dirs);
}

int32_t command_diff(const arguments *given)
{
    if (!given->other_run) {
        say("diff takes two runs, the earlier first; `buildsitter runs` lists them");
        suggest_latest_two();
        return BAD_USAGE;
    }

    comparison c = {.runs = {open_named_run(given->run)}};
    c.runs[1] = c.runs[0] ? open_named_run(given->other_run) : NULL;
    int32_t status = BAD_USAGE;
    if (c.runs[1]) {
        changes_find(c.runs[0], c.runs[1], &c.found);
        c.pairs = step_pairs_find(c.runs[0], c.runs[1]);
        status = given->options[OPTION_JSON] ? print_json(&c) : print_words(&c);
    }

    VEC_FREE(&c.pairs);
    changes_free(&c.found);
    run_close(c.runs[0]);
    run_close(c.runs[1]);
    return status;
}
