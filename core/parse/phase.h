/* The parts of a build. Stored runs hold these numbers. */
#ifndef CORE_PARSE_PHASE_H
#define CORE_PARSE_PHASE_H

typedef enum {
    PHASE_NONE,
    PHASE_CONFIGURE,
    PHASE_BUILD,
    PHASE_INSTALL,
    PHASE_PACKAGE,
    PHASE_COUNT
} run_phase;

#endif
