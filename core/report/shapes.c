#include "core/report/shapes.h"

#include "core/util/mem.h"

/* Each starts a word. */
static const char *const tokens[] = {
    "gh[pousr]_[A-Za-z0-9]{16,}+",
    "github_pat_\\w{16,}+",
    "gl(?:pat|ptt|rt|dt|cbt)-[\\w-]{16,}+",
    "hf_[A-Za-z0-9]{30,}+",
    "xox[a-z]-[\\w-]{10,}+",
    "A[KS]IA[A-Z0-9]{16}\\b",
    "AIza[\\w-]{30,}+",
    "ya29\\.[\\w-]{20,}+",
    "sk-(?=[\\w-]{0,60}[0-9])[\\w-]{20,}+",
    "[sr]k_(?:live|test)_\\w{16,}+",
    "pypi-Ag[\\w-]{16,}+",
    "npm_[A-Za-z0-9]{30,}+",
    "dckr_pat_[\\w-]{16,}+",
    "(?:AKCp|cmVmdGtu)[A-Za-z0-9]{30,}+",
    "eyJ[\\w-]{8,2000}+\\.[\\w-]{8,}+(?:\\.[\\w-]++)?",
    "SG\\.[\\w-]{20,30}+\\.[\\w-]{30,}+",
    "hv[sb]\\.[\\w-]{24,}+",
    "(?:shpat|sq[apu]|dop_v1)_[A-Za-z0-9]{30,}+",
    "nvapi-[\\w-]{30,}+",
    "AGE-SECRET-KEY-1[A-Z0-9]{20,}+",
};

#define KEY_START "-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----\\K"
#define HAS(class) "(?=[^\\s" class "]{0,60}[" class "])"
#define SCHEME ":(?://|\\\\/\\\\/)\\K(?!git@)"
#define LOGIN "[\\w.\\\\-]{1,100}+:[^\\s/@\"'<>]{1,200}+"
#define AUTHORIZATION "\\b(?i:authorization)[\"']?: *+[\"']?"
#define SCHEMES "(?i:bearer|basic|token|digest|negotiate)"
/* Somewhere in a command of one of these programs. */
#define IN_COMMAND(programs) "\\b(?:" programs ")\\b[^\\r\\n]{0,400}? "

static const char *const others[] = {
    KEY_START "(?:[^-]++|-(?!----[A-Z]))++(?=-----END )",
    KEY_START "(?:(?:\\s|\\\\n)[\\s+-]*+[A-Za-z0-9+/=]{16,}+)++",
    /* A key's body, in an excerpt that lacks its first line. */
    "^[ +-]{0,8}\\K" HAS("a-z") HAS("A-Z") HAS("0-9") "[A-Za-z0-9+/]{64}(?:[A-Za-z0-9+/]{6})?$",
    SCHEME "[^\\s/\"<>]{1,2000}(?=@[\\w\\[])",
    SCHEME "[^\\s/:@\"<>]{1,200}:(?![0-9]+/|[/\\\\])[^\\s@\"<>]{1,200}(?=@[\\w\\[])",
    "%3[Aa]%2[Ff]%2[Ff]\\K[\\w.~-]{1,200}+%3[Aa][\\w.~%-]{1,200}?(?=%40)",
    /* A proxy or a remote, with no scheme. */
    "(?i:proxy)[= ][\"']?\\K" LOGIN "(?=@\\w)",
    "(?<![^\\s=\"'])(?!mailto:)" LOGIN "(?=@[a-z][\\w-]*+(?:(?:\\.[\\w-]++)++[:/]|:[0-9]{2,5}+\\b))",
    "/t/\\K[a-z]{2}-[0-9a-f-]{30,}+",
    "(?:hooks\\.slack\\.com/services|discord(?:app)?\\.com/api/webhooks)/\\K[\\w/@-]++",
    "\\.office\\.com/webhookb2/\\K[\\w/@-]++",
    AUTHORIZATION SCHEMES " ++\\K[^\\s\"']++",
    AUTHORIZATION "(?!" SCHEMES " |[A-Za-z][a-z]*+(?:[ .,]|$))\\K[^\\s\"']++",
    "\\b(?i:cookie): ++\\K[\\w.-]++=[^\\r\\n\"']++",
    "\\b(?i:x-jfrog-art-api): *+\\K[^\\s\"']++",
    "\\b[Bb]earer ++\\K(?=[A-Za-z._~+/=-]{0,60}[0-9])[\\w.~+/=-]{8,}+",
    "[?&](?:sig|key)=\\K[^\\s&\"']++",
    ";(?:Pwd|pwd|PWD)=\\K[^\\s;\"'/][^\\s;\"']*+",
    IN_COMMAND("curl|wget") "(?:-u|--user|--proxy-user)[ =]?[\"']?\\K[^\\s:\"']++:[^\\s\"']++",
    IN_COMMAND("sshpass|(?:docker|podman) login|twine upload") "-p ?\\K\\S++",
    IN_COMMAND("(?<![\\w/-])mysql(?:dump|admin)?(?= )") "-p\\K\\S++",
    IN_COMMAND("(?i:signtool)") "[/-]p \\K(?:\"[^\"\\r\\n]*+\"|\\S++)",
    IN_COMMAND("net use") "/(?i:user):\\S++ \\K[^\\s/*]\\S*+",
    "\\b(?:anaconda -t|wandb login) \\K[^\\s$%-]\\S*+",
    "\\blogin ++\\S++\\s++password ++\\K\\S++",
};

void shapes_add_expression(buf *out)
{
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        buf_printf(out, "%s|", others[i]);
    }
    for (size_t i = 0; i < COUNT_OF(tokens); i++) {
        buf_printf(out, "%s%s", i ? "|" : "(?<![A-Za-z0-9])(?:", tokens[i]);
    }
    buf_putc(out, ')');
}
