#include "core/checks/programs/seen.h"

#include "core/base/path.h"
#include "core/checks/toolchain/compare.h"
#include "core/platform/process_details.h"
#include "core/run/journal.h"
#include "core/text/text.h"
#include "core/tools/command_line.h"
#include "core/tools/tool.h"

/* Steps that come faster are skipped: they are much alike. */
enum { MOST_COMMANDS_A_POLL = 200, LONGEST_COMMAND = 256 * 1024, MOST_SEEN = 200 };
enum { MOST_KNOWN_PROCESSES = 4096 };

used_kind used_kind_of(const char *program)
{
    static const char *const names[USED_KINDS] = {[USED_CMAKE] = "cmake cmake3",
                                                  [USED_MESON] = "meson meson.py",
                                                  [USED_NINJA] = "ninja ninja-build",
                                                  [USED_MAKE] = "make gmake gnumake mingw32-make",
                                                  [USED_CARGO] = "cargo",
                                                  [USED_RUSTC] = "rustc"};
    const slice name = path_program(slice_of(program));
    for (used_kind kind = USED_CMAKE; kind < USED_KINDS; kind++) {
        if (words_include(names[kind], name)) {
            return kind;
        }
    }
    return use_is_compiler(program) ? USED_COMPILER : USED_NOTHING;
}

/* Where a command was seen. */
typedef struct {
    seen_programs *seen;
    const char *dir;
    const char *file;
    bool is_executed;
} origin_of_command;

/* A configure asks many tools that it then does not use. */
static bool only_asks(const char *const *argv)
{
    for (const char *const *word = argv + 1; *word; word++) {
        if (text_has_any(slice_of(*word), "sanitycheck|sanity_check_for_") ||
            words_include("-dM -Wl,--version --print-search-dirs -print-search-dirs", slice_of(*word))) {
            return true;
        }
    }
    return argv[1] && words_include("--version -version -v -vV --help", slice_of(argv[1])) && !argv[2];
}

static void take_use(void *context, const program_use *use)
{
    const origin_of_command *from = context;
    seen_programs *seen = from->seen;
    const used_kind kind = use->argv ? used_kind_of(use->name) : USED_NOTHING;
    const source_kind compiles = kind == USED_COMPILER ? use_source_kind(use->argv) : SOURCE_NONE;
    if (!kind || only_asks(use->argv) || use_is_unknown(use->name) || use->need == NEED_MAYBE) {
        return;
    }

    const uint64_t key = (slice_hash(slice_of(use->name)) * 31 + slice_hash(slice_of(from->file))) * 31 +
                         (uint64_t)compiles * 2 + from->is_executed;
    const uint32_t known = map_get(&seen->index_of_key, key);
    if (known != NO_INDEX) {
        seen->list.items[known].count++;
    } else if (seen->list.count < MOST_SEEN) {
        arena *memory = &seen->memory;
        const seen_program added = {.use = {arena_strdup(memory, use->name),
                                            join_path(memory, from->dir, use->dir[0] ? use->dir : "."),
                                            arena_strdup(memory, use->search), use->need, .argv = NULL},
                                    .kind = kind,
                                    .compiles = compiles,
                                    .flags = use_choosing_flags(memory, use->argv),
                                    .file = arena_strdup(memory, from->file),
                                    .count = 1,
                                    .is_executed = from->is_executed};
        map_put(&seen->index_of_key, key, (uint32_t)seen->list.count);
        VEC_PUSH(&seen->list, added);
        seen->revision++;
    }
}

static void take_argv(origin_of_command from, const char *const *argv)
{
    /* A tool that is a script shows as its interpreter. */
    const slice first = slice_of(argv[0]);
    if ((tool_has(first, TRAIT_INTERPRETER) || tool_is(first, TOOL_SH)) &&
        path_folder(slice_of(argv[1])).size) {
        argv++;
        from.file = NULL;
    }
    if (argv[0]) {
        take_use(&from, &(program_use){.name = argv[0], .dir = "", .need = NEED_REQUIRED, .argv = argv});
    }
}

/* `arguments` each end in NUL. The process is asked for its file, if it still runs. */
static void take_process(seen_programs *seen, os_pid pid, slice arguments, const char *dir)
{
    arena memory = {0};
    buf file = {0};
    os_process_program(pid, &file);

    take_argv((origin_of_command){seen, dir, file.size ? file.data : NULL, true},
              command_of_arguments(&memory, arguments));
    buf_free(&file);
    arena_free(&memory);
}

