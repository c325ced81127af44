#include "core/secrets/redact.h"
#include "tests/unit/unit.h"

/* Made-up tokens are put together here, so that no scanner takes this file for a leak. */
#define RANDOM "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
/* As a report shows it. */
#define NUL "\xef\xbf\xbd"
#define KEY_LINE(edge)                                                                                       \
    "-----" edge " RSA PRIVATE"                                                                              \
    " KEY-----"

static void assert_redacted(const char *text, const char *expected)
{
    buf once = {0};
    buf twice = {0};
    redact_secrets(&once, slice_of(text));
    assert_string_equal(buf_text(&once), expected);
    redact_secrets(&twice, buf_slice(&once));
    assert_string_equal(buf_text(&twice), expected);
    buf_free(&once);
    buf_free(&twice);
}

static void secrets_are_removed(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"fetch https://ann:p@ss@example.org/a@b", "fetch https://[redacted]@example.org/a@b"},
        {"https://ann:p/ss@example.org/", "https://[redacted]@example.org/"},
        {"https://" RANDOM "@example.org", "https://[redacted]@example.org"},
        {"https://example.org/?a=1&access_token=abc&b=2",
         "https://example.org/?a=1&access_token=[redacted]&b=2"},
        {"using ghp_" RANDOM ".", "using [redacted]."},
        {"hf_" RANDOM " AKIA"
         "ABCDEFGH12345678",
         "[redacted] [redacted]"},
        {"eyJ" RANDOM "." RANDOM "." RANDOM " ok", "[redacted] ok"},
        {"HF_TOKEN=abc make", "HF_TOKEN=[redacted] make"},
        {"cmake -DPASS=abc -DAPI_KEY:STRING=def .", "cmake -DPASS=[redacted] -DAPI_KEY:STRING=[redacted] ."},
        {"cc -DSECRET=\\\"two words\\\" a.c", "cc -DSECRET=\\\"[redacted]\\\" a.c"},
        {"set \"DB_PASSWORD=two words\" && x", "set \"DB_PASSWORD=[redacted]\" && x"},
        {"$env:MY_TOKEN = 'abc'", "$env:MY_TOKEN = '[redacted]'"},
        {"tool --password hunter2 -v", "tool --password [redacted] -v"},
        {"['tool', '--token', 'abc', '-v']", "['tool', '--token', '[redacted]', '-v']"},
        {"{\"client_secret\": \"a\\\"b\", \"n\": 1}", "{\"client_secret\": \"[redacted]\", \"n\": 1}"},
        {"+password: hunter2\n+port: 1", "+password: [redacted]\n+port: 1"},
        {"+char *api_key = \"abc\";", "+char *api_key = \"[redacted]\";"},
        {"token: " RANDOM " expired", "token: [redacted] expired"},
        {"-H 'Authorization: Basic YTpi' x", "-H 'Authorization: Basic [redacted]' x"},
        {"curl -s -u ann:abc x", "curl -s -u [redacted] x"},
        {"machine x login ann password abc", "machine x login ann password [redacted]"},
        {"cl /DPASS=abc a.c", "cl /DPASS=[redacted] a.c"},
        {"+#define API_KEY \"abc\" // x", "+#define API_KEY \"[redacted]\" // x"},
        {"set(ENV{GH_TOKEN} abc)", "set(ENV{GH_TOKEN} [redacted])"},
        {"setx GH_TOKEN abc", "setx GH_TOKEN [redacted]"},
        {"char password[] = \"abc\";", "char password[] = \"[redacted]\";"},
        {"string kApiKey{\"abc\"};", "string kApiKey{\"[redacted]\"};"},
        {"api_key: str = 'abc'", "api_key: str = '[redacted]'"},
        {"MY_TOKEN ?= abc", "MY_TOKEN ?= [redacted]"},
        {"setdefault(\"HF_TOKEN\", \"abc\")", "setdefault(\"HF_TOKEN\", \"[redacted]\")"},
        {"<password>a b</password>", "<password>[redacted]</password>"},
        {"password = abc # mine", "password = [redacted] # mine"},
        {"PASSWORD=123 password: 456", "PASSWORD=[redacted] password: [redacted]"},
        {"['curl', '-fsSLu', 'ann:abc', 'x']", "['curl', '-fsSLu', '[redacted]', 'x']"},
        {"conan remote login art ann -p abc", "conan remote login art ann -p [redacted]"},
        {"curl $(sshpass -p abc x) -u a:b", "curl $(sshpass -p [redacted] x) -u [redacted]"},
        {"SignTool.exe sign /p abc", "SignTool.exe sign /p [redacted]"},
        {"/bot7412345678:AA" RANDOM "/send", "/bot7412345678:[redacted]/send"},
        {"glpat-" RANDOM " sk_live_" RANDOM, "[redacted] [redacted]"},
        {"login(password=b'abc', api_key=u8\"def\")",
         "login(password=b'[redacted]', api_key=u8\"[redacted]\")"},
        {"+ DB_PASSWORD=$'a\\tb' pw=abc", "+ DB_PASSWORD=$'[redacted]' pw=[redacted]"},
        {"{b'authorization': b'Basic YTpi'}", "{b'authorization': b'Basic [redacted]'}"},
        {"?next=%2Fa%3Faccess_token%3Dabc x", "?next=%2Fa%3Faccess_token%3D[redacted] x"},
        {"%7B%22password%22%3A%22abc%22 x", "%7B%22password%22%3A[redacted] x"},
        {"&quot;password&quot;: &quot;" RANDOM "&quot; x", "&quot;password&quot;: [redacted] x"},
        {"./configure --with-password=abc", "./configure --with-password=[redacted]"},
        {"jarsigner -storepass abc a.jar", "jarsigner -storepass [redacted] a.jar"},
        {"SSHPASS=abc BYPASS=def", "SSHPASS=[redacted] BYPASS=def"},
        {"PASSWORD=$ecure", "PASSWORD=[redacted]"},
        {"Server=x;Pwd=abc;Port=1", "Server=x;Pwd=[redacted];Port=1"},
        {"Invalid API key '" RANDOM "'", "Invalid API key '[redacted]'"},
        {"REDIS_CACHE_KEY=" RANDOM, "REDIS_CACHE_KEY=[redacted]"},
        {"https_proxy=ann:abc@proxy", "https_proxy=[redacted]@proxy"},
        {"via ann:abc@proxy.example.org:912", "via ann:[redacted]@proxy.example.org:912"},
        {"https%3A%2F%2Fann%3Aabc%40example.org", "https%3A%2F%2F[redacted]%40example.org"},
        {"signtool sign /p abc a.exe", "signtool sign /p [redacted] a.exe"},
        {"mysql -u ann -pabc db", "mysql -u ann -p[redacted] db"},
        {KEY_LINE("BEGIN") "\n+abc\n+d-f\n" KEY_LINE("END") "\nnext",
         KEY_LINE("BEGIN") SECRET_MARK KEY_LINE("END") "\nnext"},
        {KEY_LINE("BEGIN") "\n" RANDOM "\nan error", KEY_LINE("BEGIN") SECRET_MARK "\nan error"},
        {RANDOM "a1B2c3D4e5F6g7H8i9J0k1L2m3N4\nnext", "[redacted]\nnext"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_redacted(cases[i][0], cases[i][1]);
    }
}

