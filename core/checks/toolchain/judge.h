/* Turns a snapshot into findings. Nothing here touches the machine. docs/checks.md lists the checks. */
#ifndef CORE_CHECKS_TOOLCHAIN_JUDGE_H
#define CORE_CHECKS_TOOLCHAIN_JUDGE_H

#include "core/checks/toolchain/snapshot.h"
#include "core/checks/toolchain/toolchain.h"

typedef struct {
    const snapshot *s;
    toolchain_report *report;
    arena *memory;
    bool cache_is_settled; /* no configure is yet to change it */
    /* Whether the build may still choose other compilers, or set up the Intel SDKs, by itself. */
    bool compilers_may_change;
    bool sdks_may_change;
    bool shell_is_moot; /* the build was configured in an environment that was not seen */
} judge;

void judge_all(const snapshot *s, toolchain_report *report);

/* The parts of that. */
void judge_architecture(judge *j);
void judge_compilers(judge *j);
void judge_windows(judge *j);
void judge_level_zero(judge *j);
void judge_oneapi(judge *j);
void judge_general(judge *j);
void judge_versions(judge *j);

/* Only a warning or an error stays provisional. */
void judge_add(judge *j, finding found);
/* For a probe that failed or ran out of time; `what` is as in "gcc". False for any other. */
bool judge_probe(judge *j, finding found, const probe_result *probe, const char *what);
/* Whether the compiler depends on the variables of a Visual Studio shell. */
bool judge_uses_msvc_shell(const judge *j);
/* Whether PyTorch's build is yet to set up MSVC by itself. */
bool judge_pytorch_finds_msvc(const judge *j);
/* What declares a cross-build, or NULL. */
const char *judge_cross(const judge *j);
/* "gcc 12.2.0" */
const char *judge_compiler_name(const judge *j, const compiler_facts *c);

/* fix.c: lines to paste into the user's shell. */
/* A NULL value unsets it. */
const char *fix_set(const judge *j, const char *name, const char *value);
const char *fix_prepend(const judge *j, const char *name, const char *dir);
const char *fix_msvc_shell(const judge *j, machine target);
const char *fix_oneapi(const judge *j);
const char *fix_discard_cache(const judge *j);
/* A Python package that brings a tool. */
const char *fix_install(const judge *j, const char *package);
/* For evidence: why a batch file does nothing for PowerShell. Empty for another shell; else it starts a line.
 */
const char *fix_powershell_trap(const judge *j, const char *script);

#endif
