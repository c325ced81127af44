#include "core/checks/toolchain/toolchain.h"

#include "core/checks/toolchain/gather.h"
#include "core/checks/toolchain/judge.h"

bool toolchain_is_profile(const char *name, buf *error)
{
    if (profile_named(name) == PROFILE_COUNT) {
        buf_printf(error, "--profile %s: the profiles are native, xpu and triton", name);
        return false;
    }
    return true;
}

profile_id examine_snapshot(snapshot *s, prober *p, toolchain_report *report)
{
    gather_all(s, p);
    judge_all(s, report);
    snapshot_free(s);
    return s->profile;
}

void toolchain_examine(const check_request *request, toolchain_report *report)
{
    char *cwd = os_current_dir();
    prober p = {.may_ask = !request->cut, .may_compile = !request->cut && request->compiles_probes};
    snapshot s = {.env = request->env,
                  .launched = request->env,
                  .cut = request->cut,
                  .shell = request->shell,
                  .cwd = cwd,
                  .given_profile = request->profile,
                  .given_source_dir = request->source_dir,
                  .given_build_dir = request->build_dir};
    examine_snapshot(&s, &p, report);
    prober_free(&p);
    free(cwd);
}

snapshot snapshot_of_launch(const run_meta *meta, const variables *env)
{
    snapshot s = {.env = env,
                  .launched = env,
                  .shell = os_is_windows() ? SHELL_CMD : SHELL_POSIX,
                  .argv = meta->argv,
                  .cwd = meta->cwd,
                  .given_profile = meta->profile,
                  .given_source_dir = meta->source_dir,
                  .given_build_dir = meta->build_dir,
                  .started_wall_ms = meta->started_wall_ms};
    shell_named(meta->shell, &s.shell);
    return s;
}

void toolchain_check_launch(const run_meta *meta, findings *found)
{
    variables env = {0};
    toolchain_report report = {0};
    prober p = {0};
    os_environment(&env);
    snapshot s = snapshot_of_launch(meta, &env);
    /* Nothing has been written by a build that has not started. */
    s.started_wall_ms = INT64_MAX;
    examine_snapshot(&s, &p, &report);

    *found = report.found;
    cJSON_Delete(report.facts);
    prober_free(&p);
    variables_free(&env);
}

cJSON *toolchain_report_to_json(const toolchain_report *report)
{
    cJSON *document = cJSON_Duplicate(report->facts, true);
    findings_to_json(&report->found, document);
    return document;
}

void toolchain_versions(const run *r, variables *versions)
{
    const cJSON *stored = json_get(r->documents[DOCUMENT_TOOLCHAIN].json, "versions");
    for (const cJSON *item = stored ? stored->child : NULL; item; item = item->next) {
        if (item->string && cJSON_IsString(item)) {
            variables_set(versions, slice_of(item->string), slice_of(item->valuestring));
        }
    }
}

void toolchain_add_party(buf *out, const cJSON *row)
{
    const char *arch = json_text(row, "architecture");
    buf_printf(out, "%-13s %-6s ", slice_of(json_text(row, "party")).data, arch ? arch : "?");
}

void toolchain_report_free(toolchain_report *report)
{
    findings_free(&report->found);
    cJSON_Delete(report->facts);
}