static void what_compilers_say_is_kept(void **state)
{
    (void)state;
    static const char *const cases[] = {
        "",
        "a.c:1:2: error: expected ';' before '}' token",
        "error C2059: syntax error: unexpected token: identifier",
        "secret.c:12:3: fatal error: password.h: No such file or directory",
        "c10::DispatchKey key = DispatchKey::XPU;",
        "auto next_token = lexer.next();",
        "if (password == other) sorted(x, key=len)",
        "KeyError: 'triton'",
        "cmake -DUSE_AUTH=ON -DTOKEN=$TOKEN --debug-pass=Structure",
        "ssh://git@example.org/a.git git@example.org:a/b.git https://example.org:8080/a@b",
        "git+https://example.org/a/b.git@main file:///C:/a@b",
        "7851460668d6df096884697c5a750d75b0c35ea27851460668d6df096884697c",
        "a.cpp(3): error C2065: 'get_token': undeclared",
        "   12 |   auto eos_token = \"</s>\"; max_tokens=512,",
        "   12 |   DispatchKey key = kXPU_Float32x4;",
        "RuntimeError: Missing key: model.layers.0.weight",
        "signature='*fp32,*fp32,i32' key=torch.float32",
        "PASS: test_add\nPASS=12 FAIL=1",
        "cc -DC10_DISPATCH_KEY=XPU -DNUM_KEYS=4 -I/usr/include/mysql -pthread",
        "./configure --with-libsecret /usr --disable-password-check CC=gcc",
        "HF_TOKEN_PATH=/data/tok: not found",
        "ann@example.org's password: Permission denied",
        "error: authorization: permission denied",
        "docker pull example:1.0@sha256:7851460668d6 mailto:ann@example.org",
        "#define SECURITY_SET_PASSWORD 0xBA\n#define ERROR_PASSWORD_EXPIRED -15",
        "#define GET_SECRET _IOW(KVMIO, 6)\n#define FLAG_SECRET (1 << 0)",
        "    TYPE_KEY_ECDSA = 3,\n    ID_TUNNEL_KEY = ACT_TUNNEL_KEY,\n    ROUTE_SECRET_INTERVAL=18,",
        "def login(user, password=None, prompt='Password: ', stream=None):",
        "self.token = token\nself.passwd = password_mgr\nlogin(password=args.password)",
        "print(\"token=\" + token, 'AUTH=%s' % mech)",
        "cmake -DWITH_AUTH=gssapi -DKEY_BITS=2048 -DSSH_KEY_ALGO=ed25519 --enable-secret-service=auto",
        "#define PASSWORD_PROMPT \"Enter password:\"\n#define CKR_TOKEN_WRITE_PROTECTED 0x000000E2UL",
        "    access_token: str\n    password: String,\n    'refresh_token': self.refresh_grant,",
        "credentials={\nlogin(api_key=f\"{key}\", headers={'Authorization': f'Bearer {token}'})",
        "PASS: test_sha256_x509v3\nNO_PUBKEY 3B4FE6ACC0B21F32",
        "PWD=/src TOKENIZERS_PARALLELISM=4",
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_redacted(cases[i], cases[i]);
    }
}

