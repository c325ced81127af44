/* CMake's makefiles. Makefile2 says which targets need which, and each target has a build.make. */
#include "core/checks/programs/collector.h"

#include "core/base/path.h"
#include "core/checks/toolchain/gather.h"
#include "core/graph/makefile.h"

enum { MOST_BYTES = 256 * 1024 * 1024, DEEPEST_TARGET = 256 };

#define VISITING (NO_INDEX - 1)

typedef struct {
    collector collector;
    makefile targets;
    map last_rule;          /* by target */
    index_list rule_before; /* of each rule: the one before it with the same target */
    map step_of_target;     /* the one that stands for all of it */
    uint32_t steps;
    size_t spent_bytes;
} make_reader;

/* The other variables of a recipe are flags and file lists, which name no program. */
static void add_recipe_line(make_reader *r, uint32_t step, slice line, slice cmake)
{
    buf command = {0};
    for (line = text_without("\t@+", line, "\r"); line.size;) {
        if (slice_take(&line, "$(CMAKE_COMMAND)")) {
            buf_add(&command, cmake);
        } else {
            buf_putc(&command, line.data[0]);
            line = slice_from(line, slice_starts(line, "$$") ? 2 : 1);
        }
    }

    if (command.size && command.data[0] != '-') {
        collector_add_command(&r->collector, step, buf_slice(&command), slice_of(""));
    }
    buf_free(&command);
}

/* These run only when they are asked for by name. */
static bool is_helper_rule(slice target)
{
    return slice_ends(target, ".i") || slice_ends(target, ".s") ||
           words_include("clean depend build codegen", path_base(target));
}

/* Time stamps are not compared, so a step surely runs only if its file is missing. */
static void read_rule(make_reader *r, slice head, slice *text, slice cmake, index_list *steps)
{
    buf name = {0};
    const size_t colon = slice_find(head, slice_of(": "));
    slice target = colon == SLICE_NOT_FOUND ? text_without("", head, ":\r") : slice_head(head, colon);
    makefile_take_word(&target, &name);

    const uint32_t step = r->steps++;
    const bool is_helper = is_helper_rule(buf_slice(&name));
    while (slice_starts(*text, "\t")) {
        const slice line = slice_split(text, '\n');
        if (!is_helper) {
            add_recipe_line(r, step, line, cmake);
        }
    }

    if (!is_helper) {
        const bool exists = disk_is_here(r->collector.dir, buf_text(&name));
        collector_add_output(&r->collector, buf_text(&name));
        collector_add_step(&r->collector, step, buf_text(&name), exists ? STEP_IS_IDLE : STEP_WILL_RUN,
                           steps);
        /* The order within a target is not read, so each step is taken to follow the one before. */
        steps->count = 0;
        VEC_PUSH(steps, step);
    }
    buf_free(&name);
}

/* `steps` holds those that come first, and gets the last one. */
static void read_build_file(make_reader *r, slice folder, index_list *steps)
{
    buf path = {0};
    buf content = {0};
    buf_printf(&path, "%s/%.*sbuild.make", r->collector.dir, (int)folder.size, folder.data);
    disk_add_text(buf_text(&path), MOST_BYTES - MIN_OF(r->spent_bytes, MOST_BYTES), &content);
    r->spent_bytes += content.size;

    slice cmake = slice_of("cmake");
    for (slice text = buf_slice(&content); text.size;) {
        slice line = slice_split(&text, '\n');
        if (slice_take(&line, "CMAKE_COMMAND = ")) {
            cmake = slice_trim(line);
        } else if (slice_starts(text, "\t") && slice_has(line, ":")) {
            read_rule(r, line, &text, cmake, steps);
        }
    }
    buf_free(&content);
    buf_free(&path);
}

/* Gives the step that ends the target, or NO_INDEX. */
static uint32_t add_target(make_reader *r, slice target, uint32_t depth)
{
    const uint64_t key = slice_hash(target);
    const uint32_t known = map_get(&r->step_of_target, key);
    if (known != NO_INDEX || depth == DEEPEST_TARGET) {
        return known == VISITING ? NO_INDEX : known;
    }
    map_put(&r->step_of_target, key, VISITING);

    index_list steps = {0};
    for (uint32_t rule = map_get(&r->last_rule, key); rule != NO_INDEX; rule = r->rule_before.items[rule]) {
        for (slice names = slice_of(r->targets.rules.items[rule].prerequisites); names.size;) {
            const uint32_t step = add_target(r, slice_split(&names, '\n'), depth + 1);
            if (step != NO_INDEX) {
                VEC_PUSH(&steps, step);
            }
        }
    }

    /* A target's "rule" has a recipe that makes its "all". */
    if (slice_ends(target, ".dir/rule")) {
        const slice folder = path_folder(target);
        const char *all = arena_printf(&r->targets.memory, "%.*sall", (int)folder.size, folder.data);
        const uint32_t step = add_target(r, slice_of(all), depth + 1);
        if (step != NO_INDEX) {
            VEC_PUSH(&steps, step);
        }
    } else if (slice_ends(target, ".dir/all")) {
        read_build_file(r, path_folder(target), &steps);
    }

    const uint32_t end = r->steps++;
    collector_add_step(&r->collector, end, "", STEP_IS_IDLE, &steps);
    map_put(&r->step_of_target, key, end);
    VEC_FREE(&steps);
    return end;
}

static void add_asked_targets(make_reader *r, const char *const *argv)
{
    bool has_target = false;
    for (size_t i = 1; argv[0] && argv[i]; i++) {
        const bool is_value = words_include("-C -f --directory --file", slice_of(argv[i - 1])) ||
                              argv[i][strspn(argv[i], "0123456789.")] == '\0';
        if (argv[i][0] != '-' && !is_value && !strchr(argv[i], '=')) {
            has_target = true;
            add_target(r, slice_of(slice_starts(slice_of(argv[i]), "install") ? "all" : argv[i]), 0);
        }
    }
    if (!has_target) {
        add_target(r, slice_of("all"), 0);
    }
}

void needed_read_make(needed_programs *n, const char *dir, const char *const *argv)
{
    make_reader r = {.collector = {.result = n, .dir = dir, .is_for_make = true}};
    const bool is_read = makefile_read(&r.targets, dir, "CMakeFiles/Makefile2");
    for (uint32_t i = 0; i < r.targets.rules.count; i++) {
        const uint64_t key = slice_hash(slice_of(r.targets.rules.items[i].target));
        VEC_PUSH(&r.rule_before, map_get(&r.last_rule, key));
        map_put(&r.last_rule, key, i);
    }
    add_asked_targets(&r, argv);
    n->is_regenerated = true;

    collector_end(&r.collector, is_read);
    makefile_free(&r.targets);
    map_free(&r.last_rule);
    VEC_FREE(&r.rule_before);
    map_free(&r.step_of_target);
}
