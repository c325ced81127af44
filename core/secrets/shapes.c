/* Finds secrets by their form, or by the command around them. */
#include "core/secrets/spans.h"

#include "core/base/secret_names.h"
#include "core/platform/platform.h"
#include "core/secrets/redact.h"

/* Each starts a word, and with plain letters. */
static const char tokens[] = "gh[pousr]_[A-Za-z0-9]{16,}+|"
                             "github_pat_\\w{16,}+|"
                             "gl[a-z]{1,2}t-[\\w-]{16,}+|"
                             "hf_[A-Za-z0-9]{30,}+|"
                             "xox[a-z]-[\\w-]{10,}+|"
                             "AKIA[A-Z0-9]{16}\\b|ASIA[A-Z0-9]{16}\\b|"
                             "AIza[\\w-]{30,}+|"
                             "ya29\\.[\\w-]{20,}+|"
                             "sk-(?=[\\w-]{0,60}[0-9])[\\w-]{20,}+|"
                             "sk_live_\\w{16,}+|sk_test_\\w{16,}+|rk_live_\\w{16,}+|"
                             "pypi-Ag[\\w-]{16,}+|"
                             "npm_[A-Za-z0-9]{30,}+|"
                             "dckr_pat_[\\w-]{16,}+|"
                             "AKCp[A-Za-z0-9]{30,}+|cmVmdGtu[A-Za-z0-9]{30,}+|"
                             "eyJ[\\w-]{8,2000}+\\.[\\w-]{8,}+(?:\\.[\\w-]++)?|"
                             "SG\\.[\\w-]{20,30}+\\.[\\w-]{30,}+|"
                             "hv[sb]\\.[\\w-]{24,}+|"
                             "shpat_[A-Za-z0-9]{30,}+|sq[apu]_[A-Za-z0-9]{30,}+|dop_v1_[A-Za-z0-9]{30,}+|"
                             "nvapi-[\\w-]{30,}+|"
                             "AGE-SECRET-KEY-1[A-Z0-9]{20,}+";

#define KEY_START "-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----\\K"
#define HAS(class) "(?=[^\\s" class "]{0,60}[" class "])"
#define SCHEME ":(?://|\\\\/\\\\/)\\K(?!git@)"
#define PASSWORD "[^\\s/@\"'<>]{1,200}+"
#define AUTHORIZATION "\\b(?i:authorization)[\"']?: *+(?:[bfu]?[\"'])?+"
#define SCHEMES "(?i:bearer|basic|token|digest|negotiate)"

/* A command may be printed plain, quoted, as a list of strings or as a CMake list, and may be wrapped. */
#define QUOTE "(?:\\\\?[\"'])?"
#define GAP QUOTE "(?:[,;]\\s*+|\\s++)(?:[\\\\^`]\\r?\\n\\s*+)?" QUOTE
#define WORD "(?![-$%])(?:(?<=')(?:[^'\\r\\n]++|'\\\\'')++|(?<=\")[^\"\\r\\n]+?(?=\\\\?\")|[^\\s\"']++)"
#define REST_OF_LINE "[^\\r\\n]{0,400}?"
/* From a program's name to a later word of its command. */
#define IN_COMMAND                                                                                           \
    "\\b" REST_OF_LINE "(?:(?:(?<=[\\\\^`])\\r?\\n|\\r?\\n )" REST_OF_LINE "){0,3}?(?<=[\\s\"';])"
#define OPTION(option) IN_COMMAND option "(?:" GAP "|=" QUOTE ")\\K" WORD

static const struct {
    const char *programs;
    const char *rest;
} commands[] = {
    {"curl|wget", IN_COMMAND "(?:-[a-zA-Z]{0,8}?[uU]|--(?:proxy-)?user)(?:" GAP "|=?" QUOTE
                             ")\\K(?=[^\\s:\"';]*+:[^\\s\"'/])" WORD},
    {"login", " ++\\S++\\s++password ++\\K\\S++"},
    {"login|sshpass|twine|mongo(?:sh)?|mongodump|unlock-keychain|create-keychain", OPTION("-p")},
    {"conan", GAP "user" OPTION("-p")},
    {"signtool|certutil", OPTION("[/-]p")},
    {"sqlcmd|unzip|zip", OPTION("-P")},
    {"security", GAP "import" OPTION("-P")},
    {"redis-cli", OPTION("-a")},
    {"ldapsearch|ldapadd|ldapmodify", OPTION("-w")},
    {"nuget|openssl", OPTION("-k")},
    {"anaconda|codecov", OPTION("-t")},
    {"sshpass|mysql|mysqldump|mysqladmin|7z|7za|unrar",
     "(?<!/mysql|-mysql)(?=[ \"';])" IN_COMMAND "-p" QUOTE "\\K(?![,;\\s])" WORD},
    {"net use", IN_COMMAND "/(?i:user):\\S++ \\K[^\\s/*]\\S*+"},
    {"wandb|cargo", GAP "login" GAP "\\K" WORD},
    {"setapikey", GAP "\\K" WORD},
};