static void an_argument_is_judged_with_the_one_before(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"--password", "two words", "[redacted]"},
        {"cmake", "-DDB_PASSWORD=two words", "-DDB_PASSWORD=[redacted]"},
        {"-c", "MY_TOKEN=abc make all", "MY_TOKEN=[redacted] make all"},
        {"-u", "ann:abc", "[redacted]"},
        {"-u", "1000:1000", "1000:1000"},
        {"--token=abc", "all", "all"},
        {"secrets", "all", "all"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        arena memory = {0};
        const char *const argv[] = {cases[i][0], cases[i][1], NULL};
        assert_string_equal(command_redact(argv, &(secret_context){0}, &memory)[1], cases[i][2]);
        arena_free(&memory);
    }
}

static void a_long_value_goes_whole_and_a_line_of_names_stays(void **state)
{
    (void)state;
    buf text = {0};
    buf_puts(&text, "MY_TOKEN=");
    for (int i = 0; i < 100; i++) {
        buf_puts(&text, RANDOM);
    }
    assert_redacted(buf_text(&text), "MY_TOKEN=" SECRET_MARK);
    buf_clear(&text);
    for (int i = 0; i < 20000; i++) {
        buf_puts(&text, "-Dsort_key=a;");
    }
    assert_redacted(buf_text(&text), buf_text(&text));
    buf_free(&text);
}

static void overlapping_values_leave_nothing(void **state)
{
    (void)state;
    known_secrets known = {0};
    buf out = {0};
    known_add_value(&known, slice_of("abcdef"));
    known_add_value(&known, slice_of("defghi"));
    redact_text(&(secret_context){.known = &known}, &out, slice_of("1 abcdefghi 2 defghi"));
    assert_string_equal(buf_text(&out), "1 [redacted] 2 [redacted]");
    buf_free(&out);
    known_free(&known);
}

static void assert_known_redacted(const char *value, const char *text, const char *expected)
{
    known_secrets learnt = {0};
    known_secrets stored = {0};
    buf digits = {0};
    buf out = {0};
    known_add_value(&learnt, slice_of(value));
    known_write_digits(&learnt, &digits);
    assert_int_equal(known_add_digits(&stored, buf_slice(&digits)).size, 0);
    redact_text(&(secret_context){&stored, "widget"}, &out, slice_of(text));
    assert_string_equal(buf_text(&out), expected);
    buf_free(&out);
    buf_free(&digits);
    known_free(&stored);
    known_free(&learnt);
}

