/* Fills in a snapshot. */
#ifndef CORE_CHECKS_TOOLCHAIN_GATHER_H
#define CORE_CHECKS_TOOLCHAIN_GATHER_H

#include "core/checks/toolchain/snapshot.h"
#include "core/checks/toolchain/toolchain.h"
#include "core/platform/platform.h"

typedef enum { MAY_RUN_NOTHING, MAY_ASK, MAY_COMPILE } probe_limit;

/* probe.c: runs tools and remembers their answers. A zeroed one runs nothing. */
typedef struct {
    probe_limit allowed;
    bool (*gives_up)(void *context); /* may be NULL */
    void *context;
    bool left_undone;          /* set whenever something was not run, or was given up */
    const char *scratch_error; /* why no temporary folder could be made */
    const char *processor;     /* its model, which is slow to learn */
    /* So that they never affect a build, probes have a folder, processes and an sccache port of their own. */
    const char *mark; /* names these; NULL until something is run */
    char *dir;        /* NULL if it could not be made */
    os_group *processes;
    int32_t sccache_port;
    uint32_t started;
    arena memory;
    map known;
    VEC(probe_result) results;
} prober;

typedef struct {
    const char *const *argv; /* starts with a full path */
    const char *source;      /* to be written as `file` first; NULL for a mere question */
    const char *file;
    const char *dir; /* NULL for a temporary folder, which all that compiles must have */
} probe_request;

/* The result lasts as long as the prober. */
probe_result probe_run(prober *p, const variables *env, probe_request request);
/* Removes the probes' folder, unless they left a server running: the build may have begun to use that. */
void prober_tidy(prober *p);
/* Also ends such a server, so it is called only when the build is over. */
void prober_free(prober *p);

/* disk.c: looks at files. What is on a network, or on the machine of a saved environment, is unknown
 * and is never touched. A NULL folder holds nothing. */
/* Whether the folder has any of the names, which "|" separates. With none, whether it exists. */
fact disk_has(snapshot *s, const char *dir, const char *names);
fact fact_either(fact a, fact b);
/* As disk_glob, in a folder that can be seen. */
const char *const *disk_list(snapshot *s, const char *dir, const char *pattern);
/* Finds a program as the shell would. */
tool_facts disk_find_program(snapshot *s, const char *program);
/* The same, but for a shim of pyenv's it gives the program that the shim would start, if files tell. */
tool_facts disk_find_tool(snapshot *s, const char *program);

/* These are for the project and its build folder, which are here even if the environment is not. */
/* The full paths that match, sorted and ending in NULL. Each component of the pattern may have one star. One
 * without a star is taken to exist. */
const char *const *disk_glob(arena *memory, const char *dir, const char *pattern);
bool disk_is_here(const char *dir, const char *name);
/* Without links. A path on a network stays as it is. */
const char *disk_real_path(arena *memory, const char *path);
/* Whether two paths lead to one place, through whatever links, drives or mounts. */
bool disk_is_same(const char *a, const char *b);
bool disk_is_written_in_run(const snapshot *s, const char *path);
/* Appends a regular file, in UTF-8 if it was in UTF-16. */
bool disk_add_text(const char *path, size_t limit, buf *text);
/* Empty if it is no regular file or is over 16 MiB. */
slice disk_text(arena *memory, const char *dir, const char *name);
slice disk_read(snapshot *s, const char *dir, const char *name);
/* The program of a script's "#!" line, behind env too. NULL if there is none. */
const char *disk_interpreter(arena *memory, const char *path);
machine disk_machine(const char *path);

/* Gathers the rest, judges it and frees it. `s` has its given facts, and is otherwise zeroed. */
profile_id examine_snapshot(snapshot *s, prober *p, toolchain_report *report);

/* The parts of the gathering, in order. */
/* It reads only `argv` and `cwd`, so other code may call it on a snapshot that has no variables. */
void gather_command(snapshot *s);
void gather_project(snapshot *s);
void gather_cache(snapshot *s);
/* `mark` is a file that only the first configure writes, or NULL. */
void gather_first_configure(snapshot *s, const char *mark);
void gather_tree(snapshot *s);
void gather_asked(snapshot *s);
/* gather_meant.c: needs the shell's compilers too. */
void gather_meant(snapshot *s);
void find_python(snapshot *s);
profile_id choose_profile(snapshot *s);
void gather_windows(snapshot *s, prober *p);
void gather_compilers(snapshot *s, prober *p);
void gather_python(snapshot *s, prober *p);
void gather_oneapi(snapshot *s, prober *p);
void gather_triton(snapshot *s, prober *p);
void gather_level_zero(snapshot *s, prober *p);
void gather_lost(snapshot *s);

/* Really including the header would take seconds. */
#define SYCL_PROBE_SOURCE "#if !__has_include(<sycl/sycl.hpp>)\n#error no sycl/sycl.hpp\n#endif\n"

/* Looks for ocloc where the SYCL compiler at `compiler` would, which may be NULL. One that only the
 * compiler's folder gives is run only if that `is_trusted`. */
void gather_ocloc(snapshot *s, prober *p, const char *compiler, bool is_trusted);
/* Looks for dpclang++ under this name, and for its SYCL. */
void gather_dpclang(snapshot *s, prober *p, const char *program);
/* Builds a tiny library as Triton would, against `library` and the SDK in `root`, which may be NULL. It is
 * not run if it would prove nothing. */
probe_result triton_probe(snapshot *s, prober *p, const char *root, const char *library, const char *source);
/* NULL if the variable is not set. */
const char *below_variable(snapshot *s, const char *name, const char *inside);

/* Parts of gather_command and of gather_cache. */
void gather_request(snapshot *s);
void gather_meson(snapshot *s, const char *dir);
/* The value of "-Xvalue", "-X value", "--name=value" or "--name value". */
const char *option_value(const char *const *word, const char *option);

/* Whether the files show a Triton without Intel's backend. */
bool python_has_other_triton(snapshot *s);

/* What a probe printed; empty unless it passed. */
slice probe_answer(probe_result result);
/* Asks a tool that was found for its version. A version manager chooses by `dir`, which may be NULL. */
void gather_version(snapshot *s, prober *p, tool_facts *tool, const char *dir);

/* All that a compiler's name, folder and options tell. `text` may have a launcher and options. */
compiler_facts compiler_named(snapshot *s, const char *origin, const char *text);
/* Asks one that was found for its version and its target. */
void compiler_ask(snapshot *s, prober *p, compiler_facts *c);
/* The same, and it compiles a tiny file. */
void compiler_examine(snapshot *s, prober *p, compiler_facts *c, language_id language);
/* Takes in any flag that sets the target. */
void compiler_add_flags(snapshot *s, compiler_facts *c, const char *origin, const char *flags);
/* From a folder such as bin\Hostx86\x64. False for one that is not MSVC's. */
bool msvc_folder_machines(slice folder, machine *host, machine *target);
/* From the start of a triple such as i686-w64-mingw32. */
machine machine_of_triple(slice triple);

#endif
