/* Fills in a snapshot. */
#ifndef CORE_CHECKS_TOOLCHAIN_GATHER_H
#define CORE_CHECKS_TOOLCHAIN_GATHER_H

#include "core/checks/toolchain/disk.h"
#include "core/checks/toolchain/probe.h"
#include "core/checks/toolchain/toolchain.h"

/* The given facts of a build that was started with `env`. */
snapshot snapshot_of_launch(const run_meta *meta, const variables *env);
/* Gathers the rest, judges it and frees it. */
profile_id examine_snapshot(snapshot *s, prober *p, toolchain_report *report);

/* `s` has its given facts, and is otherwise zeroed. It must not outlive the prober. */
void gather_all(snapshot *s, prober *p);

/* The parts of that, in order. */
void gather_command(snapshot *s);
void gather_project(snapshot *s);
void gather_cache(snapshot *s);
void find_python(snapshot *s);
profile_id choose_profile(snapshot *s);
void gather_windows(snapshot *s, prober *p);
void gather_compilers(snapshot *s, prober *p);
void gather_python(snapshot *s, prober *p);
void gather_oneapi(snapshot *s, prober *p);
void gather_level_zero(snapshot *s, prober *p);

/* Whether the files show a Triton without Intel's backend. */
bool python_has_other_triton(snapshot *s);

/* What a probe printed; empty unless it passed. */
slice probe_answer(probe_result result);
/* Asks a tool that was found for its version. A version manager chooses by `dir`, which may be NULL. */
void gather_version(snapshot *s, prober *p, tool_facts *tool, const char *dir);

/* All that a compiler's name, folder and options tell. `text` may have a launcher and options. */
compiler_facts compiler_named(snapshot *s, const char *origin, const char *text);
/* Takes in any flag that sets the target. */
void compiler_add_flags(snapshot *s, compiler_facts *c, const char *origin, const char *flags);
/* Its full path, its options and the flag that sets its target, then `more`. Both lists end in NULL. */
const char *const *compiler_command(snapshot *s, const compiler_facts *c, const char *const *more);
/* From a folder such as bin\Hostx86\x64. False for one that is not MSVC's. */
bool msvc_folder_machines(slice folder, machine *host, machine *target);
/* From the start of a triple such as i686-w64-mingw32. */
machine machine_of_triple(slice triple);

#endif
