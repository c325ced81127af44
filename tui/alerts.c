#include "tui/alerts.h"

/* PLACEHOLDER */
#pragma GCC diagnostic ignored "-Wunused-parameter"

void alerts_update(alerts *told, const run *r, os_file terminal)
{
}
void alerts_end(alerts *told, os_file terminal)
{
}
