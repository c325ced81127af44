#include "core/checks/checks.h"

#include "core/checks/audit/audit.h"
#include "core/checks/forecast/forecast.h"

/* The slow ones come last. */
const check_kind check_kinds[] = {
    {audit_wheel, &audit_watcher, .is_slow = false},
    {forecast_folder, &forecast_watcher, .is_slow = false},
    {toolchain_examine, &toolchain_watcher, .is_slow = true},
};

bool checks_examine(const check_request *request, toolchain_report *report, buf *error)
{
    toolchain_report quick = {0};
    bool is_readable = true;
    for (size_t i = 0; i < CHECK_KIND_COUNT && is_readable; i++) {
        is_readable = check_kinds[i].examine(request, check_kinds[i].is_slow ? report : &quick, error);
    }

    for (size_t i = 0; i < quick.found.list.count; i++) {
        findings_add(&report->found, quick.found.list.items[i]);
    }
    toolchain_report_free(&quick);
    return is_readable;
}
