/* The inspector checks, pins, estimates and reports beside a build. It is no part of the build's
 * process tree, and nothing waits for it but the last lines that `run` prints. */
#ifndef CORE_INSPECT_INSPECTOR_H
#define CORE_INSPECT_INSPECTOR_H

#include <stdint.h>

/* The hidden command that starts it, which takes the run's folder. */
#define INSPECTOR_COMMAND "__inspector"

int32_t inspector_main(const char *dir);

#endif
