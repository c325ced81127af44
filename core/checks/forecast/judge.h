/* Turns a survey into findings: one for each kind of excess, naming the worst step. */
#ifndef CORE_CHECKS_FORECAST_JUDGE_H
#define CORE_CHECKS_FORECAST_JUDGE_H

#include "core/checks/forecast/survey.h"
#include "core/run/findings.h"
#include "core/text/shell.h"
#include "core/tools/invocation.h"

typedef struct {
    const invocation *call; /* of the ninja that builds there; NULL if none is known */
    bool provisional;       /* the manifest may still be regenerated */
    shell_kind shell;
} forecast_setting;

/* Reads ninja's log, to leave out the steps that have succeeded as they are. */
void forecast_judge(const survey *s, const forecast_setting *setting, findings *found);

#endif
