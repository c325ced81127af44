#include "tui/commands/commands.h"

/* PLACEHOLDER */
#pragma GCC diagnostic ignored "-Wunused-parameter"

int32_t command_report(const arguments *given)
{
    return BAD_USAGE;
}
