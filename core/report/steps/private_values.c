#include "core/report/steps/private_values.h"

#include "core/base/secret_names.h"
#include "core/secrets/redact.h"

static span_list find_all(const char *expression, slice text)
{
    span_list found = {0};
    pattern *finder = pattern_new(slice_of(expression), NULL);
    spans_add_matches(&found, finder, text);
    pattern_free(finder);
    return found;
}

const char *without_private_values(arena *memory, slice text)
{
    /* With the name before it, as in "Ada Quill <ada@example.org>". */
    static const char address[] = "(?:(?<=[=\"'])[^=\"';<>\\n]{0,80}<)?(?<![\\w.+/\\\\-])(?!git@)[\\w.+-]++@"
                                  "(?:[A-Za-z0-9-]++\\.)+[A-Za-z]{2,}+(?![\\w/\\\\])>?";
    span_list found = find_all(address, text);
    span_list words = find_all("(?<![\\w./\\\\-])[A-Za-z0-9][\\w-]{19,}+(?![/\\\\]|\\.\\w)", text);
    for (size_t i = 0; i < words.count; i++) {
        const slice word = span_text(words.items[i], text);
        if (secret_is_token(word) && secret_is_random(word)) {
            VEC_PUSH(&found, words.items[i]);
        }
    }

    buf out = {0};
    spans_merge(&found);
    spans_replace(&out, text, &found, SECRET_MARK);
    VEC_FREE(&words);
    VEC_FREE(&found);
    return slice_of(arena_take_buf(memory, &out)).data;
}

const char *shared_text_of_finding(arena *memory, const char *id, const char *text)
{
    const bool is_of_folder =
        id && (finding_compares_folder(&(finding){.id = id}) || strcmp(id, "build-folder") == 0);
    return text && is_of_folder ? without_private_values(memory, slice_of(text)) : text;
}

bool has_secret_name(slice text)
{
    span_list words = find_all("\\w++", text);
    bool has = false;
    for (size_t i = 0; i < words.count; i++) {
        has |= secret_is_name(span_text(words.items[i], text));
    }
    VEC_FREE(&words);
    return has;
}
