#include "core/run/environment.h"

#include "core/base/secret_names.h"

void environment_publish(run *r)
{
    variables env = {0};
    buf safe = {0};
    cJSON *document = cJSON_CreateObject();
    cJSON_AddBoolToObject(document, "windows", os_is_windows());

    cJSON *stored = cJSON_AddObjectToObject(document, "variables");
    os_environment(&env);
    for (size_t i = 0; i < env.list.count; i++) {
        const slice name = slice_of(env.list.items[i].name);
        const slice value = slice_of(env.list.items[i].value);
        buf_clear(&safe);
        if (secret_is_name(name) && !secret_is_switch(value)) {
            buf_puts(&safe, SECRET_MARK);
        } else {
            redact_secrets(&safe, value);
        }
        json_add_text(stored, name.data, buf_text(&safe));
    }

    /* A report that is made elsewhere must know which names to hide. */
    variables_free(&env);
    os_identity(&env);
    cJSON *identity = cJSON_AddObjectToObject(document, "identity");
    for (size_t i = 0; i < env.list.count; i++) {
        json_add_text(identity, env.list.items[i].name, env.list.items[i].value);
    }

    run_publish(r, DOCUMENT_VARIABLES, document);
    buf_free(&safe);
    variables_free(&env);
}

bool environment_of_run(const run *r, variables *env)
{
    const cJSON *document = r->documents[DOCUMENT_VARIABLES].json;
    const cJSON *stored = json_get(document, "variables");
    env->ignores_case = json_flag(document, "windows");
    for (const cJSON *item = stored ? stored->child : NULL; item; item = item->next) {
        variables_set(env, slice_of(item->string), slice_of(cJSON_GetStringValue(item)));
    }
    return stored != NULL;
}

bool environment_matters(const char *name)
{
    static const char names[] =
        "PATH CC CXX FC LD AR CL _CL_ LINK LIB LIBPATH INCLUDE CPATH DEBUG MAX_JOBS Platform "
        "LD_LIBRARY_PATH LIBRARY_PATH PKG_CONFIG_PATH PYTHONPATH VIRTUAL_ENV CONDA_PREFIX "
        "DISTUTILS_USE_SDK BLAS ATEN_THREADING INSTALL_TEST PIP_NO_BUILD_ISOLATION "
        "PIP_CONSTRAINT CONFIG_SITE MKLROOT REL_WITH_DEB_INFO VCToolsVersion WindowsSDKVersion";
    static const char *const starts[] = {
        "USE_",    "BUILD_",      "CMAKE_",  "TORCH_",   "PYTORCH_",  "TRITON_", "XPU_",
        "SYCL_",   "LEVEL_ZERO_", "ONEAPI_", "CMPLR_",   "CCL_",      "CUDA",    "VSCMD_ARG_",
        "CCACHE_", "SCCACHE_",    "DISTCC_", "SKBUILD_", "_GLIBCXX_", "ZE_",     "IGC_",
        "LLVM_",   "CUDNN_",      "ROCM_",   "MKL_",     "ONNX_"};

    const slice given = slice_of(name);
    bool matters =
        words_include(names, given) || slice_ends(given, "FLAGS") || slice_ends(given, "INCLUDE_PATH");
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        matters |= slice_starts(given, starts[i]);
    }
    return matters;
}
