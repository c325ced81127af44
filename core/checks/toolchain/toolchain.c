#include "core/checks/toolchain/toolchain.h"

#include "core/checks/toolchain/gather.h"
#include "core/checks/toolchain/judge.h"
#include "core/checks/toolchain/launch.h"

bool toolchain_is_profile(const char *name, buf *error)
{
    for (profile_id profile = 0; profile < PROFILE_COUNT; profile++) {
        if (slice_is(slice_of(name), profile_name(profile))) {
            return true;
        }
    }
    buf_printf(error, "--profile %s: the profiles are native, xpu and triton", name);
    return false;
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

    for (size_t i = 0; i < report.found.list.count; i++) {
        findings_add(found, report.found.list.items[i]);
    }
    toolchain_report_free(&report);
    prober_free(&p);
    variables_free(&env);
}

cJSON *toolchain_report_to_json(const toolchain_report *report)
{
    cJSON *document = cJSON_CreateObject();
    findings_to_json(&report->found, document);
    json_add_text(document, "profile", report->profile);
    json_add_text(document, "basis", report->basis);

    cJSON *parties = cJSON_AddArrayToObject(document, "architectures");
    for (size_t i = 0; i < report->parties.count; i++) {
        const toolchain_party *party = &report->parties.items[i];
        cJSON *row = cJSON_CreateObject();
        json_add_text(row, "party", party->name);
        json_add_text(row, "architecture", party->arch ? machine_name(party->arch) : NULL);
        json_add_text(row, "detail", party->detail);
        cJSON_AddBoolToObject(row, "counts", party->counts);
        cJSON_AddBoolToObject(row, "odd", party->odd);
        cJSON_AddItemToArray(parties, row);
    }

    cJSON *versions = cJSON_AddObjectToObject(document, "versions");
    for (size_t i = 0; i < report->versions.list.count; i++) {
        json_add_text(versions, report->versions.list.items[i].name, report->versions.list.items[i].value);
    }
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

void toolchain_report_of_run(const run *r, toolchain_report *report)
{
    const cJSON *document = r->documents[DOCUMENT_TOOLCHAIN].json;
    if (!document) {
        return;
    }
    report->profile = slice_of(json_text(document, "profile")).data;
    report->basis = slice_of(json_text(document, "basis")).data;

    for (const cJSON *row = json_first(json_get(document, "architectures")); row; row = row->next) {
        const slice arch = slice_of(json_text(row, "architecture"));
        const bool is_other = slice_is(arch, machine_name(MACHINE_OTHER));
        const toolchain_party party = {
            slice_of(json_text(row, "party")).data, slice_of(json_text(row, "detail")).data,
            is_other ? MACHINE_OTHER : machine_named(arch), json_flag(row, "counts"), json_flag(row, "odd")};
        VEC_PUSH(&report->parties, party);
    }
}

void toolchain_report_free(toolchain_report *report)
{
    findings_free(&report->found);
    variables_free(&report->versions);
    VEC_FREE(&report->parties);
    arena_free(&report->memory);
}
