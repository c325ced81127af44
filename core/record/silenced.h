/* Limits the files that take what running compilers meant for the null device. */
#ifndef CORE_RECORD_SILENCED_H
#define CORE_RECORD_SILENCED_H

#include "core/run/run.h"

void silenced_limit(const run *r);

#endif
