#include "core/checks/programs/collector.h"

#include "core/base/chars.h"
#include "core/base/path.h"
#include "core/checks/toolchain/gather.h"
#include "core/tools/tool.h"

enum { MOST_PROGRAMS = 20 * 1000, LONGEST_SCRIPT = 16 * 1024 * 1024 };

/* Whatever its folder, its case and its ".exe". */
static uint64_t name_key(const char *path)
{
    const slice name = path_program(slice_of(path));
    uint64_t key = 0;
    for (size_t i = 0; i < name.size; i++) {
        key = key * 1000003 + (uint8_t)(name.data[i] | (ascii_is_letter(name.data[i]) ? 0x20 : 0));
    }
    return key;
}

void collector_add_output(collector *c, const char *path)
{
    map_put(&c->result->made_names, name_key(path), 0);
}

static bool has_word(const char *const *argv, const char *needles)
{
    for (; *argv; argv++) {
        if (text_mentions(path_base(slice_of(*argv)).data, needles)) {
            return true;
        }
    }
    return false;
}

/* Also notes the names of the files that the command itself says it writes. */
static uint32_t effects_of(collector *c, const char *const *argv, const tool_info *tool)
{
    const slice name = path_program(slice_of(argv[0]));
    const bool is_cmake_tool = tool->id == TOOL_CMAKE && slice_is(slice_of(argv[1]), "-E");
    const bool copies = is_cmake_tool || words_include("cp mv ln chmod install xcopy curl wget", name);
    for (size_t i = 1; argv[i]; i++) {
        if (copies || strcmp(argv[i - 1], "-o") == 0) {
            collector_add_output(c, argv[i]);
        }
    }

    if ((tool->traits & (TRAIT_COMPILER | TRAIT_LINKER | TRAIT_RSP_GNU | TRAIT_RSP_WINDOWS)) ||
        slice_has(name, "ranlib") || words_include("sleep touch mkdir rm cat sed chmod", name) ||
        (is_cmake_tool && !has_word(argv, "tar|copy_directory|symlink|rename"))) {
        return 0;
    }
    if (words_include("pip pip3 pipx uv npm cargo rustup go conda mamba micromamba apt-get gem", name) ||
        (tool->id == TOOL_PYTHON && has_word(argv, "pip|setup.py"))) {
        return EFFECT_WRITES | (has_word(argv, "install|sync") ? EFFECT_INSTALLS | EFFECT_PACKAGES : 0);
    }

    const bool installs = words_include("curl wget tar unzip git rsync", name) ||
                          has_word(argv, "install|download|fetch|extract|bootstrap|venv");
    return EFFECT_WRITES | (installs ? EFFECT_INSTALLS : 0);
}

static uint32_t find_program(collector *c, const program_use *use, source_kind compiles)
{
    needed_programs *n = c->result;
    buf_clear(&c->key);
    buf_printf(&c->key, "%s\n%s\n%s\n%s\n%d %d", use->name,
               path_is_absolute(slice_of(use->name)) ? "" : use->dir, slice_of(use->search).data,
               slice_of(use->compiler).data, use->need, compiles);
    const uint64_t key = slice_hash(buf_slice(&c->key));
    if (map_get(&c->program_of_key, key) == NO_INDEX && n->list.count < MOST_PROGRAMS) {
        arena *memory = &n->memory;
        const needed_program added = {.use = {arena_strdup(memory, use->name), arena_strdup(memory, use->dir),
                                              arena_strdup(memory, use->search), use->need, NULL,
                                              arena_strdup(memory, use->compiler),
                                              arena_strdup(memory, use->option)},
                                      .compiles = compiles,
                                      .flags = use->argv ? use_choosing_flags(memory, use->argv) : NULL};
        map_put(&c->program_of_key, key, (uint32_t)n->list.count);
        VEC_PUSH(&n->list, added);
    }
    return map_get(&c->program_of_key, key);
}

