/* A run as a Chrome trace, which Perfetto and chrome://tracing open. */
#ifndef CORE_TIMING_TRACE_H
#define CORE_TIMING_TRACE_H

#include "core/run/run.h"

/* Takes a piece of the trace. False stops the rest. */
typedef bool trace_sink(void *context, slice text);

/* False if the sink refused a piece. */
bool trace_write(const run *r, trace_sink *sink, void *context);

#endif
