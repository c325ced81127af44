#include "core/timing/changes.h"

#include "core/checks/toolchain/compare.h"
#include "core/checks/toolchain/compiler_files.h"
#include "core/checks/toolchain/toolchain.h"
#include "core/run/catalog.h"
#include "core/run/environment.h"
#include "core/run/tapped.h"
#include "core/source/pin.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_COMMITS = 20, MOST_FROM_OTHER_FOLDERS = 20 };

static bool same(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

/* A variable that is gone was read only in the earlier run, and a new one only in the later. */
static void compare(changes *found, const run *const runs[2], change one)
{
    const bool is_variable = one.kind == CHANGE_VARIABLE;
    if (same(one.before, one.after) || (is_variable && environment_is_of_terminal(one.name))) {
        return;
    }

    change made = {one.kind, arena_strdup(&found->memory, one.name), arena_strdup(&found->memory, one.before),
                   arena_strdup(&found->memory, one.after)};
    const bool concerns[] = {environment_concerns(runs[0], one.name),
                             environment_concerns(runs[1], one.name)};
    if (is_variable && concerns[0] != concerns[1]) {
        /* One of the runs keeps it out of its report, perhaps because it is a token there. */
        const char **hidden = concerns[0] ? &made.after : &made.before;
        *hidden = environment_looks_secret(*hidden) ? SECRET_MARK : *hidden;
    }

    if (is_variable && !concerns[0] && !concerns[1]) {
        VEC_PUSH(&found->others, made);
    } else {
        VEC_PUSH(&found->list, made);
    }
}

/* A run lacks the tools that it did not use. A short one also ends before they are asked for their versions,
 * and the processor for its name. It then lacks packages too, and has only the path of a "path (version)". */
static bool was_not_probed(const variables *tools, const char *name, const char *own, const char *other)
{
    slice rest = slice_of(other);
    if (own) {
        return slice_take(&rest, own) && slice_starts(rest, " (");
    }
    const bool is_tool = !strchr(name, ':') && !text_mentions(name, "Shell architecture|Level Zero");
    return is_tool || !variables_get(tools, "CPU");
}

/* Frees both tables. */
static void compare_tables(changes *found, const run *const runs[2], change_kind kind, variables tables[2])
{
    found->is_unknown[kind] = tables[0].list.count == 0 || tables[1].list.count == 0;
    for (size_t side = 0; side < 2 && !found->is_unknown[kind]; side++) {
        for (size_t i = 0; i < tables[side].list.count; i++) {
            const named_value *item = &tables[side].list.items[i];
            const char *other = variables_get(&tables[1 - side], item->name);
            if (kind == CHANGE_TOOL && (was_not_probed(&tables[1 - side], item->name, other, item->value) ||
                                        was_not_probed(&tables[side], item->name, item->value, other))) {
                continue;
            }
            if (side == 0) {
                compare(found, runs, (change){kind, item->name, item->value, other});
            } else if (!other) {
                compare(found, runs, (change){kind, item->name, NULL, item->value});
            }
        }
    }
    variables_free(&tables[0]);
    variables_free(&tables[1]);
}

static void put(variables *table, const char *name, const char *value)
{
    if (value) {
        variables_set(table, slice_of(name), slice_of(value));
    }
}

static void describe_revision(const run *r, const source_pin *pin, variables *table)
{
    if (!pin->commit) {
        return;
    }
    put(table, "commit", pin->commit);
    put(table, "branch", pin->branch);

    enum { MOST_NAMES = 3 };
    buf text = {0};
    for (size_t i = 0; i < MIN_OF(pin->files.count, MOST_NAMES); i++) {
        buf_printf(&text, "%s%s", i ? ", " : "", pin->files.items[i].path);
    }
    if (pin->files.count > MOST_NAMES) {
        buf_printf(&text, " and %zu more", pin->files.count - MOST_NAMES);
    }

    /* The hash tells apart two different edits of the same files. */
    buf patch = {0};
    pin_add_patch(r, &patch);
    if (text.size && patch.size) {
        buf_printf(&text, " (patch %08" PRIx32 ")", (uint32_t)(slice_hash(buf_slice(&patch)) >> 32));
    } else if (!text.size && pin->dirty == PIN_UNKNOWN) {
        buf_puts(&text, "unknown");
    }
    put(table, "changed files", arena_take_buf(&table->memory, &text));
    buf_free(&patch);

    for (size_t i = 0; i < pin->modules.count; i++) {
        const pin_module *module = &pin->modules.items[i];
        const char *kind = module->is_clone ? "clone" : "submodule";
        put(table, arena_printf(&table->memory, "%s %s", kind, module->path), module->commit);
    }
}

void changes_find_setup(const run *before, const run *after, changes *found)
{
    const run *const runs[2] = {before, after};
    const bool both_tapped = tapped_environment(before, NULL) && tapped_environment(after, NULL);
    variables tools[2] = {0};
    variables env[2] = {0};
    for (size_t side = 0; side < 2; side++) {
        toolchain_versions(runs[side], &tools[side]);
        environment_of_run(runs[side], &env[side]);
        if (both_tapped) {
            tapped_environment(runs[side], &env[side]);
        }
    }

    compare_tables(found, runs, CHANGE_TOOL, tools);
    compare_tables(found, runs, CHANGE_VARIABLE, env);
}

void changes_find(const run *before, const run *after, changes *found)
{
    const run *const runs[2] = {before, after};
    source_pin pins[2] = {0};
    variables tables[CHANGE_KIND_COUNT][2] = {0};
    for (size_t side = 0; side < 2; side++) {
        pin_load(runs[side], &pins[side]);
        buf command = {0};
        meta_add_command(&runs[side]->meta, &command);
        put(&tables[CHANGE_COMMAND][side], "command", arena_take_buf(&found->memory, &command));
        put(&tables[CHANGE_COMMAND][side], "folder", runs[side]->meta.cwd);
        describe_revision(runs[side], &pins[side], &tables[CHANGE_REVISION][side]);
        toolchain_versions(runs[side], &tables[CHANGE_TOOL][side]);
        environment_of_run(runs[side], &tables[CHANGE_VARIABLE][side]);
    }

    for (size_t i = 0; i < tables[CHANGE_TOOL][0].list.count; i++) {
        const char *label = tables[CHANGE_TOOL][0].list.items[i].name;
        const char *files[2];
        if (compiler_files_differ(runs, label, files)) {
            put(&tables[CHANGE_TOOL][0], label, files[0]);
            put(&tables[CHANGE_TOOL][1], label, files[1]);
        }
    }
    for (change_kind kind = 0; kind < CHANGE_KIND_COUNT; kind++) {
        compare_tables(found, runs, kind, tables[kind]);
    }

    buf lines = {0};
    found->commit_count = UNKNOWN;
    if (pins[0].commit && same(pins[0].commit, pins[1].commit)) {
        found->commit_count = 0;
    } else if (pins[0].commit && pins[1].commit && pins[1].root) {
        found->commit_count =
            pin_add_commits(pins[1].root, pins[0].commit, pins[1].commit, MOST_COMMITS, &lines);
    }
    found->commits = arena_take_buf(&found->memory, &lines);
    pin_free(&pins[0]);
    pin_free(&pins[1]);
}

void changes_free(changes *found)
{
    VEC_FREE(&found->list);
    VEC_FREE(&found->others);
    arena_free(&found->memory);
    *found = (changes){0};
}

/* A run that failed early may not have learnt its source folder. */
static bool is_same_project(const run *a, const run *b)
{
    const bool both_know =
        (a->meta.source_dir || a->model.source_dir) && (b->meta.source_dir || b->model.source_dir);
    return same(run_source_dir(a), run_source_dir(b)) || (same(a->meta.cwd, b->meta.cwd) && !both_know);
}

/* A configure that succeeded says nothing of whether the same sources build. */
static bool went_as_far(const run *good, const run *r)
{
    size_t i = 0;
    while (good->meta.argv[i] && same(good->meta.argv[i], r->meta.argv[i])) {
        i++;
    }
    return good->meta.argv[i] == r->meta.argv[i] || good->model.phase >= MIN_OF(r->model.phase, PHASE_BUILD);
}

run *changes_last_good_run(const run *r)
{
    os_name_list dirs = r->dir ? catalog_list() : (os_name_list){0};
    run *found = NULL;

    /* Only its journal tells what a run from another folder built, and reading that takes time. */
    size_t from_other_folders = 0;
    for (size_t i = 0; i < dirs.count && !found; i++) {
        run *other = run_open(dirs.items[i], NULL);
        if (other && other->state == RUN_SUCCEEDED && meta_precedes(&other->meta, &r->meta) &&
            (same(other->meta.cwd, r->meta.cwd) || from_other_folders++ < MOST_FROM_OTHER_FOLDERS)) {
            other->is_outline = true;
            run_refresh(other);
            found = is_same_project(r, other) && went_as_far(other, r) ? other : NULL;
        }
        if (!found) {
            run_close(other);
        }
    }
    os_name_list_free(&dirs);
    return found;
}