static const char *const others[] = {
    KEY_START "(?:[^-]++|-(?!----[A-Z]))++(?=-----END )",
    KEY_START "(?:(?:\\s|\\\\n)[\\s+-]*+[A-Za-z0-9+/=]{16,}+)++",
    /* A key's body, in an excerpt that lacks its first line. */
    "^[ +-]{0,8}\\K" HAS("a-z") HAS("A-Z") HAS("0-9") "[A-Za-z0-9+/]{64}(?:[A-Za-z0-9+/]{6})?$",
    SCHEME "[^\\s/\"<>]{1,2000}(?=@[\\w\\[])",
    SCHEME "[^\\s/:@\"<>]{1,200}:(?![0-9]+/|[/\\\\])[^\\s@\"<>]{1,200}(?=@[\\w\\[])",
    "%3[Aa]%2[Ff]%2[Ff]\\K[\\w.~-]{1,200}+%3[Aa][\\w.~%-]{1,200}?(?=%40)",
    /* A proxy or a remote, with no scheme. */
    "(?i:proxy)[= ][\"']?\\K[\\w.\\\\-]{1,100}+:" PASSWORD "(?=@\\w)",
    ":(?<=\\w:)(?<!mailto:)\\K" PASSWORD "(?=@[a-z][\\w-]*+(?:(?:\\.[\\w-]++)++[:/]|:[0-9]{2,5}+\\b))",
    "/t/\\K[a-z]{2}-[0-9a-f-]{30,}+",
    "(?:hooks\\.slack\\.com/services|discord(?:app)?\\.com/api/webhooks)/\\K[\\w/@-]++",
    "\\.office\\.com/webhookb2/\\K[\\w/@-]++",
    AUTHORIZATION SCHEMES " ++\\K(?!\\{|%s|\\$[{(])[^\\s\"']++",
    AUTHORIZATION "(?!" SCHEMES " |[A-Za-z][a-z]*+(?:[ .,]|$))\\K[^\\s\"']++",
    "\\b(?i:cookie): ++\\K[\\w.-]++=[^\\r\\n\"']++",
    "\\b(?i:x-jfrog-art-api): *+\\K[^\\s\"']++",
    "\\b[Bb]earer ++\\K(?=[A-Za-z._~+/=-]{0,60}[0-9])[\\w.~+/=-]{8,}+",
    "[?&](?:sig|key)=\\K[^\\s&\"']++",
    ";(?:Pwd|pwd|PWD)=\\K[^\\s;\"'/][^\\s;\"']*+",
    "(?<=[0-9]{8}):\\KAA[\\w-]{30,}+",
    /* An export has masks in place of its secrets. Finding them makes its report the same as the run's. */
    "(?:" SECRET_MASK "){2,}+x?",
    /* Any program's -p, if what follows could hardly be a folder or a port. */
    "(?<=[ \"';])(?<!mkdir )-p" GAP "\\K" HAS("a-z")
        HAS("A-Z") "(?=(?:[A-Za-z]*+[0-9]++(?=[A-Za-z])){2})[A-Za-z0-9]{12,}+(?![^\\s\"';])",
};

static bool is_compiled;
/* Each of the others is searched for alone, which lets PCRE2 skip to its first letters. */
static pattern *compiled[COUNT_OF(others)];
static pattern *any_token;
static pattern *any_command;

static void compile(void)
{
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        compiled[i] = pattern_new_shared(others[i]);
    }

    buf source = {0};
    buf_printf(&source, "(?<![A-Za-z0-9])(?:%s)", tokens);
    any_token = pattern_new_starting(buf_text(&source), tokens);

    buf programs = {0};
    buf_clear(&source);
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        buf_printf(&source, "%s\\b(?i:%s)%s", i ? "|" : "", commands[i].programs, commands[i].rest);
        buf_printf(&programs, "%s|", commands[i].programs);
    }
    any_command = pattern_new_starting(buf_text(&source), buf_text(&programs));
    buf_free(&programs);
    buf_free(&source);
}

static void find_shape(pattern *shape, slice text, span_list *found)
{
    pattern_details match;
    size_t from = 0;
    while (pattern_search(shape, text, from, &match)) {
        const slice value = {text.data + match.start, match.end - match.start};
        /* What precedes the "@" of a URL may be a user alone. */
        const bool is_user = slice_starts(slice_from(text, match.end), "@") && !slice_has(value, ":") &&
                             !slice_ends(slice_head(text, match.start), ":");
        spans_add(found, text, value, is_user && !secret_is_random(value));
        /* Another command may stand between a program and its secret. */
        from = shape == any_command ? match.context_start + 1 : match.end;
    }

    /* Text that cannot be searched is hidden. */
    if (match.gave_up) {
        spans_add(found, text, slice_from(text, from), true);
    }
}

void shapes_find(slice text, span_list *found)
{
    os_once(&is_compiled, compile);
    for (size_t i = 0; i < COUNT_OF(compiled); i++) {
        find_shape(compiled[i], text, found);
    }
    find_shape(any_token, text, found);
    find_shape(any_command, text, found);
}
