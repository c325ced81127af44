#include "core/checks/checks.h"

#include "core/checks/audit/audit.h"
#include "core/checks/forecast/forecast.h"

static bool examine_toolchain(const check_request *request, toolchain_report *report, buf *error)
{
    (void)error;
    toolchain_examine(request, report);
    return true;
}

static bool examine_wheel(const check_request *request, toolchain_report *report, buf *error)
{
    return !request->wheel ||
           audit_wheel(request->wheel, request->env, request->shell, &report->found, error);
}

static bool examine_build_dir(const check_request *request, toolchain_report *report, buf *error)
{
    return !request->build_dir || forecast_folder(request->build_dir, request->shell, &report->found, error);
}

const check_kind check_kinds[] = {
    {examine_toolchain, &toolchain_watcher, .is_slow = true},
    {examine_wheel, &audit_watcher, .is_slow = false},
    {examine_build_dir, &forecast_watcher, .is_slow = false},
};

static bool examine_kinds(bool slow, const check_request *request, toolchain_report *report, buf *error)
{
    for (size_t i = 0; i < CHECK_KIND_COUNT; i++) {
        if (check_kinds[i].is_slow == slow && !check_kinds[i].examine(request, report, error)) {
            return false;
        }
    }
    return true;
}

bool checks_examine(const check_request *request, toolchain_report *report, buf *error)
{
    toolchain_report quick = {0};
    const bool is_readable =
        examine_kinds(false, request, &quick, error) && examine_kinds(true, request, report, error);

    for (size_t i = 0; i < quick.found.list.count; i++) {
        findings_add(&report->found, quick.found.list.items[i]);
    }
    toolchain_report_free(&quick);
    return is_readable;
}