static void fingerprints_alone_find_a_value_in_its_usual_forms(void **state)
{
    (void)state;
    assert_known_redacted("it's mine", "+ true 'it'\\''s mine' x", "+ true '[redacted]' x");
    assert_known_redacted("a&b c!def", "?q=a%26b+c%21def a&amp;b c!def", "?q=[redacted] [redacted]");
    assert_known_redacted("open sesame", "say open\n  sesame now", "say [redacted]\n  [redacted] now");
    assert_known_redacted("first-line\nsecond-line", "> second-line", "> [redacted]");
    assert_known_redacted("hunter2", "x YW5uOmh1bnRlcjI= 68756e74657232", "x [redacted]= [redacted]");
    assert_known_redacted(RANDOM, "cut a1B2c3D4e5F6g7...", "cut [redacted]...");
    assert_known_redacted("abcdef\xc3", "abcdef\xc3\xa9!", "[redacted]!");
}

static void a_value_is_found_between_the_nuls_of_utf16(void **state)
{
    (void)state;
    assert_known_redacted("hunter2", "x h" NUL "u" NUL "n" NUL "t" NUL "e" NUL "r" NUL "2 y",
                          "x [redacted] y");
}

static void assert_learnt(const char *name, const char *value, const char *text, const char *expected)
{
    known_secrets known = {0};
    buf out = {0};
    redact_learn_variable(&known, name, value);
    redact_text(&(secret_context){.known = &known}, &out, slice_of(text));
    assert_string_equal(buf_text(&out), expected);
    buf_free(&out);
    known_free(&known);
}

static void a_value_is_learnt_without_the_punctuation_after_it(void **state)
{
    (void)state;
    assert_learnt("NOTE", "login(password=Spring2024, user=ann)", "tried Spring2024.", "tried [redacted].");
    assert_learnt("NOTE", "use --password instead.", "one instead of two", "one instead of two");
    assert_learnt("DB_PASSWORD", "Spring2024)", "tried Spring2024) twice", "tried [redacted] twice");
}

static void a_products_name_is_not_looked_for(void **state)
{
    (void)state;
    assert_learnt("POSTGRES_PASSWORD", "postgres", "no postgres.h", "no postgres.h");
    assert_learnt("DATABASE_URL", "pg://postgres:postgres@db/x", "no postgres.h", "no postgres.h");
    assert_learnt("WITH_AUTH", "gssapi", "no gssapi.h", "no gssapi.h");
    assert_learnt("DATABASE_URL", "pg://postgres:giraffe@db/x", "no giraffe", "no [redacted]");
}

static void a_word_that_is_also_a_password_stays_where_it_is_none(void **state)
{
    (void)state;
    assert_known_redacted("postgres", "postgresql.h for postgres", "postgresql.h for [redacted]");
    assert_known_redacted("widget", "widget.h", "widget.h");
}

/* Stored runs hold these, so they must never change. */
static void a_fingerprint_is_the_same_everywhere(void **state)
{
    (void)state;
    assert_int_equal(fingerprint_of(slice_of("hunter2")), UINT64_C(0x50719a2b0b7f8502));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(secrets_are_removed),
        cmocka_unit_test(what_compilers_say_is_kept),
        cmocka_unit_test(an_argument_is_judged_with_the_one_before),
        cmocka_unit_test(a_long_value_goes_whole_and_a_line_of_names_stays),
        cmocka_unit_test(overlapping_values_leave_nothing),
        cmocka_unit_test(fingerprints_alone_find_a_value_in_its_usual_forms),
        cmocka_unit_test(a_value_is_found_between_the_nuls_of_utf16),
        cmocka_unit_test(a_value_is_learnt_without_the_punctuation_after_it),
        cmocka_unit_test(a_products_name_is_not_looked_for),
        cmocka_unit_test(a_word_that_is_also_a_password_stays_where_it_is_none),
        cmocka_unit_test(a_fingerprint_is_the_same_everywhere),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
