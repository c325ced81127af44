#include "core/diagnose/diagnose.h"

/* PLACEHOLDER */
#pragma GCC diagnostic ignored "-Wunused-parameter"

diagnoser *diagnoser_new(bool with_warnings, buf *error)
{
    return mem_alloc(1, 1);
}
void diagnoser_free(diagnoser *reader)
{
    free(reader);
}
bool diagnoser_read(diagnoser *reader, const run *r)
{
    return false;
}
void diagnoser_conclude(diagnoser *reader, const run *r, diagnosis *found)
{
}
void diagnose_run(const run *r, diagnosis *found, buf *error)
{
}
void diagnosis_free(diagnosis *found)
{
}
