/* Prints as JSON what the tap noted of the run in a folder. */
#include "core/run/tapped.h"

#include <stdio.h>

static void add_failure(cJSON *list, const discarded_failure *failure)
{
    cJSON *item = cJSON_CreateObject();
    cJSON *argv = cJSON_AddArrayToObject(item, "argv");
    for (size_t i = 0; failure->argv[i]; i++) {
        cJSON_AddItemToArray(argv, cJSON_CreateString(failure->argv[i]));
    }
    cJSON_AddStringToObject(item, "dir", failure->dir);
    cJSON_AddStringToObject(item, "output", failure->output);
    cJSON_AddNumberToObject(item, "exit_code", (double)failure->exit_code);
    cJSON_AddNumberToObject(item, "time_ms", (double)failure->time_ms);
    cJSON_AddItemToArray(list, item);
}

int main(int argc, char **argv)
{
    run *r = argc == 2 ? run_open(argv[1], NULL) : NULL;
    if (!r) {
        return 2;
    }
    variables env = {0};
    discarded_failures failures = {0};
    cJSON *root = cJSON_CreateObject();
    cJSON_AddNumberToObject(root, "start", (double)tapped_environment(r, &env));
    cJSON *received = cJSON_AddObjectToObject(root, "variables");
    for (size_t i = 0; i < env.list.count; i++) {
        cJSON_AddStringToObject(received, env.list.items[i].name, env.list.items[i].value);
    }
    tapped_discarded(r, &failures);
    cJSON *list = cJSON_AddArrayToObject(root, "discarded");
    for (size_t i = 0; i < failures.list.count; i++) {
        add_failure(list, &failures.list.items[i]);
    }
    char *text = cJSON_Print(root);
    const bool printed = text && puts(text) >= 0;
    cJSON_free(text);
    cJSON_Delete(root);
    tapped_discarded_free(&failures);
    variables_free(&env);
    run_close(r);
    return !printed;
}