static void read_processes(seen_programs *seen, const run *r)
{
    buf arguments = {0};
    buf dir = {0};
    uint32_t compiler_depth = NO_INDEX;
    for (size_t i = 0; i < r->processes.count; i++) {
        const run_process *process = &r->processes.items[i];
        /* What a compiler starts is a part of it, as icpx's clang is. */
        if (process->depth > compiler_depth) {
            continue;
        }
        const bool compiles = use_is_compiler(process->name) || used_kind_of(process->name) == USED_RUSTC;
        compiler_depth = compiles ? process->depth : NO_INDEX;

        /* A process that has become another program has a new command. */
        const uint64_t key = slice_hash(slice_of(process->command)) + (uint64_t)process->pid;
        os_process now;
        if (map_get(&seen->known_processes, key) != NO_INDEX || !os_process_find(process->pid, &now) ||
            now.birth != process->birth) {
            continue;
        }
        if (seen->known_processes.count > MOST_KNOWN_PROCESSES) {
            map_free(&seen->known_processes);
        }
        map_put(&seen->known_processes, key, 0);

        buf_clear(&arguments);
        buf_clear(&dir);
        os_process_arguments(process->pid, &arguments);
        os_process_dir(process->pid, &dir);
        take_process(seen, process->pid, buf_slice(&arguments), dir.size ? dir.data : USE_UNKNOWN);
    }
    buf_free(&arguments);
    buf_free(&dir);
}

static void take_step(seen_programs *seen, const run *r, const event *e)
{
    const log_source store = {.file = r->stores[e->store], .size = (uint64_t)e->offset + (uint64_t)e->size};
    buf raw = {0};
    buf command = {0};
    text_add_utf8(&command, source_read(&store, (uint64_t)e->offset, LONGEST_COMMAND, &raw), r->name_charset);

    /* A nested build has a folder of its own, which the command alone does not tell. */
    const char *dir = run_build_dir(r) ? run_build_dir(r) : r->meta.cwd;
    origin_of_command from = {seen, r->model.jobs.count > 1 ? USE_UNKNOWN : dir,
                              .is_executed = e->store != STORE_OUTPUT};
    find_program_uses(buf_slice(&command), slice_of(""),
                      &(use_sink){.take = take_use, .context = &from, .windows = os_is_windows()});
    buf_free(&command);
    buf_free(&raw);
}

/* An outline has no steps, so their events are read here. */
static void read_journal(seen_programs *seen, const run *r)
{
    buf record = {0};
    size_t commands = 0;
    if (!seen->journal_offset && r->journal_offset) {
        seen->journal_offset = journal_first_record(r->journal_file);
    }

    while (seen->journal_offset && seen->journal_offset < r->journal_offset &&
           journal_read(r->journal_file, &seen->journal_offset, &record)) {
        event e;
        for (slice rest = buf_slice(&record); event_decode(&rest, &e);) {
            if (e.type == EVENT_GROUP && e.job < r->model.jobs.count && e.job >= seen->graph_jobs) {
                seen->graph_jobs = e.job + 1;
                seen->revision++;
            } else if (e.type == EVENT_STEP_COMMAND && e.store < STORE_COUNT &&
                       commands++ < MOST_COMMANDS_A_POLL) {
                take_step(seen, r, &e);
            }
        }
    }
    buf_free(&record);
}

void seen_update(seen_programs *seen, const run *r)
{
    if (seen->revision == 0) {
        seen->revision++;
        take_argv((origin_of_command){seen, r->meta.cwd, NULL, true}, r->meta.argv);
    }

    /* The tap sees even a ninja that ends at once. */
    for (; seen->jobs_read < r->model.jobs.count; seen->jobs_read++) {
        const run_job *job = &r->model.jobs.items[seen->jobs_read];
        if (job->parent == NO_INDEX && job->arguments.size) {
            take_process(seen, job->ended ? 0 : job->pid, job->arguments, USE_UNKNOWN);
        }
    }
    read_journal(seen, r);
    read_processes(seen, r);
}

void seen_free(seen_programs *seen)
{
    arena_free(&seen->memory);
    VEC_FREE(&seen->list);
    map_free(&seen->index_of_key);
    map_free(&seen->known_processes);
}
