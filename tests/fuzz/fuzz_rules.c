/* A user's rule file. */
#include "core/diagnose/rules.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    rule_set rules = {0};
    buf error = {0};
    const slice text = {(const char *)data, size};
    if (rules_parse(&rules, "rules.yaml", text, true, &error) == (error.size > 0)) {
        abort();
    }
    rules_index(&rules);
    rules_match(&rules, text, RULES_ALL);
    rules_free(&rules);
    buf_free(&error);
    return 0;
}