static void take_use(void *context, const program_use *use)
{
    collector *c = context;
    collected_step *step = &c->steps.items[c->step];
    const tool_info *tool = tool_find(slice_of(use->name));
    const bool compiles = use->argv && ((tool->traits & TRAIT_COMPILER) || use_is_compiler(use->name));
    const uint32_t program = find_program(c, use, compiles ? use_source_kind(use->argv) : SOURCE_NONE);
    if (program != NO_INDEX) {
        VEC_PUSH(&c->uses, ((step_use){program, step->effects}));
        step->use_count++;
    }

    if (use->argv) {
        step->effects |= effects_of(c, use->argv, tool);
    }
    for (size_t i = 1; compiles && !c->result->has_sycl && use->argv[i]; i++) {
        c->result->has_sycl = slice_starts(slice_of(use->argv[i]), "-fsycl");
    }
}

static bool read_file(void *context, const char *path, buf *text)
{
    const collector *c = context;
    char *full = path_join(c->dir, path);
    const bool is_read = !os_is_remote(full) && disk_add_text(full, LONGEST_SCRIPT, text);
    free(full);
    return is_read;
}

static collected_step *step_at(collector *c, uint32_t step)
{
    while (c->steps.count <= step) {
        VEC_PUSH(&c->steps, (collected_step){0});
    }
    return &c->steps.items[step];
}

void collector_add_command(collector *c, uint32_t step, slice command, slice response)
{
    if (step_at(c, step)->use_count == 0) {
        step_at(c, step)->first_use = (uint32_t)c->uses.count;
    }
    c->step = step;
    find_program_uses(command, response,
                      &(use_sink){take_use, read_file, c, os_is_windows(), c->is_for_make});
}

void collector_add_step(collector *c, uint32_t step, const char *name, step_outlook outlook,
                        const index_list *dependencies)
{
    needed_programs *n = c->result;
    const uint32_t number = (uint32_t)n->will_run.count;
    uint32_t before = 0;
    VEC_PUSH(&n->first_dependency, (uint32_t)n->dependencies.count);
    for (size_t i = 0; i < dependencies->count; i++) {
        const collected_step *other = step_at(c, dependencies->items[i]);
        if (other->number) {
            before |= other->effects;
            VEC_PUSH(&n->dependencies, other->number - 1);
        }
    }

    collected_step *added = step_at(c, step);
    for (uint32_t i = 0; i < added->use_count; i++) {
        const step_use use = c->uses.items[added->first_use + i];
        needed_program *program = &n->list.items[use.program];
        program->step_count++;
        if (outlook == STEP_WILL_RUN && !program->step) {
            program->step = arena_strdup(&n->memory, name);
            program->step_number = number;
            program->effects_before = before | use.effects_before;
            VEC_PUSH(&n->order, use.program);
        }
    }

    added->effects = outlook == STEP_IS_IDLE ? before : before | added->effects;
    added->number = number + 1;
    VEC_PUSH(&n->will_run, outlook != STEP_IS_IDLE);
    n->steps_to_run += outlook != STEP_IS_IDLE;
}

void collector_end(collector *c, bool is_read)
{
    needed_programs *n = c->result;
    VEC_PUSH(&n->first_dependency, (uint32_t)n->dependencies.count);
    n->dir = arena_strdup(&n->memory, c->dir);
    if (!is_read) {
        needed_free(n);
    }

    VEC_FREE(&c->steps);
    VEC_FREE(&c->uses);
    map_free(&c->program_of_key);
    buf_free(&c->key);
}

void needed_free(needed_programs *n)
{
    arena_free(&n->memory);
    VEC_FREE(&n->list);
    VEC_FREE(&n->order);
    map_free(&n->made_names);
    VEC_FREE(&n->first_dependency);
    VEC_FREE(&n->dependencies);
    VEC_FREE(&n->will_run);
    *n = (needed_programs){0};
}

bool needed_is_made(const needed_programs *n, const char *program)
{
    return map_get(&n->made_names, name_key(program)) != NO_INDEX;
}

/* A step comes after its dependencies, so one pass backwards finds them all. */
uint32_t needed_steps_before(const needed_programs *n, const needed_program *program)
{
    bool *is_before = mem_alloc(n->will_run.count, sizeof *is_before);
    uint32_t count = 0;
    for (uint32_t step = program->step_number + 1; step-- > 0;) {
        if (is_before[step] || step == program->step_number) {
            count += is_before[step] && n->will_run.items[step];
            for (uint32_t i = n->first_dependency.items[step]; i < n->first_dependency.items[step + 1]; i++) {
                is_before[n->dependencies.items[i]] = true;
            }
        }
    }
    free(is_before);
    return count;
}
