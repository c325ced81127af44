#include "core/source/repository.h"
#include "tests/unit/unit.h"

static void a_url_loses_its_credentials_alone(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"https://example.invalid/a/b.git", "https://example.invalid/a/b.git"},
        {"https://user:secret@example.invalid:8443/a", "https://example.invalid:8443/a"},
        {"https://secret@example.invalid/a", "https://example.invalid/a"},
        {"https://git:secret@example.invalid/a", "https://example.invalid/a"},
        {"https://me@work.invalid:se@cret@example.invalid/a", "https://example.invalid/a"},
        {"https://user:se/cr#et@example.invalid/a", "https://example.invalid/a"},
        {"https://example.invalid/a?private_token=secret#secret", "https://example.invalid/a"},
        {"https://example.invalid:8443/@scope/a", "https://example.invalid:8443/@scope/a"},
        {"https://[::1]/@scope/a", "https://[::1]/@scope/a"},
        {"helper::https://user:secret@example.invalid/a", "helper::https://example.invalid/a"},
        {"ssh://git@example.invalid:22/a", "ssh://git@example.invalid:22/a"},
        {"git@example.invalid:a/b.git", "git@example.invalid:a/b.git"},
        {"user:secret@example.invalid:a/b.git", "example.invalid:a/b.git"},
        {"/srv/a@b/c#", "/srv/a@b/c#"},
        {"C:\\a@b", "C:\\a@b"},
        {"", ""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        buf url = {0};
        remote_add_public_url(slice_of(cases[i][0]), &url);
        assert_string_equal(buf_text(&url), cases[i][1]);
        buf_free(&url);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_url_loses_its_credentials_alone)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
