/* Tells a variable that holds a secret. The taps use this too, so it allocates nothing. */
#ifndef CORE_BASE_SECRET_NAMES_H
#define CORE_BASE_SECRET_NAMES_H

#include "core/base/chars.h"
#include "core/base/mem.h"
#include "core/base/slice.h"

/* `word` ends at a space. If it starts with "<" or ends with ">", no letter may touch it on that side. */
static inline bool secret_has_word(slice text, const char *word)
{
    const char *name = text.data;
    const size_t size = text.size;
    const bool starts_word = *word == '<';
    word += starts_word;

    for (size_t at = 0; at < size; at++) {
        size_t same = 0;
        while (at + same < size && ascii_is_letter(word[same]) && (name[at + same] | 0x20) == word[same]) {
            same++;
        }
        const bool ends = !word[same] || word[same] == ' ' ||
                          (word[same] == '>' && (at + same == size || !ascii_is_letter(name[at + same])));
        if (ends && !(starts_word && at > 0 && ascii_is_letter(name[at - 1]))) {
            return true;
        }
    }
    return false;
}

static inline bool secret_has_any_word(slice name, const char *words)
{
    for (slice rest = slice_of(words); rest.size;) {
        if (secret_has_word(name, slice_split(&rest, ' ').data)) {
            return true;
        }
    }
    return false;
}

/* SSHPASS and -storepass hold passwords, and BYPASS, GIT_ASKPASS and a compiler's InlinePass do not. */
static inline bool secret_is_joined_pass(slice name)
{
    return secret_has_any_word(name, "storepass keypass> sshpass dbpass> userpass> adminpass>") ||
           (slice_ends(name, "PASS") &&
            !secret_has_any_word(name, "bypass compass askpass subpass multipass renderpass"));
}

/* A name that says plainly that its value is a secret. */
static inline bool secret_is_plain_name(slice name)
{
    static const char words[] =
        "token> tokens> secret password passwd passphrase passcode <pass> <pw> credential <creds> <auth> "
        "authorization <pat> bearer <jwt> webhook <dsn> <sas> connectionstring";
    static const char keys[] = "api access private sign licen crypt master deploy ssh";

    /* PWD and OLDPWD are folders, but MYSQL_PWD is a password. */
    return secret_has_any_word(name, words) || secret_is_joined_pass(name) ||
           (name.size > 3 && secret_has_word(name, "<pwd>")) ||
           (secret_has_word(name, "key>") && secret_has_any_word(name, keys));
}

static inline bool secret_is_name(slice name)
{
    return secret_has_any_word(name, "key> <keys> cookie signature") || secret_is_plain_name(name);
}

/* A PCRE2 expression that matches inside each of those names, in small letters. */
#define SECRET_NAME_HINT                                                                                     \
    "token|secret|pass|pwd(?![a-z])|pw(?![a-z])|cred|auth|pat(?![a-z])|bearer|jwt|webhook|dsn|sas(?![a-z])|" \
    "connectionstring|key(?![a-z])|keys(?![a-z])|cookie|signature"

/* How often a letter meets a digit, or a capital follows a small letter. */
static inline size_t secret_count_changes(slice value)
{
    size_t changes = 0;
    for (size_t i = 1; i < value.size; i++) {
        const char a = value.data[i - 1];
        const char b = value.data[i];
        changes += (ascii_is_letter(a) && ascii_is_digit(b)) || (ascii_is_letter(b) && ascii_is_digit(a)) ||
                   (a >= 'a' && a <= 'z' && b >= 'A' && b <= 'Z');
    }
    return changes;
}

/* Whether it looks random, and not chosen by a person. */
static inline bool secret_is_random(slice value)
{
    enum { FEWEST_CHANGES = 3, MOST_BYTES_PER_CHANGE = 5 };
    return secret_count_changes(value) >= MAX_OF(FEWEST_CHANGES, value.size / MOST_BYTES_PER_CHANGE);
}

/* Only letters, and what joins the words of a name. */
static inline bool secret_is_words(slice value)
{
    for (size_t i = 0; i < value.size; i++) {
        const char c = value.data[i];
        if (!ascii_is_letter(c) && c != '_' && c != '-' && c != '.' && c != ' ') {
            return false;
        }
    }
    return true;
}

/* As a project or a product is named: a word or two, perhaps with a number. */
static inline bool secret_is_ordinary_name(slice value)
{
    enum { LONGEST = 24, MOST_DIGITS = 4 };
    size_t separators = 0;
    size_t digits = 0;
    for (size_t i = 0; i < value.size; i++) {
        const char c = value.data[i];
        digits += ascii_is_digit(c);
        if (c == '_' || c == '-' || c == '.' || c == ':') {
            separators++;
        } else if (!ascii_is_alphanumeric(c)) {
            return false;
        }
    }
    return value.size <= LONGEST && separators < 2 && digits <= MOST_DIGITS && !secret_is_random(value);
}

