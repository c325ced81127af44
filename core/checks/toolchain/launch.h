/* What the checks before a build and those beside it share. */
#ifndef CORE_CHECKS_TOOLCHAIN_LAUNCH_H
#define CORE_CHECKS_TOOLCHAIN_LAUNCH_H

#include "core/checks/toolchain/probe.h"
#include "core/checks/toolchain/toolchain.h"

/* The given facts of a build that was started with `env`. */
snapshot snapshot_of_launch(const run_meta *meta, const variables *env);
/* Gathers the rest, judges it and frees it. */
profile_id examine_snapshot(snapshot *s, prober *p, toolchain_report *report);

#endif
