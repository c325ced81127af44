/* The same bytes as a log, as a command, and as each file that gives a project's or a package's version. */
#include "core/checks/python/python.h"
#include "core/checks/toolchain/project_version.h"
#include "core/report/versions/log_versions.h"
#include "core/tools/command_line.h"
#include "tests/fuzz/fuzz.h"

static bool is_any(const void *context, const char *name)
{
    (void)context, (void)name;
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const files[] = {"pyproject.toml", "setup.py",    "setup.cfg",    "Cargo.toml",
                                        "CMakeLists.txt", "meson.build", "configure.ac", "a-1.egg-info"};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        fuzz_file(files[i], data, size);
    }
    slice text = {(const char *)data, size};
    log_versions found = {0};
    log_versions_read(&found, text, size % 2 ? "app" : NULL);
    if (!found.name != !found.version) {
        abort();
    }

    const char *const folders[] = {fuzz_dir(), NULL};
    packages_installed(folders, is_any, NULL, &found.packages);

    run r = {.meta.cwd = fuzz_dir()};
    r.meta.argv = command_split(&r.memory, slice_split(&text, '\n'));
    cJSON *document = cJSON_CreateObject();
    if (r.meta.argv[0]) {
        project_version_to_json(&r, fuzz_dir(), document);
    }
    cJSON_Delete(document);
    arena_free(&r.memory);
    log_versions_free(&found);
    return 0;
}