/* Letters and digits that change places more often than in a name that someone chose. */
static inline bool secret_is_jumble(slice value)
{
    enum { FEWEST_CHANGES = 4 };
    size_t changes = 0;
    for (size_t i = 1; i < value.size; i++) {
        const char a = value.data[i - 1];
        const char b = value.data[i];
        changes += (ascii_is_letter(a) && ascii_is_digit(b)) || (ascii_is_letter(b) && ascii_is_digit(a));
    }
    return changes >= FEWEST_CHANGES;
}

/* A word that is a token whatever its name. No path is one. */
static inline bool secret_is_token(slice word)
{
    enum { SHORTEST_TOKEN = 20 };
    static const char *const starts[] = {"ghp_",   "ghs_", "gho_", "github_pat_",
                                         "glpat-", "hf_",  "AKIA", "eyJ"};
    if (word.size < SHORTEST_TOKEN || slice_has(word, "/") || slice_has(word, "\\")) {
        return false;
    }
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        if (slice_starts(word, starts[i])) {
            return true;
        }
    }

    bool has_upper = false;
    bool has_lower = false;
    for (size_t i = 0; i < word.size; i++) {
        has_upper |= word.data[i] >= 'A' && word.data[i] <= 'Z';
        has_lower |= word.data[i] >= 'a' && word.data[i] <= 'z';
    }
    return has_upper && has_lower && secret_is_jumble(word);
}

/* A secret's name that is only about one, as TOKEN_FILE is, or that has a parser's token or a table's key. */
static inline bool secret_is_lookalike(slice name, slice value)
{
    static const char *const ends[] = {
        "_file",      "-file",    "_path",   "-path",      "_dir",      "-dir",     "_sock",
        "_len",       "_size",    "_count",  "_type",      "libsecret", "_name",    "_user",
        "_username",  "_version", "_method", "_mode",      "_provider", "_backend", "_library",
        "_libraries", "_bits",    "_algo",   "_algorithm", "_prompt",   "_label"};
    static const char *const parts[] = {
        "eos_token",  "bos_token",   "pad_token",    "unk_token",     "sep_token",
        "mask_token", "next_token",  "cur_token",    "prev_token",    "last_token",
        "max_token",  "new_tokens",  "num_token",    "cache_key",     "cache-key",
        "sort_key",   "public_key",  "dispatch_key", "dispatchkey",   "project_key",
        "projectkey", "project.key", "primary_key",  "partition_key", "no_pubkey"};

    /* WITH_AUTH=gssapi chooses a library. */
    bool is_lookalike = secret_has_any_word(name, "<with> <use> <enable>") && secret_is_words(value) &&
                        secret_is_ordinary_name(value) && !secret_has_word(name, "pass");
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        is_lookalike |= slice_ends_folded(name, slice_of(ends[i]));
    }
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        is_lookalike |= slice_find_folded(name, slice_of(parts[i])) != SLICE_NOT_FOUND;
    }
    return is_lookalike && !secret_is_token(value);
}

/* USE_SECRET_STORE=1 is no secret, and may be what a build turns on. */
static inline bool secret_is_switch(slice value)
{
    return value.size == 0 || words_include("0 1 on off true false yes no none null enabled disabled", value);
}

enum { SECRET_SHORTEST_SOUGHT = 6 };

/* Whether a variable's value is a secret that is distinct enough to look for in other text. One that only
 * repeats its name, as in POSTGRES_PASSWORD=postgres, is not. */
static inline bool secret_is_sought(slice name, slice value)
{
    return value.size >= SECRET_SHORTEST_SOUGHT && secret_is_name(name) &&
           !secret_is_lookalike(name, value) && !secret_is_switch(value) &&
           !words_include("password secret", value) && slice_find_folded(name, value) == SLICE_NOT_FOUND &&
           (secret_is_plain_name(name) || !secret_is_ordinary_name(value));
}

/* The password of "user:password". Empty if it is no such pair, or only a product's name twice, as in
 * postgres:postgres. */
static inline slice secret_password_of(slice login)
{
    enum { LONGEST_USER = 100 };
    const slice user = slice_split(&login, ':');
    const bool is_pair = user.size <= LONGEST_USER && !slice_has(user, " ") && !slice_starts(login, "//");
    const bool is_product = slice_equal(user, login) && secret_is_words(login);
    return slice_head(login, is_pair && !is_product ? login.size : 0);
}

#endif
