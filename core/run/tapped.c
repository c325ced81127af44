#include "core/run/tapped.h"

/* PLACEHOLDER */
#pragma GCC diagnostic ignored "-Wunused-parameter"

void tapped_discarded(const run *r, discarded_failures *found)
{
}
void tapped_discarded_free(discarded_failures *found)
{
}
uint64_t tapped_environment(const run *r, variables *env)
{
    return 0;
}
